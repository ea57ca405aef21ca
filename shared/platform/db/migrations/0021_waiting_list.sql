-- Up Migration

-- A mark on a pending application: who would have approved it, in which role and for which group, and its place in line.
-- Setting the place to null takes the whole mark off.
CREATE SEQUENCE waitlist_places;
ALTER TABLE applications
  ADD waitlist_place bigint, ADD waitlisted_at timestamptz, ADD waitlisted_by text COLLATE "C",
  ADD waitlisted_as_operator boolean, ADD waitlisted_group_id text COLLATE "C";
CREATE INDEX waiting_in_order ON applications (waitlist_place) WHERE waitlist_place IS NOT NULL;
CREATE INDEX waiting_by_batch ON applications (batch_id, waitlist_place) WHERE waitlist_place IS NOT NULL;
CREATE INDEX waiting_by_group ON applications (waitlisted_group_id, waitlisted_by) WHERE waitlist_place IS NOT NULL;

ALTER TABLE jobs ADD waitlist boolean NOT NULL DEFAULT false;

-- A mark stands only for the application as its reviewer saw it.
CREATE FUNCTION unlist_if_changed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF NEW.waitlist_place IS NULL OR NEW.status <> 'pending'
    OR (NEW.batch_id, NEW.assigned_group_id) IS DISTINCT FROM (OLD.batch_id, OLD.assigned_group_id)
    OR changes_reviewed((SELECT reviewed_fields FROM batches WHERE id = OLD.batch_id),
      OLD, NEW.title, NEW.sku, NEW.seller, NEW.url, NEW.attributes)
  THEN
    NEW.waitlist_place = NULL;
    NEW.waitlisted_at = NULL;
    NEW.waitlisted_by = NULL;
    NEW.waitlisted_as_operator = NULL;
    NEW.waitlisted_group_id = NULL;
  END IF;
  RETURN NEW;
END $$;

CREATE TRIGGER unlist_if_changed BEFORE UPDATE ON applications
  FOR EACH ROW WHEN (OLD.waitlist_place IS NOT NULL) EXECUTE FUNCTION unlist_if_changed();

-- It locks in the order of ids, as everyone does. A round may hold one of them and wait for the batch that is being
-- changed; set-up then backs off and tries again.
CREATE FUNCTION unlist(places bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  IF places = '{}' THEN RETURN; END IF;
  UPDATE applications SET waitlist_place = NULL
  WHERE id = ANY(array(SELECT id FROM applications WHERE waitlist_place = ANY(places) ORDER BY id FOR NO KEY UPDATE));
END $$;

CREATE FUNCTION unlist_after_set_up() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_TABLE_NAME = 'batches' THEN
    PERFORM unlist(array(SELECT waitlist_place FROM applications WHERE waitlist_place IS NOT NULL AND batch_id = NEW.id));
  ELSIF TG_TABLE_NAME = 'review_groups' THEN
    PERFORM unlist(array(SELECT waitlist_place FROM applications WHERE waitlist_place IS NOT NULL AND waitlisted_group_id = OLD.id));
  ELSIF NOT EXISTS (SELECT FROM members m WHERE (m.user_id, m.channel_id, m.group_id) = (OLD.user_id, OLD.channel_id, OLD.group_id)) THEN
    PERFORM unlist(array(
      SELECT waitlist_place FROM applications
      WHERE waitlist_place IS NOT NULL AND (waitlisted_group_id, waitlisted_by) = (OLD.group_id, OLD.user_id) AND NOT waitlisted_as_operator));
  END IF;
  RETURN NULL;
END $$;

CREATE TRIGGER unlist AFTER UPDATE ON batches
  FOR EACH ROW WHEN (state_at(NEW, clock_timestamp()) = 'closed') EXECUTE FUNCTION unlist_after_set_up();
CREATE TRIGGER unlist AFTER DELETE ON review_groups FOR EACH ROW EXECUTE FUNCTION unlist_after_set_up();
-- At the commit, since replacing a group's members removes them all first.
CREATE CONSTRAINT TRIGGER unlist AFTER UPDATE OR DELETE ON members DEFERRABLE INITIALLY DEFERRED
  FOR EACH ROW EXECUTE FUNCTION unlist_after_set_up();

CREATE OR REPLACE FUNCTION application_json(a applications) RETURNS json LANGUAGE sql STABLE AS $$
  SELECT json_build_object('id', a.id, 'batchId', a.batch_id, 'channelId', a.channel_id, 'title', a.title, 'sku', a.sku,
    'seller', a.seller, 'url', a.url, 'attributes', CASE WHEN octet_length(a.attributes::text) <= 4096 THEN a.attributes END,
    'assignedGroupId', a.assigned_group_id, 'status', a.status, 'chargedGroupId', a.charged_group_id,
    'decidedBy', a.decided_by, 'decidedAt', iso_time(a.decided_at), 'reason', a.reason,
    'revision', a.revision, 'decidedRevision', a.decided_revision,
    'waitlistedAt', iso_time(a.waitlisted_at), 'waitlistedBy', a.waitlisted_by)
$$;

CREATE OR REPLACE FUNCTION log_updates() RETURNS trigger LANGUAGE plpgsql SET enable_nestloop = off SET jit = off AS $$
BEGIN
  INSERT INTO new_events (type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason)
  SELECT 'application.' || CASE
      WHEN n.erased AND coalesce(o.last_seller, o.seller) IS NOT NULL AND coalesce(n.last_seller, n.seller) IS NULL THEN 'erased'
      WHEN o.batch_id <> n.batch_id THEN 'moved'
      WHEN o.waitlist_place IS NULL AND n.waitlist_place IS NOT NULL THEN 'waitlisted'
      WHEN o.status = n.status AND o.waitlist_place IS NOT NULL AND n.waitlist_place IS NULL THEN 'unlisted'
      WHEN o.status = n.status THEN 'updated'
      WHEN n.status <> 'pending' THEN n.status
      WHEN o.status = 'withdrawn' THEN 'restored'
      WHEN o.revision <> n.revision THEN 'reopened'
      ELSE 'revoked' END,
    n.channel_id, n.batch_id, nullif(o.batch_id, n.batch_id), n.id, application_json(n::applications),
    CASE
      WHEN o.revision = n.revision THEN json_build_object(
        'status', o.status, 'chargedGroupId', o.charged_group_id, 'decidedBy', o.decided_by,
        'decidedAt', iso_time(o.decided_at), 'reason', o.reason, 'decidedRevision', o.decided_revision,
        'waitlistedAt', iso_time(o.waitlisted_at), 'waitlistedBy', o.waitlisted_by)
      WHEN n.erased THEN without_text(application_json(o::applications), true, true)
      ELSE application_json(o::applications) END,
    CASE WHEN o.waitlist_place IS NULL AND n.waitlist_place IS NOT NULL THEN n.waitlisted_by
      WHEN n.status IN (o.status, 'pending') THEN nullif(current_setting('checklock.user_id', true), '') ELSE n.decided_by END,
    CASE WHEN n.erased THEN NULL
      WHEN n.status IN (o.status, 'pending') THEN nullif(current_setting('checklock.reason', true), '') ELSE n.reason END
  FROM was o JOIN changed n USING (id)
  WHERE (o.revision, o.status, o.charged_group_id, o.decided_by, o.decided_at, o.reason, o.waitlist_place)
    IS DISTINCT FROM (n.revision, n.status, n.charged_group_id, n.decided_by, n.decided_at, n.reason, n.waitlist_place);
  RETURN NULL;
END $$;
