-- The rival that needs no Redis: one approval, whole, in one call and one commit.
CREATE OR REPLACE FUNCTION approve_one(actor text, request text, print text, application text, batch text) RETURNS text
LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off
AS $$
DECLARE
  facts record;
  result text;
  quota quotas;
  decided timestamptz;
BEGIN
  -- checklock's lock on the channel, so that no decision commits under an old set-up.
  PERFORM FROM batches, pg_advisory_xact_lock_shared(('x' || encode(substr(
    sha256('checklock\000channel\000'::bytea || convert_to(channel_id, 'UTF8')), 1, 8), 'hex'))::bit(64)::bigint)
  WHERE id = batch;

  -- A repeat waits here for the first call's commit.
  INSERT INTO requests (user_id, id, fingerprint) VALUES (actor, request, print) ON CONFLICT DO NOTHING;
  IF NOT FOUND THEN
    RETURN coalesce((
      SELECT outcome FROM requests r JOIN decisions d ON (d.user_id, d.request_id) = (r.user_id, r.id)
      WHERE (r.user_id, r.id, r.fingerprint, d.application_id) = (actor, request, print, application)), 'idempotency_key_reused');
  END IF;

  SELECT a.channel_id, a.batch_id, a.status, a.assigned_group_id, b AS its_batch, m.group_id,
    (SELECT group_id FROM charged_members WHERE batch_id = a.batch_id AND user_id = actor COLLATE "C") AS charged,
    EXISTS (SELECT FROM batch_caps WHERE batch_id = a.batch_id AND cap_key(per, a.seller, a.sku) IS NULL) AS incomplete
  INTO facts
  FROM applications a JOIN batches b ON b.id = a.batch_id
    LEFT JOIN members m ON (m.user_id, m.channel_id) = (actor, a.channel_id)
  WHERE a.id = application FOR NO KEY UPDATE OF a;
  decided = date_trunc('milliseconds', clock_timestamp());

  IF facts.status IS NULL THEN
    result = 'not_found';
  ELSIF facts.group_id IS NULL THEN
    result = 'forbidden';
  ELSIF facts.assigned_group_id <> facts.group_id THEN
    WITH RECURSIVE above (id) AS (
      SELECT facts.assigned_group_id UNION SELECT parent_id FROM review_groups JOIN above USING (id))
    SELECT 'forbidden' INTO result WHERE NOT EXISTS (SELECT FROM above WHERE id = facts.group_id);
  END IF;
  result = coalesce(result, CASE
    WHEN facts.status = 'approved' THEN 'already_approved'
    WHEN state_at(facts.its_batch, decided) <> 'open' THEN 'batch_closed'
    WHEN facts.status <> 'pending' THEN 'invalid_state'
    WHEN facts.batch_id <> batch THEN 'changed'
    WHEN facts.incomplete THEN 'incomplete'
    ELSE 'approved' END);

  -- The application and its triggers go first, and are undone if the quota is full, so that the quota's row is held
  -- only for the decision's insert and the commit.
  IF result = 'approved' THEN
    BEGIN
      UPDATE applications SET status = 'approved', charged_group_id = facts.charged, decided_group_id = facts.group_id,
        decided_by = actor, decided_at = decided, reason = NULL, version = DEFAULT, decided_revision = revision
      WHERE id = application;
      IF facts.charged IS NOT NULL THEN
        -- Waiters for an advisory lock are woken one at a time, in order. Waiters for a row race for its new version.
        PERFORM pg_advisory_xact_lock(hashtext(batch), hashtext(facts.charged));
        UPDATE quotas SET used = used + 1 WHERE (batch_id, group_id) = (batch, facts.charged) AND used < quota_limit
        RETURNING * INTO STRICT quota;
      END IF;
    EXCEPTION
      WHEN check_violation THEN result = 'cap_exceeded';
      WHEN no_data_found THEN
        result = 'quota_exceeded';
        SELECT batch, facts.charged, coalesce(max(quota_limit), 0), coalesce(max(used), 0) INTO quota
        FROM quotas WHERE (batch_id, group_id) = (batch, facts.charged);
    END;
  END IF;

  INSERT INTO decisions (user_id, request_id, attempt, action, decided_at,
    application_id, outcome, channel_id, batch_id, quota_group_id, quota_limit, quota_used)
  VALUES (actor, request, gen_random_uuid(), 'approve', decided,
    application, result, facts.channel_id, facts.batch_id, quota.group_id, quota.quota_limit, quota.used);
  RETURN result;
END $$;
