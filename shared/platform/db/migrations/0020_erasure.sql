-- Up Migration

CREATE INDEX cap_counters_by_seller ON cap_counters (split_part(key, E'\t', 1));
CREATE INDEX cap_counters_without_seller ON cap_counters (key) WHERE per = 'product' AND strpos(key, E'\t') = 0;
CREATE INDEX deletions_by_application ON changes (subject_id) WHERE kind = 'application' AND after::text = 'null';
CREATE INDEX jobs_with_reason_unspent ON jobs (seq) WHERE state <> 'done' AND reason IS NOT NULL;

-- Set while it has no seller, but had one. It is still that seller's to an erasure.
ALTER TABLE applications ADD last_seller text;
CREATE INDEX applications_by_last_seller ON applications (match_key(last_seller), batch_id, seq) WHERE last_seller IS NOT NULL;

-- Whom an erasure erases, until it is done.
ALTER TABLE jobs ADD seller_key text;
CREATE INDEX jobs_by_seller ON jobs (seller_key) WHERE seller_key IS NOT NULL;

ALTER TABLE deleted_applications ADD erased boolean NOT NULL DEFAULT false, ADD batch_ids text[] NOT NULL DEFAULT '{}';
INSERT INTO deleted_applications
SELECT subject_id, 0, false, array_remove(array_agg(DISTINCT before ->> 'batchId'), NULL) FROM changes WHERE kind = 'application'
GROUP BY subject_id HAVING bool_or(after::text = 'null') ON CONFLICT (id) DO UPDATE SET batch_ids = excluded.batch_ids;
UPDATE applications a SET left_batch_ids = array(SELECT unnest(left_batch_ids || batch_ids) EXCEPT SELECT batch_id COLLATE "default")
FROM deleted_applications d WHERE d.id = a.id;

-- The sellers that only an application's history names. It spares every event an index by seller.
CREATE TABLE former_sellers (
  key text COLLATE "C",
  application_id text COLLATE "C",
  seller text NOT NULL,
  until timestamptz NOT NULL,
  -- Whether it was the application's deletion that ended the seller's time.
  deleted boolean NOT NULL,
  -- The last one of the seller's time.
  revision integer,
  PRIMARY KEY (key, application_id)
);
CREATE INDEX former_sellers_by_application ON former_sellers (application_id);

INSERT INTO former_sellers
SELECT DISTINCT ON (key, application_id) key, application_id, seller, at, deleted FROM (
  SELECT application_id, CASE type WHEN 'application.deleted' THEN after ELSE before END ->> 'seller' AS seller,
    CASE WHEN type <> 'application.deleted' THEN after ->> 'seller' END AS next, at, type = 'application.deleted' AS deleted
  FROM (
    SELECT application_id, type, before, after, at FROM events
    UNION ALL SELECT application_id, type, before, after, at FROM new_events) logged
  UNION ALL SELECT subject_id, before ->> 'seller', NULL, changed_at, true FROM changes WHERE kind = 'application' AND after::text = 'null'
) ended, match_key(seller) key
WHERE seller IS DISTINCT FROM next AND key IS NOT NULL AND key IS DISTINCT FROM match_key(next)
ORDER BY key, application_id, at DESC;

-- Clearing a seller does not end their time. The next seller does, or a deletion.
WITH ends AS (
  SELECT key, application_id, f.seller, ended.* FROM former_sellers f LEFT JOIN LATERAL (
    SELECT at, type = 'application.deleted' AS deleted, (coalesce(before ->> 'revision', after ->> 'revision'))::integer AS revision
    FROM (
      SELECT application_id, type, before, after, at FROM events
      UNION ALL SELECT application_id, type, before, after, at FROM new_events) logged
    WHERE application_id = f.application_id AND at >= until AND (type = 'application.deleted' OR match_key(after ->> 'seller') IS NOT NULL)
    ORDER BY at LIMIT 1) ended ON true
  WHERE NOT f.deleted
), ended AS (
  UPDATE former_sellers f SET (until, deleted, revision) = (at, e.deleted, e.revision)
  FROM ends e WHERE (f.key, f.application_id) = (e.key, e.application_id) AND at IS NOT NULL)
UPDATE applications a SET last_seller = e.seller FROM ends e WHERE a.id = application_id AND at IS NULL AND match_key(a.seller) IS NULL;

CREATE FUNCTION note_last_seller() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  NEW.last_seller = CASE WHEN match_key(NEW.seller) IS NULL AND NOT NEW.erased THEN coalesce(OLD.last_seller, OLD.seller) END;
  RETURN NEW;
END $$;
CREATE TRIGGER note_last_seller BEFORE UPDATE OF seller ON applications
FOR EACH ROW WHEN (OLD.seller IS DISTINCT FROM NEW.seller) EXECUTE FUNCTION note_last_seller();

CREATE FUNCTION note_former_seller() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO former_sellers
  SELECT was, OLD.id, named, clock_timestamp(), TG_OP = 'DELETE', OLD.revision
  FROM coalesce(OLD.last_seller, OLD.seller) named, match_key(named) was
  WHERE was <> coalesce(match_key(coalesce(NEW.last_seller, NEW.seller)), '')
  ON CONFLICT (key, application_id) DO UPDATE
  SET (seller, until, deleted, revision) = (excluded.seller, excluded.until, excluded.deleted, excluded.revision);
  RETURN NULL;
END $$;
CREATE TRIGGER seller_changed AFTER UPDATE OF seller ON applications
FOR EACH ROW WHEN (coalesce(OLD.last_seller, OLD.seller) <> coalesce(NEW.last_seller, NEW.seller, '')) EXECUTE FUNCTION note_former_seller();
CREATE TRIGGER seller_deleted AFTER DELETE ON applications
FOR EACH ROW WHEN (coalesce(OLD.last_seller, OLD.seller) IS NOT NULL) EXECUTE FUNCTION note_former_seller();

CREATE OR REPLACE FUNCTION count_on() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off AS $$
DECLARE
  was deleted_applications;
BEGIN
  IF TG_OP = 'DELETE' THEN
    INSERT INTO deleted_applications VALUES (OLD.id, OLD.revision, OLD.erased, OLD.left_batch_ids || OLD.batch_id)
    ON CONFLICT (id) DO UPDATE SET revision = OLD.revision, erased = OLD.erased, batch_ids = excluded.batch_ids;
    RETURN OLD;
  END IF;
  SELECT * INTO was FROM deleted_applications WHERE id = NEW.id FOR SHARE;
  -- A load that began before the erasure runs again, and then skips it.
  IF was.erased THEN RAISE serialization_failure USING MESSAGE = format('%s was erased.', NEW.id); END IF;
  NEW.revision = coalesce(was.revision + 1, NEW.revision);
  -- Deleting it and loading it elsewhere is a move, to a portal that still sends it to the old batch.
  IF FOUND THEN NEW.left_batch_ids = array_remove(was.batch_ids, NEW.batch_id); END IF;
  RETURN NEW;
END $$;

-- An application as the logs hold it, without its description, its reason, or both. The rest stays as it is written.
CREATE FUNCTION without_text(side json, description boolean, reason boolean) RETURNS json LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
  IF side IS NULL OR (description OR reason) IS NOT TRUE THEN RETURN side; END IF;
  RETURN (
    SELECT json_object_agg(key, CASE
      WHEN description AND key = 'title' THEN '"[erased]"'
      WHEN description AND key = 'attributes' THEN '{}'
      WHEN (description AND key IN ('sku', 'seller', 'url')) OR (reason AND key = 'reason') THEN 'null'
      ELSE value END)
    FROM json_each(side));
END $$;
