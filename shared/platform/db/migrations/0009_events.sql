-- Up Migration

-- Triggers write one event for each change, in the changing transaction. A writer takes no lock for it: it draws a
-- private `id` while it holds the subject's row, so one subject's events are in order.
CREATE TABLE new_events (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  type text NOT NULL,
  channel_id text COLLATE "C" NOT NULL,
  batch_id text COLLATE "C" NOT NULL,
  -- Where a moved application came from.
  from_batch_id text COLLATE "C",
  application_id text COLLATE "C",
  after json NOT NULL,
  -- Some or all of the same fields. Those that did not change are dropped when the event is read.
  before json,
  -- checklock sets these two for the transaction, where the row itself does not say.
  user_id text DEFAULT nullif(current_setting('checklock.user_id', true), ''),
  reason text DEFAULT nullif(current_setting('checklock.reason', true), ''),
  at timestamptz NOT NULL DEFAULT clock_timestamp()
);

-- Readers move what has committed here, under a lock that only they take, and give it the public `seq`: without gaps.
CREATE TABLE events (LIKE new_events, seq bigint PRIMARY KEY, uuid uuid NOT NULL DEFAULT gen_random_uuid());
CREATE INDEX events_by_application ON events (application_id, seq) WHERE application_id IS NOT NULL;
CREATE INDEX events_by_batch ON events (batch_id, seq);
CREATE INDEX events_by_from_batch ON events (from_batch_id, seq) WHERE from_batch_id IS NOT NULL;

CREATE FUNCTION iso_time(at timestamptz) RETURNS text LANGUAGE sql STABLE AS $$
  SELECT to_char(at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')
$$;

-- As the API shows it, but with null for attributes of over 4 KB.
CREATE FUNCTION application_json(a applications) RETURNS json LANGUAGE sql STABLE AS $$
  SELECT json_build_object('id', a.id, 'batchId', a.batch_id, 'channelId', a.channel_id, 'title', a.title, 'sku', a.sku,
    'seller', a.seller, 'url', a.url, 'attributes', CASE WHEN octet_length(a.attributes::text) <= 4096 THEN a.attributes END,
    'assignedGroupId', a.assigned_group_id, 'status', a.status, 'chargedGroupId', a.charged_group_id,
    'decidedBy', a.decided_by, 'decidedAt', iso_time(a.decided_at), 'reason', a.reason,
    'revision', a.revision, 'decidedRevision', a.decided_revision)
$$;

CREATE FUNCTION log_presence() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO new_events (type, channel_id, batch_id, application_id, after)
  SELECT TG_ARGV[0], channel_id, batch_id, id, application_json(a::applications) FROM changed a;
  RETURN NULL;
END $$;

CREATE TRIGGER log_submitted AFTER INSERT ON applications
  REFERENCING NEW TABLE AS changed EXECUTE FUNCTION log_presence('application.submitted');
CREATE TRIGGER log_deleted AFTER DELETE ON applications
  REFERENCING OLD TABLE AS changed EXECUTE FUNCTION log_presence('application.deleted');

-- The plan is kept for the connection's life. One that was made for a single row must not loop over 10,000.
CREATE FUNCTION log_updates() RETURNS trigger LANGUAGE plpgsql SET enable_nestloop = off SET jit = off AS $$
BEGIN
  INSERT INTO new_events (type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason)
  SELECT 'application.' || CASE
      WHEN o.batch_id <> n.batch_id THEN 'moved'
      WHEN o.status = n.status THEN 'updated'
      WHEN n.status <> 'pending' THEN n.status
      WHEN o.revision <> n.revision THEN 'reopened'
      ELSE 'revoked' END,
    n.channel_id, n.batch_id, nullif(o.batch_id, n.batch_id), n.id, application_json(n::applications),
    CASE WHEN o.revision <> n.revision THEN application_json(o::applications) ELSE json_build_object(
      'status', o.status, 'chargedGroupId', o.charged_group_id, 'decidedBy', o.decided_by,
      'decidedAt', iso_time(o.decided_at), 'reason', o.reason, 'decidedRevision', o.decided_revision) END,
    CASE WHEN n.status IN (o.status, 'pending') THEN nullif(current_setting('checklock.user_id', true), '') ELSE n.decided_by END,
    CASE WHEN n.status IN (o.status, 'pending') THEN nullif(current_setting('checklock.reason', true), '') ELSE n.reason END
  FROM was o JOIN changed n USING (id)
  WHERE (o.revision, o.status, o.charged_group_id, o.decided_by, o.decided_at, o.reason)
    IS DISTINCT FROM (n.revision, n.status, n.charged_group_id, n.decided_by, n.decided_at, n.reason);
  RETURN NULL;
END $$;

CREATE TRIGGER log_updates AFTER UPDATE ON applications
  REFERENCING OLD TABLE AS was NEW TABLE AS changed EXECUTE FUNCTION log_updates();

CREATE FUNCTION batch_json(b batches) RETURNS json LANGUAGE sql STABLE AS $$
  SELECT json_build_object(
    'id', b.id, 'channelId', b.channel_id, 'name', b.name, 'state', b.state, 'reviewedFields', b.reviewed_fields)
$$;

CREATE FUNCTION log_batch() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  before json = CASE WHEN TG_OP = 'UPDATE' THEN batch_json(OLD) END;
  after json = batch_json(NEW);
BEGIN
  INSERT INTO new_events (type, channel_id, batch_id, after, before)
  SELECT 'batch.' || CASE
      WHEN before IS NULL THEN 'created'
      WHEN before ->> 'state' = after ->> 'state' THEN 'updated'
      WHEN after ->> 'state' = 'open' THEN 'opened'
      ELSE 'closed' END,
    NEW.channel_id, NEW.id, after, before
  WHERE before::text IS DISTINCT FROM after::text;
  RETURN NULL;
END $$;

CREATE TRIGGER log_batch AFTER INSERT OR UPDATE ON batches FOR EACH ROW EXECUTE FUNCTION log_batch();
