-- Up Migration

-- What Solr has yet to hear of: one row for each application at most. It is kept whether or not Solr is on, so a
-- handler without the setting loses no update, and a Solr that is added later catches up by itself.
CREATE TABLE index_queue (
  application_id text COLLATE "C" PRIMARY KEY,
  version bigint NOT NULL,
  queued_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX index_queue_by_age ON index_queue (queued_at);

-- A trigger, so that no way of changing an application can forget it.
CREATE FUNCTION queue_for_index() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO index_queue (application_id, version)
  SELECT id, CASE TG_OP WHEN 'DELETE' THEN nextval('application_versions') ELSE version END FROM changed
  ON CONFLICT (application_id) DO UPDATE SET version = excluded.version;
  RETURN NULL;
END $$;

CREATE TRIGGER index_inserted AFTER INSERT ON applications
  REFERENCING NEW TABLE AS changed EXECUTE FUNCTION queue_for_index();
CREATE TRIGGER index_updated AFTER UPDATE ON applications
  REFERENCING NEW TABLE AS changed EXECUTE FUNCTION queue_for_index();
CREATE TRIGGER index_deleted AFTER DELETE ON applications
  REFERENCING OLD TABLE AS changed EXECUTE FUNCTION queue_for_index();

INSERT INTO index_queue (application_id, version) SELECT id, version FROM applications;

-- Has its row while a rebuild is under way.
CREATE TABLE index_rebuild (
  only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  run uuid NOT NULL DEFAULT gen_random_uuid(),
  after_id text COLLATE "C" NOT NULL DEFAULT ''
);
