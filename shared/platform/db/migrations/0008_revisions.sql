-- Up Migration

-- Triggers keep revisions, so that no way of changing an application can forget them, the previous release included.

ALTER TABLE applications ADD COLUMN revision integer NOT NULL DEFAULT 1, ADD COLUMN decided_revision integer;
ALTER TABLE batches ADD COLUMN reviewed_fields text[] NOT NULL DEFAULT '{}';

-- Whether an edit touches any of `fields`, which a decision vouches for.
CREATE FUNCTION changes_reviewed(
  fields text[], was applications, title text, sku text, seller text, url text, attributes json
) RETURNS boolean LANGUAGE sql STABLE AS $$
  SELECT EXISTS (SELECT FROM unnest(fields) field WHERE CASE field
    WHEN 'title' THEN title <> was.title
    WHEN 'sku' THEN sku IS DISTINCT FROM was.sku
    WHEN 'seller' THEN seller IS DISTINCT FROM was.seller
    WHEN 'url' THEN url IS DISTINCT FROM was.url
    ELSE (attributes -> substr(field, 12))::jsonb IS DISTINCT FROM (was.attributes -> substr(field, 12))::jsonb END)
$$;

CREATE FUNCTION revise() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF NEW.status IN ('approved', 'rejected') AND changes_reviewed(
    (SELECT reviewed_fields FROM batches WHERE id = NEW.batch_id), OLD, NEW.title, NEW.sku, NEW.seller, NEW.url, NEW.attributes)
  THEN
    RAISE check_violation USING MESSAGE = format('A reviewed field of %s cannot change while it is %s.', NEW.id, NEW.status);
  END IF;
  NEW.revision = OLD.revision + 1;
  RETURN NEW;
END $$;

CREATE TRIGGER revise BEFORE UPDATE OF batch_id, title, sku, seller, url, attributes, assigned_group_id ON applications
FOR EACH ROW WHEN (
  (OLD.batch_id, OLD.title, OLD.sku, OLD.seller, OLD.url, OLD.assigned_group_id)
    IS DISTINCT FROM (NEW.batch_id, NEW.title, NEW.sku, NEW.seller, NEW.url, NEW.assigned_group_id)
  OR OLD.attributes::text <> NEW.attributes::text
) EXECUTE FUNCTION revise();

CREATE FUNCTION note_decided_revision() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  NEW.decided_revision = CASE WHEN NEW.status <> 'pending' THEN NEW.revision END;
  RETURN NEW;
END $$;

-- This release sets the column itself, which spares each approval a call.
CREATE TRIGGER note_decided_revision BEFORE UPDATE OF status ON applications FOR EACH ROW
WHEN (OLD.status <> NEW.status AND NEW.decided_revision IS DISTINCT FROM CASE WHEN NEW.status <> 'pending' THEN NEW.revision END)
EXECUTE FUNCTION note_decided_revision();

-- An id that is deleted and loaded again counts on, or a click on its old revision 1 would approve the new one.
CREATE TABLE deleted_applications (id text COLLATE "C" PRIMARY KEY, revision integer NOT NULL);

CREATE FUNCTION count_on() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
  IF TG_OP = 'DELETE' THEN
    INSERT INTO deleted_applications VALUES (OLD.id, OLD.revision) ON CONFLICT (id) DO UPDATE SET revision = OLD.revision;
    RETURN OLD;
  END IF;
  NEW.revision = coalesce((SELECT revision + 1 FROM deleted_applications WHERE id = NEW.id), NEW.revision);
  RETURN NEW;
END $$;

CREATE TRIGGER count_on BEFORE INSERT OR DELETE ON applications FOR EACH ROW EXECUTE FUNCTION count_on();

-- Keeps the keys' order and JavaScript's compact form, since attributes are compared as text. A null removes its key.
CREATE FUNCTION merge_attributes(stored json, given json) RETURNS json LANGUAGE sql IMMUTABLE STRICT AS $$
  SELECT concat('{', string_agg(to_json(key) || ':' || coalesce(g.value, s.value), ',' ORDER BY s.ordinality, g.ordinality), '}')::json
  FROM json_each(stored) WITH ORDINALITY s FULL JOIN json_each(given) WITH ORDINALITY g USING (key)
  WHERE json_typeof(coalesce(g.value, s.value)) <> 'null'
$$;

-- What the job's caller saw, and the rights that it has beyond a reviewer's.
ALTER TABLE jobs ADD COLUMN batch_id text COLLATE "C", ADD COLUMN submitter boolean NOT NULL DEFAULT false,
  ADD COLUMN format smallint NOT NULL DEFAULT 1, ADD COLUMN turns integer NOT NULL DEFAULT 0;
ALTER TABLE job_chunks ADD COLUMN revisions integer[];

-- The previous release would ignore those. It does not raise `turns`, so its update is skipped, and it finds no chunk.
CREATE FUNCTION skip_row() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RETURN NULL; END $$;
CREATE TRIGGER a_worker_knows_the_format BEFORE UPDATE OF state ON jobs FOR EACH ROW
WHEN (NEW.format > 1 AND NEW.state = 'running' AND NEW.turns = OLD.turns) EXECUTE FUNCTION skip_row();
