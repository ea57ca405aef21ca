-- Up Migration

ALTER TABLE review_groups ADD archived boolean NOT NULL DEFAULT false;
ALTER TABLE campaigns ADD archived boolean NOT NULL DEFAULT false;
-- A batch keeps its own state and flag beside its campaign's, so that bringing the campaign back restores both.
ALTER TABLE batches ADD archived boolean NOT NULL DEFAULT false, ADD campaign_archived boolean NOT NULL DEFAULT false;

-- What once existed: deleting it again succeeds, and its history can still be asked for.
CREATE TABLE deleted_setup (
  kind text COLLATE "C",
  id text COLLATE "C",
  channel_id text COLLATE "C",
  PRIMARY KEY (kind, id, channel_id)
);

CREATE OR REPLACE FUNCTION state_at(b batches, at timestamptz) RETURNS text LANGUAGE sql IMMUTABLE AS $$
  SELECT CASE WHEN b.archived OR b.campaign_archived OR coalesce(b.closes_at, b.ends_at) <= at THEN 'closed' ELSE b.state END
$$;

CREATE OR REPLACE FUNCTION batch_json(b batches) RETURNS json LANGUAGE sql STABLE AS $$
  SELECT json_build_object('id', b.id, 'channelId', b.channel_id, 'name', b.name,
    'state', CASE WHEN b.archived OR b.campaign_archived OR b.logged_as_past THEN 'closed' ELSE b.state END,
    'campaignId', b.campaign_id,
    'startsAt', iso_time(b.starts_at), 'endsAt', iso_time(b.ends_at), 'closesAt', iso_time(b.closes_at),
    'reviewedFields', b.reviewed_fields,
    'caps', json_build_object('total', b.cap_total, 'perSeller', b.cap_per_seller, 'perProduct', b.cap_per_product),
    'archived', b.archived OR b.campaign_archived)
$$;

CREATE FUNCTION log_deleted_batch() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO new_events (type, channel_id, batch_id, after) VALUES ('batch.deleted', OLD.channel_id, OLD.id, batch_json(OLD));
  RETURN NULL;
END $$;

CREATE TRIGGER log_deleted_batch AFTER DELETE ON batches FOR EACH ROW EXECUTE FUNCTION log_deleted_batch();
