-- Up Migration

-- The caps that bear on each batch: its own, and its campaign's.
CREATE VIEW batch_caps AS
SELECT b.id AS batch_id, cap.* FROM batches b LEFT JOIN campaigns c ON c.id = b.campaign_id, LATERAL (VALUES
  ('batch', b.id, 'total', b.cap_total), ('batch', b.id, 'seller', b.cap_per_seller), ('batch', b.id, 'product', b.cap_per_product),
  ('campaign', c.id, 'seller', c.cap_per_seller), ('campaign', c.id, 'product', c.cap_per_product)
) AS cap (scope, scope_id, per, cap_limit)
WHERE cap_limit IS NOT NULL;

-- What a cap counts an application under. Null, and so not counted, if the field is missing or empty.
CREATE FUNCTION cap_key(per text, seller text, sku text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
  SELECT CASE per WHEN 'total' THEN '' WHEN 'seller' THEN nullif(seller, '')
    ELSE length(seller)::text || ':' || nullif(seller, '') || nullif(sku, '') END
$$;

-- Rows exist only where a cap is set, so a sale without caps pays nothing for them.
CREATE TABLE cap_counters (
  scope text COLLATE "C",
  scope_id text COLLATE "C",
  per text COLLATE "C",
  key text COLLATE "C",
  cap_limit integer NOT NULL,
  used integer NOT NULL DEFAULT 0,
  -- For a product, the applications that hold its places.
  holders text[] NOT NULL DEFAULT '{}',
  PRIMARY KEY (scope, scope_id, per, key),
  CONSTRAINT never_over_cap CHECK (used BETWEEN 0 AND cap_limit)
);

-- What the counters should be, from the approved applications themselves.
CREATE VIEW cap_counts AS
SELECT scope, scope_id, per, key, cap_limit, count(*)::integer AS used,
  coalesce(array_agg(a.id) FILTER (WHERE per = 'product'), '{}') AS holders
FROM batch_caps c JOIN applications a ON a.batch_id = c.batch_id AND a.status = 'approved', cap_key(per, seller, sku) key
WHERE key IS NOT NULL GROUP BY scope, scope_id, per, key, cap_limit;

-- The cap that refused, as the caller was shown it.
ALTER TABLE decisions ADD COLUMN cap json;

-- An application as caps see it. `step` is 1 if it takes a place, and -1 if it gives one up.
CREATE TYPE capped AS (id text, batch_id text COLLATE "C", seller text, sku text, step integer);

CREATE FUNCTION counters_of(given capped[])
RETURNS TABLE (scope text, scope_id text, per text, key text, cap_limit integer, id text, step integer)
LANGUAGE sql STABLE AS $$
  SELECT scope, scope_id, per, key, cap_limit, id, step
  FROM batch_caps c JOIN unnest(given) USING (batch_id), cap_key(per, seller, sku) key
  WHERE key IS NOT NULL AND c.batch_id = ANY(array(SELECT DISTINCT batch_id FROM unnest(given)))
$$;

CREATE FUNCTION has_caps(given capped[]) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN EXISTS (SELECT FROM batch_caps WHERE batch_id = ANY(array(SELECT DISTINCT batch_id FROM unnest(given))));
END $$;

-- In one order. A seller's first approval has no row to lock, so missing ones are inserted; `WHERE false` locks the rest.
CREATE FUNCTION lock_counters(given capped[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO cap_counters
  SELECT DISTINCT scope COLLATE "C", scope_id COLLATE "C", per COLLATE "C", key COLLATE "C", cap_limit
  FROM counters_of(given) ORDER BY 1, 2, 3, 4
  ON CONFLICT (scope, scope_id, per, key) DO UPDATE SET used = 0 WHERE false;
END $$;

-- Locks all the counters that these applications count under, and returns them. The settings, here and below, keep one
-- plan for the connection's life, and keep it to the indexes, however small the tables were when it was made.
CREATE FUNCTION lock_caps(given capped[]) RETURNS json LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
BEGIN
  IF NOT has_caps(given) THEN RETURN '[]'; END IF;
  PERFORM lock_counters(given);
  RETURN (
    SELECT coalesce(json_agg(json_build_object('step', step, 'applicationIds', ids, 'cap', json_strip_nulls(json_build_object(
      'scope', scope, 'id', scope_id, 'per', per, 'limit', cap_limit, 'used', used, 'applicationId', holders[1])))
      ORDER BY scope, per), '[]')
    FROM (SELECT scope, scope_id, per, key, sum(step) AS step, array_agg(id) AS ids FROM counters_of(given) GROUP BY 1, 2, 3, 4) n,
      LATERAL (SELECT cap_limit, used, holders FROM cap_counters
        WHERE (scope, scope_id, per, key) = (n.scope, n.scope_id, n.per, n.key COLLATE "C") OFFSET 0) stored);
END $$;

-- A trigger keeps the counters, so that no way of changing an application can forget them, the previous release included.
CREATE FUNCTION count_for_caps() RETURNS trigger LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_mergejoin = off SET enable_hashjoin = off SET jit = off AS $$
DECLARE
  steps capped[];
BEGIN
  IF TG_OP = 'UPDATE' THEN
    steps = array(
      SELECT (id, batch_id, seller, sku, sum(step))::capped FROM (
        SELECT id, batch_id, seller, sku, -1 AS step FROM was WHERE status = 'approved'
        UNION ALL SELECT id, batch_id, seller, sku, 1 FROM changed WHERE status = 'approved') both_sides
      GROUP BY id, batch_id, seller, sku HAVING sum(step) <> 0);
  ELSE
    steps = array(SELECT (id, batch_id, seller, sku, TG_ARGV[0])::capped FROM changed WHERE status = 'approved');
  END IF;

  IF NOT has_caps(steps) THEN RETURN NULL; END IF;

  -- checklock has locked these already. Anyone else's write finds them, or makes them, here.
  PERFORM lock_counters(steps);
  UPDATE cap_counters c SET used = used + n.step,
    holders = array(SELECT id FROM unnest(holders) id WHERE id <> ALL(going)) || coming
  FROM (
    SELECT scope, scope_id, per, key, sum(step) AS step,
      coalesce(array_agg(id) FILTER (WHERE per = 'product' AND step > 0), '{}') AS coming,
      coalesce(array_agg(id) FILTER (WHERE step < 0), '{}') AS going
    FROM counters_of(steps) GROUP BY scope, scope_id, per, key) n
  WHERE (c.scope, c.scope_id, c.per, c.key) = (n.scope, n.scope_id, n.per, n.key COLLATE "C");
  RETURN NULL;
END $$;

CREATE TRIGGER count_inserted AFTER INSERT ON applications
  REFERENCING NEW TABLE AS changed EXECUTE FUNCTION count_for_caps('1');
CREATE TRIGGER count_updated AFTER UPDATE ON applications
  REFERENCING OLD TABLE AS was NEW TABLE AS changed EXECUTE FUNCTION count_for_caps();
CREATE TRIGGER count_deleted AFTER DELETE ON applications
  REFERENCING OLD TABLE AS changed EXECUTE FUNCTION count_for_caps('-1');
