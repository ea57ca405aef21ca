-- Up Migration

CREATE TABLE campaigns (
  id text COLLATE "C" PRIMARY KEY,
  channel_id text COLLATE "C" NOT NULL REFERENCES channels,
  name text NOT NULL,
  time_zone text,
  cap_per_seller integer,
  cap_per_product integer,
  UNIQUE (channel_id, id)
);

ALTER TABLE batches
  ADD COLUMN campaign_id text COLLATE "C",
  ADD COLUMN starts_at timestamptz,
  ADD COLUMN ends_at timestamptz CHECK (ends_at > starts_at),
  ADD COLUMN closes_at timestamptz,
  -- Whether `closes_at` had passed when the row was last written. Only the event log goes by this.
  ADD COLUMN logged_as_past boolean NOT NULL DEFAULT false,
  ADD COLUMN cap_total integer,
  ADD COLUMN cap_per_seller integer,
  ADD COLUMN cap_per_product integer,
  ADD FOREIGN KEY (channel_id, campaign_id) REFERENCES campaigns (channel_id, id);
CREATE INDEX batches_by_campaign ON batches (campaign_id);
CREATE INDEX applications_by_sku ON applications (batch_id, sku, seq) WHERE sku IS NOT NULL;

-- A job that rejects what is left in a batch, which may be closed.
ALTER TABLE jobs ADD COLUMN even_if_closed boolean NOT NULL DEFAULT false;

-- Closing by the clock is worked out wherever the state is read, so nothing has to run at that time.
CREATE FUNCTION state_at(b batches, at timestamptz) RETURNS text LANGUAGE sql IMMUTABLE AS $$
  SELECT CASE WHEN b.closes_at <= at THEN 'closed' ELSE b.state END
$$;

CREATE FUNCTION note_if_past() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  NEW.logged_as_past = coalesce(NEW.closes_at <= clock_timestamp(), false);
  RETURN NEW;
END $$;

CREATE TRIGGER note_if_past BEFORE INSERT OR UPDATE ON batches FOR EACH ROW EXECUTE FUNCTION note_if_past();

CREATE OR REPLACE FUNCTION batch_json(b batches) RETURNS json LANGUAGE sql STABLE AS $$
  SELECT json_build_object('id', b.id, 'channelId', b.channel_id, 'name', b.name,
    'state', CASE WHEN b.logged_as_past THEN 'closed' ELSE b.state END, 'campaignId', b.campaign_id,
    'startsAt', iso_time(b.starts_at), 'endsAt', iso_time(b.ends_at), 'closesAt', iso_time(b.closes_at),
    'reviewedFields', b.reviewed_fields,
    'caps', json_build_object('total', b.cap_total, 'perSeller', b.cap_per_seller, 'perProduct', b.cap_per_product))
$$;

-- The rules refuse a late approval by this same time. This is for the previous release, which knows no closing time.
CREATE FUNCTION refuse_late_approvals() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF NEW.decided_at >= (SELECT closes_at FROM batches WHERE id = NEW.batch_id) THEN
    RAISE check_violation USING MESSAGE = format('Batch %s is closed.', NEW.batch_id);
  END IF;
  RETURN NEW;
END $$;

-- This release is known by its setting `decided_revision` itself, which for the other the next trigger does.
CREATE TRIGGER close_on_time BEFORE UPDATE OF status ON applications FOR EACH ROW
WHEN (NEW.status = 'approved' AND OLD.status <> 'approved' AND NEW.decided_revision IS NULL)
EXECUTE FUNCTION refuse_late_approvals();
