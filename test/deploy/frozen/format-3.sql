SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

-- *not* creating schema, since initdb creates it

COMMENT ON SCHEMA public IS '';

CREATE TYPE public.capped AS (
	id text,
	batch_id text COLLATE pg_catalog."C",
	seller text,
	sku text,
	step integer
);

CREATE FUNCTION public.announce_append() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
  PERFORM pg_advisory_xact_lock_shared((TG_ARGV[1]::bigint << 48) + coalesce(pg_sequence_last_value(TG_ARGV[0]::regclass), 0));
  RETURN NULL;
END $$;

CREATE SEQUENCE public.application_versions
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE public.applications (
    id text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    version bigint DEFAULT nextval('public.application_versions'::regclass) NOT NULL,
    channel_id text NOT NULL COLLATE pg_catalog."C",
    batch_id text NOT NULL COLLATE pg_catalog."C",
    title text NOT NULL,
    sku text,
    seller text,
    url text,
    attributes json DEFAULT '{}'::json NOT NULL,
    assigned_group_id text COLLATE pg_catalog."C",
    status text DEFAULT 'pending'::text NOT NULL,
    charged_group_id text COLLATE pg_catalog."C",
    decided_group_id text COLLATE pg_catalog."C",
    decided_by text COLLATE pg_catalog."C",
    decided_at timestamp with time zone,
    reason text,
    revision integer DEFAULT 1 NOT NULL,
    decided_revision integer,
    alike_since integer,
    left_batch_ids text[] DEFAULT '{}'::text[] NOT NULL,
    left_group_ids text[] DEFAULT '{}'::text[] NOT NULL,
    erased boolean DEFAULT false NOT NULL,
    overruled_group_ids text[] DEFAULT '{}'::text[] NOT NULL,
    last_seller text,
    waitlist_place bigint,
    waitlisted_at timestamp with time zone,
    waitlisted_by text COLLATE pg_catalog."C",
    waitlisted_as_operator boolean,
    waitlisted_group_id text COLLATE pg_catalog."C",
    waiting_since timestamp with time zone DEFAULT date_trunc('milliseconds'::text, now()),
    CONSTRAINT applications_check CHECK (((charged_group_id IS NULL) OR (status = 'approved'::text))),
    CONSTRAINT applications_status_check CHECK ((status = ANY (ARRAY['pending'::text, 'approved'::text, 'rejected'::text, 'withdrawn'::text])))
);

CREATE FUNCTION public.application_json(a public.applications) RETURNS json
    LANGUAGE sql STABLE
    AS $$
  SELECT json_build_object('id', a.id, 'batchId', a.batch_id, 'channelId', a.channel_id, 'title', a.title, 'sku', a.sku,
    'seller', a.seller, 'url', a.url, 'attributes', CASE WHEN octet_length(a.attributes::text) <= 4096 THEN a.attributes END,
    'assignedGroupId', a.assigned_group_id, 'status', a.status, 'chargedGroupId', a.charged_group_id,
    'decidedBy', a.decided_by, 'decidedAt', iso_time(a.decided_at), 'reason', a.reason,
    'revision', a.revision, 'decidedRevision', a.decided_revision,
    'waitlistedAt', iso_time(a.waitlisted_at), 'waitlistedBy', a.waitlisted_by)
$$;

CREATE SEQUENCE public.setup_versions
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

CREATE TABLE public.batches (
    id text NOT NULL COLLATE pg_catalog."C",
    channel_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    state text NOT NULL,
    reviewed_fields text[] DEFAULT '{*,!attributes.stock}'::text[] NOT NULL,
    campaign_id text COLLATE pg_catalog."C",
    starts_at timestamp with time zone,
    ends_at timestamp with time zone,
    closes_at timestamp with time zone,
    logged_as_past boolean DEFAULT false NOT NULL,
    cap_total integer,
    cap_per_seller integer,
    cap_per_product integer,
    version bigint DEFAULT nextval('public.setup_versions'::regclass) NOT NULL,
    archived boolean DEFAULT false NOT NULL,
    campaign_archived boolean DEFAULT false NOT NULL,
    CONSTRAINT batches_check CHECK ((ends_at > starts_at)),
    CONSTRAINT batches_state_check CHECK ((state = ANY (ARRAY['open'::text, 'closed'::text])))
);

CREATE FUNCTION public.batch_json(b public.batches) RETURNS json
    LANGUAGE sql STABLE
    AS $$
  SELECT json_build_object('id', b.id, 'channelId', b.channel_id, 'name', b.name,
    'state', CASE WHEN b.archived OR b.campaign_archived OR b.logged_as_past THEN 'closed' ELSE b.state END,
    'campaignId', b.campaign_id,
    'startsAt', iso_time(b.starts_at), 'endsAt', iso_time(b.ends_at), 'closesAt', iso_time(b.closes_at),
    'reviewedFields', b.reviewed_fields,
    'caps', json_build_object('total', b.cap_total, 'perSeller', b.cap_per_seller, 'perProduct', b.cap_per_product),
    'archived', b.archived OR b.campaign_archived)
$$;

CREATE FUNCTION public.cap_key(per text, seller text, sku text) RETURNS text
    LANGUAGE sql IMMUTABLE
    AS $$
  SELECT CASE per WHEN 'total' THEN '' WHEN 'seller' THEN match_key(seller)
    ELSE coalesce(match_key(seller) || E'\t', '') || match_key(sku) END
$$;

CREATE FUNCTION public.changes_reviewed(fields text[], was public.applications, title text, sku text, seller text, url text, attributes json) RETURNS boolean
    LANGUAGE plpgsql STABLE
    AS $$
DECLARE
  field text;
  named text[] = '{}';
  spared text[] = '{}';
  before jsonb;
  after jsonb;
BEGIN
  FOREACH field IN ARRAY array_remove(ARRAY[
    CASE WHEN title <> was.title THEN 'title' END, CASE WHEN sku IS DISTINCT FROM was.sku THEN 'sku' END,
    CASE WHEN seller IS DISTINCT FROM was.seller THEN 'seller' END, CASE WHEN url IS DISTINCT FROM was.url THEN 'url' END], NULL)
  LOOP
    IF fields && ARRAY['*', field] AND '!' || field <> ALL(fields) THEN RETURN true; END IF;
  END LOOP;
  IF was.attributes::text = attributes::text THEN RETURN false; END IF;

  FOREACH field IN ARRAY fields LOOP
    IF field LIKE 'attributes.%' THEN named = named || substr(field, 12); END IF;
    IF field LIKE '!attributes.%' THEN spared = spared || substr(field, 13); END IF;
  END LOOP;
  before = was.attributes::jsonb - spared;
  after = attributes::jsonb - spared;
  IF '*' = ANY(fields) OR before = after THEN RETURN before <> after; END IF;
  RETURN EXISTS (SELECT FROM unnest(named) name WHERE before -> name IS DISTINCT FROM after -> name);
END $$;

CREATE FUNCTION public.count_chunk(owner_id text, job text, chunk_position integer) RETURNS jsonb
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
BEGIN
  RETURN (
    SELECT coalesce(jsonb_object_agg(outcome, n), '{}') FROM (
      SELECT outcome, count(*) AS n
      FROM job_chunks c, unnest(c.application_ids) AS given (id), LATERAL (
        SELECT outcome FROM decisions
        WHERE (application_id, user_id || '', request_id) = (given.id, c.user_id, c.job_id) LIMIT 1) d
      WHERE (c.user_id, c.job_id, c.position) = (owner_id COLLATE "C", job COLLATE "C", chunk_position)
      GROUP BY outcome) sums);
END $$;

CREATE FUNCTION public.count_for_caps() RETURNS trigger
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_mergejoin TO 'off'
    SET enable_hashjoin TO 'off'
    SET jit TO 'off'
    AS $$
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

CREATE FUNCTION public.count_on() RETURNS trigger
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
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

CREATE FUNCTION public.count_stopped_chunk() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
  NEW.stopped_chunk_counts = CASE WHEN NEW.state IN ('cancelled', 'failed')
    THEN count_chunk(NEW.user_id, NEW.id, NEW.position) END;
  RETURN NEW;
END $$;

CREATE FUNCTION public.counters_of(given public.capped[]) RETURNS TABLE(scope text, scope_id text, per text, key text, cap_limit integer, id text, step integer)
    LANGUAGE sql STABLE
    AS $$
  SELECT scope, scope_id, per, key, cap_limit, id, sum(step)::integer
  FROM batch_caps c JOIN unnest(given) USING (batch_id), cap_key(per, seller, sku) key
  WHERE c.batch_id = ANY(array(SELECT DISTINCT batch_id FROM unnest(given)))
  GROUP BY scope, scope_id, per, key, cap_limit, id HAVING sum(step) <> 0
$$;

CREATE FUNCTION public.draw_block(size integer) RETURNS bigint
    LANGUAGE plpgsql
    AS $$
DECLARE
  tag bigint = 25441::bigint << 48;
  first bigint;
BEGIN
  IF size > 10000 THEN RAISE 'A block has no room for % applications.', size; END IF;
  PERFORM pg_advisory_xact_lock_shared(tag);
  first = nextval('applications_seq_seq');
  PERFORM pg_advisory_xact_lock_shared(tag + first);
  RETURN first;
END $$;

CREATE FUNCTION public.expiry_for(actor_id text, has_role boolean) RETURNS timestamp with time zone
    LANGUAGE plpgsql STABLE
    AS $$
BEGIN
  RETURN CASE WHEN NOT has_role AND NOT EXISTS (SELECT FROM members WHERE user_id = actor_id COLLATE "C")
    THEN now() + interval '1 day' END;
END $$;

CREATE FUNCTION public.has_caps(given public.capped[]) RETURNS boolean
    LANGUAGE plpgsql STABLE
    AS $$
BEGIN
  RETURN EXISTS (SELECT FROM batch_caps WHERE batch_id = ANY(array(SELECT DISTINCT batch_id FROM unnest(given))));
END $$;

CREATE FUNCTION public.iso_time(at timestamp with time zone) RETURNS text
    LANGUAGE sql STABLE
    AS $$
  SELECT to_char(at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')
$$;

CREATE FUNCTION public.lock_caps(given public.capped[]) RETURNS json
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
BEGIN
  IF NOT has_caps(given) THEN RETURN '[]'; END IF;
  PERFORM lock_counters(given);
  RETURN (
    SELECT coalesce(json_agg(json_build_object('step', step, 'applicationIds', ids, 'incomplete', key IS NULL,
      'cap', json_strip_nulls(json_build_object('scope', scope, 'id', scope_id, 'per', per,
        'limit', coalesce(stored.cap_limit, n.cap_limit), 'used', coalesce(used, 0), 'applicationId', holders[1])))
      ORDER BY scope, per), '[]')
    FROM (
      SELECT scope, scope_id, per, key, cap_limit, sum(step) AS step, coalesce(array_agg(id) FILTER (WHERE step > 0), '{}') AS ids
      FROM counters_of(given) GROUP BY 1, 2, 3, 4, 5) n
    LEFT JOIN LATERAL (
      SELECT cap_limit, used, holders FROM cap_counters
      WHERE (scope, scope_id, per, key) = (n.scope, n.scope_id, n.per, n.key COLLATE "C") OFFSET 0) stored ON true);
END $$;

CREATE FUNCTION public.lock_counters(given public.capped[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
  INSERT INTO cap_counters
  SELECT DISTINCT scope COLLATE "C", scope_id COLLATE "C", per COLLATE "C", key COLLATE "C", cap_limit
  FROM counters_of(given) WHERE key IS NOT NULL ORDER BY 1, 2, 3, 4
  ON CONFLICT (scope, scope_id, per, key) DO UPDATE SET used = 0 WHERE false;
END $$;

CREATE FUNCTION public.lock_round(channel_keys bigint[], request_keys bigint[], ids text[], channel_ids text[], user_ids text[], request_ids text[], attempts uuid[], charging_user_ids text[], named_group_ids text[], to_batch_id text, has_role boolean, moves_caps boolean) RETURNS json
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    AS $$
DECLARE
  found_applications json;
  found_quotas json;
  found_counters json = '[]';
  actors members[];
  batch_ids text[];
  group_ids text[];
  places capped[];
  at timestamptz;
BEGIN
  PERFORM pg_advisory_xact_lock_shared(key) FROM unnest(channel_keys) key;
  PERFORM pg_advisory_xact_lock(key) FROM unnest(request_keys) key;

  -- An application outside the locked channels did not exist when the plan was read, and counts as not found.
  SELECT coalesce(json_agg(json_build_object('id', id, 'batchId', batch_id, 'revision', revision, 'alikeSince', alike_since,
      'status', status, 'assignedGroupId', assigned_group_id, 'chargedGroupId', charged_group_id,
      'decidedGroupId', decided_group_id, 'decidedAt', floor(extract(epoch FROM decided_at) * 1000), 'erased', erased,
      'mark', CASE WHEN waitlist_place IS NOT NULL THEN json_build_object('place', waitlist_place, 'groupId', waitlisted_group_id,
        'at', floor(extract(epoch FROM waitlisted_at) * 1000)) END)), '[]'),
    array_agg(DISTINCT batch_id) || to_batch_id,
    array_agg(DISTINCT charged_group_id) || array_agg(DISTINCT decided_group_id) || named_group_ids,
    array_agg((id, batch_id, seller, sku, 1)::capped) FILTER (WHERE status = 'approved' OR (status = 'pending' AND to_batch_id IS NULL))
  INTO found_applications, batch_ids, group_ids, places
  FROM (SELECT * FROM applications WHERE id = ANY(ids) AND channel_id = ANY(channel_ids) ORDER BY id FOR NO KEY UPDATE) a;

  PERFORM pg_advisory_xact_lock_shared(1, hashtext('checklock quotas ' || id))
  FROM (SELECT id FROM unnest(batch_ids) id ORDER BY id COLLATE "C") sorted;
  actors = array(SELECT m FROM members m WHERE user_id = ANY(user_ids) AND channel_id || '' = ANY(channel_ids));

  -- Named by arrays and not by a join: after waiting for a row PostgreSQL checks it again, and a join can then lose it.
  SELECT coalesce(json_agg(q), '[]') INTO found_quotas FROM (
    SELECT group_id AS "groupId", batch_id AS "batchId", quota_limit AS "limit", used FROM quotas
    WHERE batch_id = ANY(batch_ids)
      AND group_id = ANY(group_ids || array(SELECT group_id FROM unnest(actors) WHERE user_id = ANY(charging_user_ids)))
    ORDER BY batch_id, group_id FOR NO KEY UPDATE) q;

  -- A move leaves some counters and enters others. Those that both batches share cancel out, and are not locked.
  IF to_batch_id IS NOT NULL THEN
    places = array(
      SELECT (id, side, seller, sku, way)::capped FROM unnest(places), LATERAL (VALUES (batch_id, -1), (to_batch_id, 1)) v (side, way));
  END IF;
  IF moves_caps AND (has_role OR cardinality(actors) > 0) THEN found_counters = lock_caps(places); END IF;

  at = clock_timestamp();
  RETURN json_build_object(
    'nowMs', (extract(epoch FROM at) * 1000)::float8,
    'applications', found_applications, 'quotas', found_quotas, 'counters', found_counters,
    'members', array(SELECT json_build_object('userId', user_id, 'channelId', channel_id, 'groupId', group_id) FROM unnest(actors)),
    'groups', array(
      SELECT json_build_object('id', top.id, 'channelId', channel_id, 'subtree', array(
        WITH RECURSIVE subtree (id) AS (
          SELECT top.id UNION SELECT unnest(array(SELECT g.id FROM review_groups g WHERE g.parent_id = subtree.id)) FROM subtree)
        SELECT id FROM subtree))
      FROM review_groups top WHERE id = ANY(group_ids || array(SELECT group_id FROM unnest(actors)))),
    'batches', array(
      SELECT json_build_object('id', id, 'channelId', channel_id, 'open', state_at(b, at) = 'open',
        'flashSale', (SELECT kind = 'flash_sale' FROM channels WHERE id = b.channel_id))
      FROM batches b WHERE id = ANY(batch_ids)),
    'requests', array(
      SELECT json_build_object('userId', user_id, 'requestId', id, 'fingerprint', fingerprint, 'stoppedJob',
        (SELECT state IN ('failed', 'cancelled') FROM jobs WHERE (user_id, id) = (r.user_id, r.id)) IS TRUE)
      FROM unnest(user_ids, request_ids) AS asked (asked_by, asked_id),
        LATERAL (SELECT * FROM requests WHERE (user_id, id) = (asked_by, asked_id) OFFSET 0) r),
    'decisions', array(
      SELECT json_build_object('userId', user_id, 'requestId', request_id, 'applicationId', application_id,
        'attempt', attempt, 'outcome', outcome, 'cap', cap, 'quota', CASE WHEN quota_group_id IS NOT NULL THEN
          json_build_object('groupId', quota_group_id, 'batchId', batch_id, 'limit', quota_limit, 'used', quota_used) END)
      FROM decisions WHERE application_id = ANY(ids) AND request_id || '' = ANY(request_ids)),
    'abandonedAttempts', array(SELECT attempt FROM abandoned_attempts WHERE attempt = ANY(attempts)));
END $$;

CREATE FUNCTION public.log_batch() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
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

CREATE FUNCTION public.log_deleted_batch() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
  INSERT INTO new_events (type, channel_id, batch_id, after) VALUES ('batch.deleted', OLD.channel_id, OLD.id, batch_json(OLD));
  RETURN NULL;
END $$;

CREATE FUNCTION public.log_presence() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
  INSERT INTO new_events (type, channel_id, batch_id, application_id, after)
  SELECT TG_ARGV[0], channel_id, batch_id, id, application_json(a::applications) FROM changed a;
  RETURN NULL;
END $$;

CREATE FUNCTION public.log_updates() RETURNS trigger
    LANGUAGE plpgsql
    SET enable_nestloop TO 'off'
    SET jit TO 'off'
    AS $$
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

CREATE FUNCTION public.match_key(given text) RETURNS text
    LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE
    AS $_$
DECLARE
  key text COLLATE "C" = given;
BEGIN
  -- Most are plain words in ASCII or Chinese.
  IF key ~ '^[!-~\u4e00-\u9fff]+(?: [!-~\u4e00-\u9fff]+)*$' THEN RETURN lower(key); END IF;
  key = regexp_replace(normalize(key, NFKD), '[\u0001-\u0008\u000e-\u001f\u007f-\u0084\u0086-\u009f\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5'
    '\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff\ufff0-\ufffb'
    '\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]', '', 'g');
  key = lower(btrim(regexp_replace(key, '[\t-\r \u0085\u1680\u2028\u2029\u2800]+', ' ', 'g')));
  key = regexp_replace(key, '[\u2010-\u2013\u2212]', '-', 'g');
  IF key ~ '[\u00c6-\u0556\u10a0-\u10cd\u13f8-\u13fd\u1c80-\u1efe\u2132-\u2183\u2c00-\u2cf2\ua640-\ua7f5\uab70-\uabbf\U00010400-\U00010595\U00010c80-\U00010cb2\U000118a0-\U000118bf\U00016e40-\U00016e5f\U0001e900-\U0001e921]' THEN
    key = translate(replace(replace(key, 'ß', 'ss'), 'ẞ', 'ss'),
      'ÆÐØÞĐĦŁŊŒŦƁƂƄƆƇƉƊƋƎƏƐƑƓƔƖƗƘƜƝƟƢƤƦƧƩƬƮƱƲƳƵƷƸƼǤǶǷȜȠȢȤȺȻȽȾɁɃɄɅɆɈɊɌɎͅͰͲͶͿΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦ'
      'ΧΨΩςϏϘϚϜϞϠϢϤϦϨϪϬϮϷϺϽϾϿЂЄЅІЈЉЊЋЏАБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯѠѢѤѦѨѪѬѮѰѲѴѸѺѼѾҀҊҌҎҐҒҔҖҘҚҜҞҠ'
      'ҢҤҦҨҪҬҮҰҲҴҶҸҺҼҾӀӃӅӇӉӋӍӔӘӠӨӶӺӼӾԀԂԄԆԈԊԌԎԐԒԔԖԘԚԜԞԠԢԤԦԨԪԬԮԱԲԳԴԵԶԷԸԹԺԻԼԽԾԿՀՁՂՃՄՅՆՇՈՉՊՋՌՍՎՏՐՑՒՓՔ'
      'ՕՖႠႡႢႣႤႥႦႧႨႩႪႫႬႭႮႯႰႱႲႳႴႵႶႷႸႹႺႻႼႽႾႿჀჁჂჃჄჅჇჍᏸᏹᏺᏻᏼᏽᲀᲁᲂᲃᲄᲅᲆᲇᲈᲐᲑᲒᲓᲔᲕᲖᲗᲘᲙᲚᲛᲜᲝᲞᲟᲠᲡᲢᲣᲤᲥᲦᲧᲨᲩᲪᲫᲬᲭᲮᲯᲰ'
      'ᲱᲲᲳᲴᲵᲶᲷᲸᲹᲺᲽᲾᲿỺỼỾℲↃⰀⰁⰂⰃⰄⰅⰆⰇⰈⰉⰊⰋⰌⰍⰎⰏⰐⰑⰒⰓⰔⰕⰖⰗⰘⰙⰚⰛⰜⰝⰞⰟⰠⰡⰢⰣⰤⰥⰦⰧⰨⰩⰪⰫⰬⰭⰮⰯⱠⱢⱣⱤⱧⱩⱫⱭⱮⱯⱰⱲⱵⱾⱿⲀⲂⲄⲆⲈⲊⲌⲎⲐ'
      'ⲒⲔⲖⲘⲚⲜⲞⲠⲢⲤⲦⲨⲪⲬⲮⲰⲲⲴⲶⲸⲺⲼⲾⳀⳂⳄⳆⳈⳊⳌⳎⳐⳒⳔⳖⳘⳚⳜⳞⳠⳢⳫⳭⳲꙀꙂꙄꙆꙈꙊꙌꙎꙐꙒꙔꙖꙘꙚꙜꙞꙠꙢꙤꙦꙨꙪꙬꚀꚂꚄꚆꚈꚊꚌꚎꚐꚒꚔꚖꚘꚚꜢꜤꜦꜨꜪꜬꜮꜲꜴ'
      'ꜶꜸꜺꜼꜾꝀꝂꝄꝆꝈꝊꝌꝎꝐꝒꝔꝖꝘꝚꝜꝞꝠꝢꝤꝦꝨꝪꝬꝮꝹꝻꝽꝾꞀꞂꞄꞆꞋꞍꞐꞒꞖꞘꞚꞜꞞꞠꞢꞤꞦꞨꞪꞫꞬꞭꞮꞰꞱꞲꞳꞴꞶꞸꞺꞼꞾꟀꟂꟄꟅꟆꟇꟉꟐꟖꟘꟵꭰꭱꭲꭳꭴꭵꭶꭷꭸꭹꭺꭻꭼ'
      'ꭽꭾꭿꮀꮁꮂꮃꮄꮅꮆꮇꮈꮉꮊꮋꮌꮍꮎꮏꮐꮑꮒꮓꮔꮕꮖꮗꮘꮙꮚꮛꮜꮝꮞꮟꮠꮡꮢꮣꮤꮥꮦꮧꮨꮩꮪꮫꮬꮭꮮꮯꮰꮱꮲꮳꮴꮵꮶꮷꮸꮹꮺꮻꮼꮽꮾꮿ𐐀𐐁𐐂𐐃𐐄𐐅𐐆𐐇𐐈𐐉𐐊𐐋𐐌𐐍𐐎𐐏𐐐𐐑𐐒𐐓𐐔𐐕𐐖'
      '𐐗𐐘𐐙𐐚𐐛𐐜𐐝𐐞𐐟𐐠𐐡𐐢𐐣𐐤𐐥𐐦𐐧𐒰𐒱𐒲𐒳𐒴𐒵𐒶𐒷𐒸𐒹𐒺𐒻𐒼𐒽𐒾𐒿𐓀𐓁𐓂𐓃𐓄𐓅𐓆𐓇𐓈𐓉𐓊𐓋𐓌𐓍𐓎𐓏𐓐𐓑𐓒𐓓𐕰𐕱𐕲𐕳𐕴𐕵𐕶𐕷𐕸𐕹𐕺𐕼𐕽𐕾𐕿𐖀𐖁𐖂𐖃𐖄𐖅𐖆𐖇𐖈𐖉𐖊𐖌𐖍𐖎𐖏𐖐𐖑𐖒𐖔𐖕𐲀𐲁'
      '𐲂𐲃𐲄𐲅𐲆𐲇𐲈𐲉𐲊𐲋𐲌𐲍𐲎𐲏𐲐𐲑𐲒𐲓𐲔𐲕𐲖𐲗𐲘𐲙𐲚𐲛𐲜𐲝𐲞𐲟𐲠𐲡𐲢𐲣𐲤𐲥𐲦𐲧𐲨𐲩𐲪𐲫𐲬𐲭𐲮𐲯𐲰𐲱𐲲𑢠𑢡𑢢𑢣𑢤𑢥𑢦𑢧𑢨𑢩𑢪𑢫𑢬𑢭𑢮𑢯𑢰𑢱𑢲𑢳𑢴𑢵𑢶𑢷𑢸𑢹𑢺𑢻𑢼𑢽𑢾𑢿𖹀𖹁𖹂𖹃𖹄𖹅𖹆𖹇𖹈'
      '𖹉𖹊𖹋𖹌𖹍𖹎𖹏𖹐𖹑𖹒𖹓𖹔𖹕𖹖𖹗𖹘𖹙𖹚𖹛𖹜𖹝𖹞𖹟𞤀𞤁𞤂𞤃𞤄𞤅𞤆𞤇𞤈𞤉𞤊𞤋𞤌𞤍𞤎𞤏𞤐𞤑𞤒𞤓𞤔𞤕𞤖𞤗𞤘𞤙𞤚𞤛𞤜𞤝𞤞𞤟𞤠𞤡',
      'æðøþđħłŋœŧɓƃƅɔƈɖɗƌǝəɛƒɠɣɩɨƙɯɲɵƣƥʀƨʃƭʈʊʋƴƶʒƹƽǥƕƿȝƞȣȥⱥȼƚⱦɂƀʉʌɇɉɋɍɏιͱͳͷϳαβγδεζηθικλμνξοπρστυφ'
      'χψωσϗϙϛϝϟϡϣϥϧϩϫϭϯϸϻͻͼͽђєѕіјљњћџабвгдежзиклмнопрстуфхцчшщъыьэюяѡѣѥѧѩѫѭѯѱѳѵѹѻѽѿҁҋҍҏґғҕҗҙқҝҟҡ'
      'ңҥҧҩҫҭүұҳҵҷҹһҽҿӏӄӆӈӊӌӎӕәӡөӷӻӽӿԁԃԅԇԉԋԍԏԑԓԕԗԙԛԝԟԡԣԥԧԩԫԭԯաբգդեզէըթժիլխծկհձղճմյնշոչպջռսվտրցւփք'
      'օֆⴀⴁⴂⴃⴄⴅⴆⴇⴈⴉⴊⴋⴌⴍⴎⴏⴐⴑⴒⴓⴔⴕⴖⴗⴘⴙⴚⴛⴜⴝⴞⴟⴠⴡⴢⴣⴤⴥⴧⴭᏰᏱᏲᏳᏴᏵвдосттъѣꙋაბგდევზთიკლმნოპჟრსტუფქღყშჩცძწჭხჯჰ'
      'ჱჲჳჴჵჶჷჸჹჺჽჾჿỻỽỿⅎↄⰰⰱⰲⰳⰴⰵⰶⰷⰸⰹⰺⰻⰼⰽⰾⰿⱀⱁⱂⱃⱄⱅⱆⱇⱈⱉⱊⱋⱌⱍⱎⱏⱐⱑⱒⱓⱔⱕⱖⱗⱘⱙⱚⱛⱜⱝⱞⱟⱡɫᵽɽⱨⱪⱬɑɱɐɒⱳⱶȿɀⲁⲃⲅⲇⲉⲋⲍⲏⲑ'
      'ⲓⲕⲗⲙⲛⲝⲟⲡⲣⲥⲧⲩⲫⲭⲯⲱⲳⲵⲷⲹⲻⲽⲿⳁⳃⳅⳇⳉⳋⳍⳏⳑⳓⳕⳗⳙⳛⳝⳟⳡⳣⳬⳮⳳꙁꙃꙅꙇꙉꙋꙍꙏꙑꙓꙕꙗꙙꙛꙝꙟꙡꙣꙥꙧꙩꙫꙭꚁꚃꚅꚇꚉꚋꚍꚏꚑꚓꚕꚗꚙꚛꜣꜥꜧꜩꜫꜭꜯꜳꜵ'
      'ꜷꜹꜻꜽꜿꝁꝃꝅꝇꝉꝋꝍꝏꝑꝓꝕꝗꝙꝛꝝꝟꝡꝣꝥꝧꝩꝫꝭꝯꝺꝼᵹꝿꞁꞃꞅꞇꞌɥꞑꞓꞗꞙꞛꞝꞟꞡꞣꞥꞧꞩɦɜɡɬɪʞʇʝꭓꞵꞷꞹꞻꞽꞿꟁꟃꞔʂᶎꟈꟊꟑꟗꟙꟶᎠᎡᎢᎣᎤᎥᎦᎧᎨᎩᎪᎫᎬ'
      'ᎭᎮᎯᎰᎱᎲᎳᎴᎵᎶᎷᎸᎹᎺᎻᎼᎽᎾᎿᏀᏁᏂᏃᏄᏅᏆᏇᏈᏉᏊᏋᏌᏍᏎᏏᏐᏑᏒᏓᏔᏕᏖᏗᏘᏙᏚᏛᏜᏝᏞᏟᏠᏡᏢᏣᏤᏥᏦᏧᏨᏩᏪᏫᏬᏭᏮᏯ𐐨𐐩𐐪𐐫𐐬𐐭𐐮𐐯𐐰𐐱𐐲𐐳𐐴𐐵𐐶𐐷𐐸𐐹𐐺𐐻𐐼𐐽𐐾'
      '𐐿𐑀𐑁𐑂𐑃𐑄𐑅𐑆𐑇𐑈𐑉𐑊𐑋𐑌𐑍𐑎𐑏𐓘𐓙𐓚𐓛𐓜𐓝𐓞𐓟𐓠𐓡𐓢𐓣𐓤𐓥𐓦𐓧𐓨𐓩𐓪𐓫𐓬𐓭𐓮𐓯𐓰𐓱𐓲𐓳𐓴𐓵𐓶𐓷𐓸𐓹𐓺𐓻𐖗𐖘𐖙𐖚𐖛𐖜𐖝𐖞𐖟𐖠𐖡𐖣𐖤𐖥𐖦𐖧𐖨𐖩𐖪𐖫𐖬𐖭𐖮𐖯𐖰𐖱𐖳𐖴𐖵𐖶𐖷𐖸𐖹𐖻𐖼𐳀𐳁'
      '𐳂𐳃𐳄𐳅𐳆𐳇𐳈𐳉𐳊𐳋𐳌𐳍𐳎𐳏𐳐𐳑𐳒𐳓𐳔𐳕𐳖𐳗𐳘𐳙𐳚𐳛𐳜𐳝𐳞𐳟𐳠𐳡𐳢𐳣𐳤𐳥𐳦𐳧𐳨𐳩𐳪𐳫𐳬𐳭𐳮𐳯𐳰𐳱𐳲𑣀𑣁𑣂𑣃𑣄𑣅𑣆𑣇𑣈𑣉𑣊𑣋𑣌𑣍𑣎𑣏𑣐𑣑𑣒𑣓𑣔𑣕𑣖𑣗𑣘𑣙𑣚𑣛𑣜𑣝𑣞𑣟𖹠𖹡𖹢𖹣𖹤𖹥𖹦𖹧𖹨'
      '𖹩𖹪𖹫𖹬𖹭𖹮𖹯𖹰𖹱𖹲𖹳𖹴𖹵𖹶𖹷𖹸𖹹𖹺𖹻𖹼𖹽𖹾𖹿𞤢𞤣𞤤𞤥𞤦𞤧𞤨𞤩𞤪𞤫𞤬𞤭𞤮𞤯𞤰𞤱𞤲𞤳𞤴𞤵𞤶𞤷𞤸𞤹𞤺𞤻𞤼𞤽𞤾𞤿𞥀𞥁𞥂𞥃');
  END IF;
  key = normalize(key, NFC);
  -- One character can expand to 18, and an index takes no long entry.
  RETURN CASE WHEN octet_length(key) > 800 THEN encode(sha256(convert_to(key, 'UTF8')), 'hex') ELSE nullif(key, '') END;
END $_$;

CREATE FUNCTION public.merge_attributes(stored json, given json) RETURNS json
    LANGUAGE plpgsql IMMUTABLE STRICT
    AS $$
BEGIN
  IF stored::text = given::text THEN RETURN stored; END IF;
  IF array(SELECT json_object_keys(stored)) = array(SELECT json_object_keys(given)) THEN RETURN json_strip_nulls(given); END IF;
  RETURN (
    SELECT concat('{', string_agg(to_json(key) || ':' || coalesce(g.value, s.value), ',' ORDER BY s.ordinality, g.ordinality), '}')
    FROM json_each(stored) WITH ORDINALITY s FULL JOIN json_each(given) WITH ORDINALITY g USING (key)
    WHERE json_typeof(coalesce(g.value, s.value)) <> 'null');
END $$;

CREATE FUNCTION public.note_former_seller() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
  INSERT INTO former_sellers
  SELECT was, OLD.id, named, clock_timestamp(), TG_OP = 'DELETE', OLD.revision
  FROM coalesce(OLD.last_seller, OLD.seller) named, match_key(named) was
  WHERE was <> coalesce(match_key(coalesce(NEW.last_seller, NEW.seller)), '')
  ON CONFLICT (key, application_id) DO UPDATE
  SET (seller, until, deleted, revision) = (excluded.seller, excluded.until, excluded.deleted, excluded.revision);
  RETURN NULL;
END $$;

CREATE FUNCTION public.note_if_past() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
  NEW.logged_as_past = coalesce(coalesce(NEW.closes_at, NEW.ends_at) <= clock_timestamp(), false);
  RETURN NEW;
END $$;

CREATE FUNCTION public.note_last_seller() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
  NEW.last_seller = CASE WHEN match_key(NEW.seller) IS NULL AND NOT NEW.erased THEN coalesce(OLD.last_seller, OLD.seller) END;
  RETURN NEW;
END $$;

CREATE FUNCTION public.queue_for_index() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
  INSERT INTO index_queue (application_id, version)
  SELECT id, CASE TG_OP WHEN 'DELETE' THEN nextval('application_versions') ELSE version END FROM changed
  ON CONFLICT (application_id) DO UPDATE SET version = excluded.version;
  RETURN NULL;
END $$;

CREATE FUNCTION public.read_plan(application_ids text[], actor_id text) RETURNS json
    LANGUAGE plpgsql STABLE
    SET lock_timeout TO '2000'
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
BEGIN
  RETURN json_build_object(
    'nowMs', (extract(epoch FROM clock_timestamp()) * 1000)::float8,
    'secret', (SELECT secret FROM installation WHERE only_row),
    'batches', array(
      SELECT json_build_object(
        'batchId', batch_id, 'channelId', channel_id, 'applicationIds', array_agg(id),
        'chargedGroupId', CASE WHEN bool_or(status = 'pending') AND (SELECT state FROM batches WHERE id = a.batch_id) = 'open'
          THEN (SELECT group_id FROM charged_members WHERE batch_id = a.batch_id AND user_id = actor_id COLLATE "C") END)
      FROM (SELECT id, batch_id, channel_id, status FROM applications WHERE id = ANY(application_ids) OFFSET 0) a
      GROUP BY batch_id, channel_id));
END $$;

CREATE FUNCTION public.refuse_over_cap() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
  RAISE check_violation USING CONSTRAINT = 'never_over_cap',
    MESSAGE = format('never_over_cap: %s %s has a cap of %s per %s.', NEW.scope, NEW.scope_id, NEW.cap_limit, NEW.per);
END $$;

CREATE FUNCTION public.revise() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
DECLARE
  fields text[] = (SELECT reviewed_fields FROM batches WHERE id = NEW.batch_id);
  matters boolean = changes_reviewed('{*}' || fields, OLD, NEW.title, NEW.sku, NEW.seller, NEW.url, NEW.attributes);
BEGIN
  IF matters AND NEW.status IN ('approved', 'rejected')
    AND changes_reviewed(fields, OLD, NEW.title, NEW.sku, NEW.seller, NEW.url, NEW.attributes)
  THEN
    RAISE check_violation USING MESSAGE = format('A reviewed field of %s cannot change while it is %s.', NEW.id, NEW.status);
  END IF;
  NEW.revision = OLD.revision + 1;
  NEW.alike_since = CASE WHEN NOT matters AND (NEW.batch_id, NEW.assigned_group_id) IS NOT DISTINCT FROM (OLD.batch_id, OLD.assigned_group_id)
    THEN coalesce(OLD.alike_since, OLD.revision) END;
  RETURN NEW;
END $$;

CREATE FUNCTION public.save_round(tasks jsonb, next jsonb, changed_quotas jsonb, now_ms double precision) RETURNS void
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    AS $$
DECLARE
  -- Whole milliseconds, so that a time which a client read can be sent back as a filter.
  at timestamptz = to_timestamp(floor(now_ms) / 1000);
  quota record;
BEGIN
  INSERT INTO requests (user_id, id, fingerprint, reason, expires_at)
  SELECT "userId", "requestId", fingerprint, max(reason), expiry_for("userId", bool_or("mayDecide"))
  FROM jsonb_to_recordset(tasks) AS t ("userId" text, "requestId" text, fingerprint text, reason text, "mayDecide" boolean)
  GROUP BY "userId", "requestId", fingerprint
  ON CONFLICT (user_id, id) DO UPDATE
  SET reason = coalesce(requests.reason, excluded.reason), expires_at = CASE WHEN excluded.expires_at IS NOT NULL THEN requests.expires_at END
  WHERE (requests.reason IS NULL AND excluded.reason IS NOT NULL) OR requests.expires_at IS NOT NULL;

  FOR quota IN SELECT * FROM jsonb_to_recordset(changed_quotas) AS q ("batchId" text, "groupId" text, used integer) LOOP
    UPDATE quotas SET used = quota.used WHERE (batch_id, group_id) = (quota."batchId", quota."groupId");
  END LOOP;

  -- A revoked application is pending as if new; who revoked it, and why, is in its decisions.
  IF next <> '{}' THEN
    UPDATE applications a
    SET version = DEFAULT, waitlist_place = NULL, (status, charged_group_id, decided_group_id, decided_by, decided_at, reason, decided_revision) = (
      SELECT n.status, "chargedGroupId", "decidedGroupId", tasks -> task ->> 'userId', CASE WHEN task >= 0 THEN at END,
        tasks -> task ->> 'reason', CASE WHEN task >= 0 THEN a.revision END
      FROM jsonb_to_record(next -> a.id) AS n (task integer, status text, "chargedGroupId" text, "decidedGroupId" text))
    WHERE id = ANY(array(SELECT jsonb_object_keys(next)));
  END IF;

  INSERT INTO decisions (user_id, request_id, attempt, action, decided_at,
    application_id, outcome, channel_id, batch_id, quota_group_id, quota_limit, quota_used, cap)
  SELECT "userId", "requestId", attempt, action, at, "applicationId", outcome, "channelId", "batchId",
    d.quota ->> 'groupId', (d.quota -> 'limit')::integer, (d.quota -> 'used')::integer, cap::json
  FROM jsonb_to_recordset(tasks) AS t ("userId" text, "requestId" text, attempt uuid, action text, decisions jsonb),
    jsonb_to_recordset(decisions) AS d ("applicationId" text, outcome text, "channelId" text, "batchId" text, quota jsonb, cap text);
END $$;

CREATE FUNCTION public.state_at(b public.batches, at timestamp with time zone) RETURNS text
    LANGUAGE sql IMMUTABLE
    AS $$
  SELECT CASE WHEN b.archived OR b.campaign_archived OR coalesce(b.closes_at, b.ends_at) <= at THEN 'closed' ELSE b.state END
$$;

CREATE FUNCTION public.stop_at_zero() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
  NEW.used = 0;
  RETURN NEW;
END $$;

CREATE FUNCTION public.unlist(places bigint[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
  IF places = '{}' THEN RETURN; END IF;
  UPDATE applications SET waitlist_place = NULL
  WHERE id = ANY(array(SELECT id FROM applications WHERE waitlist_place = ANY(places) ORDER BY id FOR NO KEY UPDATE));
END $$;

CREATE FUNCTION public.unlist_after_set_up() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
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

CREATE FUNCTION public.unlist_if_changed() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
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

CREATE FUNCTION public.wait_anew() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
  NEW.waiting_since = date_trunc('milliseconds', clock_timestamp());
  RETURN NEW;
END $$;

CREATE FUNCTION public.without_text(side json, description boolean, reason boolean) RETURNS json
    LANGUAGE plpgsql IMMUTABLE
    AS $$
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

CREATE TABLE public.abandoned_attempts (
    attempt uuid NOT NULL,
    abandoned_at timestamp with time zone DEFAULT now() NOT NULL
);

ALTER TABLE public.applications ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.applications_seq_seq
    START WITH 1
    INCREMENT BY 10000
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE public.campaigns (
    id text NOT NULL COLLATE pg_catalog."C",
    channel_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    time_zone text,
    cap_per_seller integer,
    cap_per_product integer,
    version bigint DEFAULT nextval('public.setup_versions'::regclass) NOT NULL,
    archived boolean DEFAULT false NOT NULL
);

CREATE VIEW public.batch_caps AS
 SELECT b.id AS batch_id,
    cap.scope,
    cap.scope_id,
    cap.per,
    cap.cap_limit
   FROM (public.batches b
     LEFT JOIN public.campaigns c ON ((c.id = b.campaign_id))),
    LATERAL ( VALUES ('batch'::text,b.id,'total'::text,b.cap_total), ('batch'::text,b.id,'seller'::text,b.cap_per_seller), ('batch'::text,b.id,'product'::text,b.cap_per_product), ('campaign'::text,c.id,'seller'::text,c.cap_per_seller), ('campaign'::text,c.id,'product'::text,c.cap_per_product)) cap(scope, scope_id, per, cap_limit)
  WHERE (cap.cap_limit IS NOT NULL);

CREATE TABLE public.cap_counters (
    scope text NOT NULL COLLATE pg_catalog."C",
    scope_id text NOT NULL COLLATE pg_catalog."C",
    per text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    cap_limit integer NOT NULL,
    used integer DEFAULT 0 NOT NULL,
    holders text[] DEFAULT '{}'::text[] NOT NULL,
    CONSTRAINT cap_counters_used_check CHECK ((used >= 0))
);

CREATE TABLE public.changes (
    seq bigint NOT NULL,
    user_id text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL,
    subject_id text NOT NULL COLLATE pg_catalog."C",
    before json,
    after json,
    changed_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL
);

ALTER TABLE public.changes ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.changes_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE public.channels (
    id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    kind text NOT NULL,
    version bigint DEFAULT nextval('public.setup_versions'::regclass) NOT NULL,
    CONSTRAINT channels_kind_check CHECK ((kind = ANY (ARRAY['flash_sale'::text, 'regular'::text])))
);

CREATE TABLE public.review_groups (
    id text NOT NULL COLLATE pg_catalog."C",
    channel_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    parent_id text COLLATE pg_catalog."C",
    version bigint DEFAULT nextval('public.setup_versions'::regclass) NOT NULL,
    archived boolean DEFAULT false NOT NULL
);

CREATE VIEW public.groups_needing_quota AS
 SELECT id
   FROM public.review_groups g
  WHERE ((( SELECT channels.kind
           FROM public.channels
          WHERE (channels.id = g.channel_id)) = 'flash_sale'::text) AND (( SELECT true
           FROM public.review_groups
          WHERE (review_groups.parent_id = g.id)
         LIMIT 1) IS NULL));

CREATE TABLE public.members (
    user_id text NOT NULL COLLATE pg_catalog."C",
    channel_id text NOT NULL COLLATE pg_catalog."C",
    group_id text NOT NULL COLLATE pg_catalog."C"
);

CREATE TABLE public.quotas (
    batch_id text NOT NULL COLLATE pg_catalog."C",
    group_id text NOT NULL COLLATE pg_catalog."C",
    quota_limit integer NOT NULL,
    used integer DEFAULT 0 NOT NULL,
    CONSTRAINT never_over_quota CHECK (((used >= 0) AND (used <= quota_limit)))
);

CREATE VIEW public.charged_members AS
 SELECT b.id AS batch_id,
    m.user_id,
    m.group_id
   FROM (public.batches b
     JOIN public.members m USING (channel_id))
  WHERE COALESCE(( SELECT true
           FROM public.quotas
          WHERE ((quotas.batch_id = b.id) AND (quotas.group_id = m.group_id))), ( SELECT true
           FROM public.groups_needing_quota
          WHERE (groups_needing_quota.id = m.group_id)));

CREATE TABLE public.checklock_migrations (
    id integer NOT NULL,
    name character varying(255) NOT NULL,
    run_on timestamp without time zone NOT NULL
);

CREATE SEQUENCE public.checklock_migrations_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.checklock_migrations_id_seq OWNED BY public.checklock_migrations.id;

CREATE TABLE public.decisions (
    seq bigint NOT NULL,
    user_id text NOT NULL COLLATE pg_catalog."C",
    request_id text NOT NULL COLLATE pg_catalog."C",
    application_id text NOT NULL COLLATE pg_catalog."C",
    attempt uuid NOT NULL,
    channel_id text COLLATE pg_catalog."C",
    batch_id text COLLATE pg_catalog."C",
    action text NOT NULL,
    outcome text NOT NULL,
    reason text,
    quota_group_id text COLLATE pg_catalog."C",
    quota_limit integer,
    quota_used integer,
    decided_at timestamp with time zone NOT NULL,
    cap json
);

ALTER TABLE public.decisions ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.decisions_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE public.deleted_applications (
    id text NOT NULL COLLATE pg_catalog."C",
    revision integer NOT NULL,
    erased boolean DEFAULT false NOT NULL,
    batch_ids text[] DEFAULT '{}'::text[] NOT NULL
);

CREATE TABLE public.deleted_setup (
    kind text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    channel_id text NOT NULL COLLATE pg_catalog."C"
);

CREATE TABLE public.events (
    id bigint CONSTRAINT new_events_id_not_null NOT NULL,
    type text CONSTRAINT new_events_type_not_null NOT NULL,
    channel_id text CONSTRAINT new_events_channel_id_not_null NOT NULL COLLATE pg_catalog."C",
    batch_id text CONSTRAINT new_events_batch_id_not_null NOT NULL COLLATE pg_catalog."C",
    from_batch_id text COLLATE pg_catalog."C",
    application_id text COLLATE pg_catalog."C",
    after json CONSTRAINT new_events_after_not_null NOT NULL,
    before json,
    user_id text,
    reason text,
    at timestamp with time zone CONSTRAINT new_events_at_not_null NOT NULL,
    seq bigint NOT NULL,
    uuid uuid DEFAULT gen_random_uuid() NOT NULL
);

CREATE TABLE public.former_sellers (
    key text NOT NULL COLLATE pg_catalog."C",
    application_id text NOT NULL COLLATE pg_catalog."C",
    seller text NOT NULL,
    until timestamp with time zone NOT NULL,
    deleted boolean NOT NULL,
    revision integer
);

CREATE TABLE public.index_queue (
    application_id text NOT NULL COLLATE pg_catalog."C",
    version bigint NOT NULL,
    queued_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE TABLE public.index_rebuild (
    only_row boolean DEFAULT true NOT NULL,
    run uuid DEFAULT gen_random_uuid() NOT NULL,
    after_id text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    CONSTRAINT index_rebuild_only_row_check CHECK (only_row)
);

CREATE TABLE public.installation (
    only_row boolean DEFAULT true NOT NULL,
    secret text NOT NULL,
    CONSTRAINT installation_only_row_check CHECK (only_row)
);

CREATE TABLE public.job_chunks (
    user_id text NOT NULL COLLATE pg_catalog."C",
    job_id text NOT NULL COLLATE pg_catalog."C",
    "position" integer NOT NULL,
    application_ids text[] NOT NULL,
    revisions integer[],
    decisions jsonb
);

CREATE TABLE public.jobs (
    user_id text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    operator boolean NOT NULL,
    action text NOT NULL,
    reason text,
    state text DEFAULT 'queued'::text NOT NULL,
    total integer NOT NULL,
    "position" integer DEFAULT 0 NOT NULL,
    counts jsonb DEFAULT '{}'::jsonb NOT NULL,
    tries integer DEFAULT 0 NOT NULL,
    error text,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    progressed_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone NOT NULL,
    stopped_chunk_counts jsonb,
    batch_id text COLLATE pg_catalog."C",
    submitter boolean DEFAULT false NOT NULL,
    even_if_closed boolean DEFAULT false NOT NULL,
    group_id text COLLATE pg_catalog."C",
    seller_key text,
    waitlist boolean DEFAULT false NOT NULL,
    CONSTRAINT jobs_state_check CHECK ((state = ANY (ARRAY['queued'::text, 'running'::text, 'done'::text, 'failed'::text, 'cancelled'::text])))
);

ALTER TABLE public.jobs ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.jobs_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE public.new_events (
    id bigint CONSTRAINT new_events_id_not_null1 NOT NULL,
    type text CONSTRAINT new_events_type_not_null1 NOT NULL,
    channel_id text CONSTRAINT new_events_channel_id_not_null1 NOT NULL COLLATE pg_catalog."C",
    batch_id text CONSTRAINT new_events_batch_id_not_null1 NOT NULL COLLATE pg_catalog."C",
    from_batch_id text COLLATE pg_catalog."C",
    application_id text COLLATE pg_catalog."C",
    after json CONSTRAINT new_events_after_not_null1 NOT NULL,
    before json,
    user_id text DEFAULT NULLIF(current_setting('checklock.user_id'::text, true), ''::text),
    reason text DEFAULT NULLIF(current_setting('checklock.reason'::text, true), ''::text),
    at timestamp with time zone DEFAULT clock_timestamp() CONSTRAINT new_events_at_not_null1 NOT NULL
);

ALTER TABLE public.new_events ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.new_events_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE public.publisher (
    only_row boolean DEFAULT true NOT NULL,
    published bigint DEFAULT 0 NOT NULL,
    holder uuid,
    held_until timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    CONSTRAINT publisher_only_row_check CHECK (only_row),
    CONSTRAINT publisher_published_check CHECK ((published >= 0))
);

CREATE TABLE public.requests (
    user_id text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    fingerprint text NOT NULL,
    answer json,
    reason text,
    expires_at timestamp with time zone
);

CREATE SEQUENCE public.waitlist_places
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER TABLE ONLY public.checklock_migrations ALTER COLUMN id SET DEFAULT nextval('public.checklock_migrations_id_seq'::regclass);

INSERT INTO public.abandoned_attempts (attempt, abandoned_at) VALUES ('97b1026f-d683-4d03-be84-977c6ca92f29', '2026-12-26 13:28:03.873211+00');
INSERT INTO public.abandoned_attempts (attempt, abandoned_at) VALUES ('f02c5c3b-2334-4dae-abbc-b64b87fc707e', '2026-12-26 13:28:03.887231+00');
INSERT INTO public.abandoned_attempts (attempt, abandoned_at) VALUES ('a044659e-9888-4765-abfe-e0385df23e7d', '2026-12-26 13:28:03.897978+00');
INSERT INTO public.abandoned_attempts (attempt, abandoned_at) VALUES ('60a33147-1e5d-4a81-8a65-2260c56e0bf3', '2026-12-26 13:28:03.907077+00');
INSERT INTO public.abandoned_attempts (attempt, abandoned_at) VALUES ('a6e68ebb-9b79-4216-b35b-a2b93e4dd51d', '2026-12-26 13:28:03.916937+00');
INSERT INTO public.abandoned_attempts (attempt, abandoned_at) VALUES ('3df09eb0-d5f6-43be-b1e4-0598ef74a8e7', '2026-12-26 13:28:04.036542+00');

INSERT INTO public.applications (id, seq, version, channel_id, batch_id, title, sku, seller, url, attributes, assigned_group_id, status, charged_group_id, decided_group_id, decided_by, decided_at, reason, revision, decided_revision, alike_since, left_batch_ids, left_group_ids, erased, overruled_group_ids, last_seller, waitlist_place, waitlisted_at, waitlisted_by, waitlisted_as_operator, waitlisted_group_id, waiting_since) OVERRIDING SYSTEM VALUE VALUES ('old', 2, 2, 'flash', 'friday', 'old', NULL, 'O''Neil', NULL, '{}', NULL, 'approved', 'home', 'home', 'mei', '2019-11-01 00:00:00+00', NULL, 1, NULL, NULL, '{}', '{}', false, '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.applications (id, seq, version, channel_id, batch_id, title, sku, seller, url, attributes, assigned_group_id, status, charged_group_id, decided_group_id, decided_by, decided_at, reason, revision, decided_revision, alike_since, left_batch_ids, left_group_ids, erased, overruled_group_ids, last_seller, waitlist_place, waitlisted_at, waitlisted_by, waitlisted_as_operator, waitlisted_group_id, waiting_since) OVERRIDING SYSTEM VALUE VALUES ('yoyo', 11, 17, 'flash', 'sunday', 'yoyo', 'Y-1', 'Acme', NULL, '{}', NULL, 'approved', 'toys', 'toys', 'tom', '2026-12-26 13:28:03.569+00', NULL, 1, 1, NULL, '{}', '{}', false, '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.applications (id, seq, version, channel_id, batch_id, title, sku, seller, url, attributes, assigned_group_id, status, charged_group_id, decided_group_id, decided_by, decided_at, reason, revision, decided_revision, alike_since, left_batch_ids, left_group_ids, erased, overruled_group_ids, last_seller, waitlist_place, waitlisted_at, waitlisted_by, waitlisted_as_operator, waitlisted_group_id, waiting_since) OVERRIDING SYSTEM VALUE VALUES ('007', 1, 19, 'flash', 'friday', '不鏽鋼電熱水壺 "1.7L"', 'KT-170', 'O''Neil', 'https://shop.example/007', '{"stock":4,"price":9.5,"colour":"銀"}', 'home', 'approved', 'home', 'home', 'mei', '2026-12-26 13:28:03.357+00', NULL, 2, 1, NULL, '{}', '{}', false, '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.applications (id, seq, version, channel_id, batch_id, title, sku, seller, url, attributes, assigned_group_id, status, charged_group_id, decided_group_id, decided_by, decided_at, reason, revision, decided_revision, alike_since, left_batch_ids, left_group_ids, erased, overruled_group_ids, last_seller, waitlist_place, waitlisted_at, waitlisted_by, waitlisted_as_operator, waitlisted_group_id, waiting_since) OVERRIDING SYSTEM VALUE VALUES ('top', 8, 24, 'flash', 'friday', 'top', NULL, NULL, NULL, '{}', NULL, 'withdrawn', NULL, NULL, 'portal', '2026-12-26 13:28:03.723+00', 'Sold out', 1, 1, NULL, '{}', '{}', false, '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.applications (id, seq, version, channel_id, batch_id, title, sku, seller, url, attributes, assigned_group_id, status, charged_group_id, decided_group_id, decided_by, decided_at, reason, revision, decided_revision, alike_since, left_batch_ids, left_group_ids, erased, overruled_group_ids, last_seller, waitlist_place, waitlisted_at, waitlisted_by, waitlisted_as_operator, waitlisted_group_id, waiting_since) OVERRIDING SYSTEM VALUE VALUES ('twin', 12, 25, 'flash', 'sunday', 'twin', 'Y-1', 'Acme', NULL, '{}', NULL, 'rejected', NULL, NULL, 'olivia', '2026-12-26 13:28:03.761+00', '名額已滿', 1, 1, NULL, '{}', '{}', false, '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.applications (id, seq, version, channel_id, batch_id, title, sku, seller, url, attributes, assigned_group_id, status, charged_group_id, decided_group_id, decided_by, decided_at, reason, revision, decided_revision, alike_since, left_batch_ids, left_group_ids, erased, overruled_group_ids, last_seller, waitlist_place, waitlisted_at, waitlisted_by, waitlisted_as_operator, waitlisted_group_id, waiting_since) OVERRIDING SYSTEM VALUE VALUES ('mug', 5, 28, 'flash', 'friday', 'mug', NULL, NULL, NULL, '{}', NULL, 'rejected', NULL, 'home', 'mei', '2026-12-26 13:28:04.216+00', '庫存不足', 1, 1, NULL, '{}', '{}', false, '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.applications (id, seq, version, channel_id, batch_id, title, sku, seller, url, attributes, assigned_group_id, status, charged_group_id, decided_group_id, decided_by, decided_at, reason, revision, decided_revision, alike_since, left_batch_ids, left_group_ids, erased, overruled_group_ids, last_seller, waitlist_place, waitlisted_at, waitlisted_by, waitlisted_as_operator, waitlisted_group_id, waiting_since) OVERRIDING SYSTEM VALUE VALUES ('ball', 13, 23, 'flash', 'friday', 'ball', NULL, NULL, NULL, '{}', NULL, 'approved', NULL, 'all', 'morgan', '2026-12-26 13:28:03.699+00', NULL, 2, 2, NULL, '{sunday}', '{}', false, '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.applications (id, seq, version, channel_id, batch_id, title, sku, seller, url, attributes, assigned_group_id, status, charged_group_id, decided_group_id, decided_by, decided_at, reason, revision, decided_revision, alike_since, left_batch_ids, left_group_ids, erased, overruled_group_ids, last_seller, waitlist_place, waitlisted_at, waitlisted_by, waitlisted_as_operator, waitlisted_group_id, waiting_since) OVERRIDING SYSTEM VALUE VALUES ('pot', 4, 4, 'flash', 'friday', 'pot', NULL, NULL, NULL, '{}', NULL, 'pending', NULL, NULL, NULL, NULL, NULL, 1, NULL, NULL, '{}', '{}', false, '{}', NULL, NULL, NULL, NULL, NULL, NULL, '2026-12-26 13:28:03.277+00');
INSERT INTO public.applications (id, seq, version, channel_id, batch_id, title, sku, seller, url, attributes, assigned_group_id, status, charged_group_id, decided_group_id, decided_by, decided_at, reason, revision, decided_revision, alike_since, left_batch_ids, left_group_ids, erased, overruled_group_ids, last_seller, waitlist_place, waitlisted_at, waitlisted_by, waitlisted_as_operator, waitlisted_group_id, waiting_since) OVERRIDING SYSTEM VALUE VALUES ('jug', 6, 6, 'flash', 'friday', 'jug', NULL, 'O''Neil', NULL, '{}', NULL, 'pending', NULL, NULL, NULL, NULL, NULL, 1, NULL, NULL, '{}', '{}', false, '{}', NULL, NULL, NULL, NULL, NULL, NULL, '2026-12-26 13:28:03.277+00');
INSERT INTO public.applications (id, seq, version, channel_id, batch_id, title, sku, seller, url, attributes, assigned_group_id, status, charged_group_id, decided_group_id, decided_by, decided_at, reason, revision, decided_revision, alike_since, left_batch_ids, left_group_ids, erased, overruled_group_ids, last_seller, waitlist_place, waitlisted_at, waitlisted_by, waitlisted_as_operator, waitlisted_group_id, waiting_since) OVERRIDING SYSTEM VALUE VALUES ('kite', 10, 18, 'flash', 'friday', 'kite', 'K-1', 'Acme', NULL, '{"price":4}', NULL, 'pending', NULL, NULL, NULL, NULL, NULL, 2, NULL, NULL, '{}', '{}', false, '{}', NULL, NULL, NULL, NULL, NULL, NULL, '2026-12-26 13:28:03.597+00');
INSERT INTO public.applications (id, seq, version, channel_id, batch_id, title, sku, seller, url, attributes, assigned_group_id, status, charged_group_id, decided_group_id, decided_by, decided_at, reason, revision, decided_revision, alike_since, left_batch_ids, left_group_ids, erased, overruled_group_ids, last_seller, waitlist_place, waitlisted_at, waitlisted_by, waitlisted_as_operator, waitlisted_group_id, waiting_since) OVERRIDING SYSTEM VALUE VALUES ('pan', 3, 26, 'flash', 'friday', 'Frying pan', NULL, NULL, NULL, '{}', NULL, 'pending', NULL, NULL, NULL, NULL, NULL, 2, NULL, NULL, '{}', '{}', false, '{}', NULL, NULL, NULL, NULL, NULL, NULL, '2026-12-26 13:28:03.277+00');
INSERT INTO public.applications (id, seq, version, channel_id, batch_id, title, sku, seller, url, attributes, assigned_group_id, status, charged_group_id, decided_group_id, decided_by, decided_at, reason, revision, decided_revision, alike_since, left_batch_ids, left_group_ids, erased, overruled_group_ids, last_seller, waitlist_place, waitlisted_at, waitlisted_by, waitlisted_as_operator, waitlisted_group_id, waiting_since) OVERRIDING SYSTEM VALUE VALUES ('lid', 14, 29, 'flash', 'friday', 'lid', NULL, 'Acme', NULL, '{}', NULL, 'pending', NULL, NULL, NULL, NULL, NULL, 1, NULL, NULL, '{}', '{}', false, '{}', NULL, NULL, NULL, NULL, NULL, NULL, '2026-12-26 13:28:04.237+00');
INSERT INTO public.applications (id, seq, version, channel_id, batch_id, title, sku, seller, url, attributes, assigned_group_id, status, charged_group_id, decided_group_id, decided_by, decided_at, reason, revision, decided_revision, alike_since, left_batch_ids, left_group_ids, erased, overruled_group_ids, last_seller, waitlist_place, waitlisted_at, waitlisted_by, waitlisted_as_operator, waitlisted_group_id, waiting_since) OVERRIDING SYSTEM VALUE VALUES ('cup', 9, 27, 'flash', 'saturday', 'cup', NULL, NULL, NULL, '{}', NULL, 'pending', NULL, NULL, NULL, NULL, NULL, 2, NULL, NULL, '{friday}', '{}', false, '{}', NULL, NULL, NULL, NULL, NULL, NULL, '2026-12-26 13:28:03.277+00');
INSERT INTO public.applications (id, seq, version, channel_id, batch_id, title, sku, seller, url, attributes, assigned_group_id, status, charged_group_id, decided_group_id, decided_by, decided_at, reason, revision, decided_revision, alike_since, left_batch_ids, left_group_ids, erased, overruled_group_ids, last_seller, waitlist_place, waitlisted_at, waitlisted_by, waitlisted_as_operator, waitlisted_group_id, waiting_since) OVERRIDING SYSTEM VALUE VALUES ('rug', 10015, 41, 'flash', 'evening', 'The rug', 'RUG', 'ＢＯＬＴ', NULL, '{"price":990,"stock":5}', 'home', 'approved', 'home', 'home', 'mei', '2026-12-29 18:51:54.364+00', NULL, 2, 1, NULL, '{noon}', '{}', false, '{}', NULL, NULL, NULL, NULL, NULL, NULL, '2026-12-29 18:51:54.249+00');
INSERT INTO public.applications (id, seq, version, channel_id, batch_id, title, sku, seller, url, attributes, assigned_group_id, status, charged_group_id, decided_group_id, decided_by, decided_at, reason, revision, decided_revision, alike_since, left_batch_ids, left_group_ids, erased, overruled_group_ids, last_seller, waitlist_place, waitlisted_at, waitlisted_by, waitlisted_as_operator, waitlisted_group_id, waiting_since) OVERRIDING SYSTEM VALUE VALUES ('stool', 10022, 42, 'flash', 'noon', 'The stool', 'STOOL', 'Whirl', NULL, '{"price":990,"stock":5}', 'home', 'approved', 'home', 'home', 'olivia', '2026-12-29 18:51:54.529+00', NULL, 1, 1, NULL, '{}', '{}', false, '{}', NULL, NULL, NULL, NULL, NULL, NULL, '2026-12-29 18:51:54.249+00');
INSERT INTO public.applications (id, seq, version, channel_id, batch_id, title, sku, seller, url, attributes, assigned_group_id, status, charged_group_id, decided_group_id, decided_by, decided_at, reason, revision, decided_revision, alike_since, left_batch_ids, left_group_ids, erased, overruled_group_ids, last_seller, waitlist_place, waitlisted_at, waitlisted_by, waitlisted_as_operator, waitlisted_group_id, waiting_since) OVERRIDING SYSTEM VALUE VALUES ('vase', 10016, 32, 'flash', 'noon', 'The vase', 'VASE', 'Hearth', NULL, '{"price":990,"stock":5}', 'home', 'pending', NULL, NULL, NULL, NULL, NULL, 1, NULL, NULL, '{}', '{}', false, '{}', NULL, 1, '2026-12-29 18:51:54.571+00', 'mei', false, 'home', '2026-12-29 18:51:54.249+00');
INSERT INTO public.applications (id, seq, version, channel_id, batch_id, title, sku, seller, url, attributes, assigned_group_id, status, charged_group_id, decided_group_id, decided_by, decided_at, reason, revision, decided_revision, alike_since, left_batch_ids, left_group_ids, erased, overruled_group_ids, last_seller, waitlist_place, waitlisted_at, waitlisted_by, waitlisted_as_operator, waitlisted_group_id, waiting_since) OVERRIDING SYSTEM VALUE VALUES ('clock', 10017, 33, 'flash', 'noon', 'The clock', 'CLOCK', 'Hearth', NULL, '{"price":990,"stock":5}', 'home', 'pending', NULL, NULL, NULL, NULL, NULL, 1, NULL, NULL, '{}', '{}', false, '{}', NULL, 2, '2026-12-29 18:51:54.571+00', 'mei', false, 'home', '2026-12-29 18:51:54.249+00');
INSERT INTO public.applications (id, seq, version, channel_id, batch_id, title, sku, seller, url, attributes, assigned_group_id, status, charged_group_id, decided_group_id, decided_by, decided_at, reason, revision, decided_revision, alike_since, left_batch_ids, left_group_ids, erased, overruled_group_ids, last_seller, waitlist_place, waitlisted_at, waitlisted_by, waitlisted_as_operator, waitlisted_group_id, waiting_since) OVERRIDING SYSTEM VALUE VALUES ('drum', 10018, 43, 'flash', 'noon', 'The drum', 'DRUM', 'Cogs', NULL, '{"price":990,"stock":5}', 'toys', 'pending', NULL, NULL, NULL, NULL, NULL, 2, NULL, NULL, '{}', '{home}', false, '{}', NULL, NULL, NULL, NULL, NULL, NULL, '2026-12-29 18:51:54.249+00');
INSERT INTO public.applications (id, seq, version, channel_id, batch_id, title, sku, seller, url, attributes, assigned_group_id, status, charged_group_id, decided_group_id, decided_by, decided_at, reason, revision, decided_revision, alike_since, left_batch_ids, left_group_ids, erased, overruled_group_ids, last_seller, waitlist_place, waitlisted_at, waitlisted_by, waitlisted_as_operator, waitlisted_group_id, waiting_since) OVERRIDING SYSTEM VALUE VALUES ('fan', 10020, 46, 'flash', 'noon', 'The fan', 'FAN', 'Cogs', NULL, '{"price":990,"stock":5}', 'home', 'pending', NULL, NULL, NULL, NULL, NULL, 1, NULL, NULL, '{}', '{}', false, '{}', NULL, NULL, NULL, NULL, NULL, NULL, '2026-12-29 18:51:54.777+00');
INSERT INTO public.applications (id, seq, version, channel_id, batch_id, title, sku, seller, url, attributes, assigned_group_id, status, charged_group_id, decided_group_id, decided_by, decided_at, reason, revision, decided_revision, alike_since, left_batch_ids, left_group_ids, erased, overruled_group_ids, last_seller, waitlist_place, waitlisted_at, waitlisted_by, waitlisted_as_operator, waitlisted_group_id, waiting_since) OVERRIDING SYSTEM VALUE VALUES ('lamp', 10014, 47, 'flash', 'noon', 'The lamp', 'LAMP', 'Bolt', NULL, '{"price":990,"stock":4}', 'home', 'approved', 'home', 'home', 'mei', '2026-12-29 18:51:54.364+00', NULL, 2, 1, 1, '{}', '{}', false, '{}', NULL, NULL, NULL, NULL, NULL, NULL, '2026-12-29 18:51:54.249+00');
INSERT INTO public.applications (id, seq, version, channel_id, batch_id, title, sku, seller, url, attributes, assigned_group_id, status, charged_group_id, decided_group_id, decided_by, decided_at, reason, revision, decided_revision, alike_since, left_batch_ids, left_group_ids, erased, overruled_group_ids, last_seller, waitlist_place, waitlisted_at, waitlisted_by, waitlisted_as_operator, waitlisted_group_id, waiting_since) OVERRIDING SYSTEM VALUE VALUES ('gone', 10021, 49, 'flash', 'noon', '[erased]', NULL, NULL, NULL, '{}', 'home', 'withdrawn', NULL, NULL, 'olivia', '2026-12-29 18:51:54.891+00', NULL, 2, 1, NULL, '{}', '{}', true, '{}', NULL, NULL, NULL, NULL, NULL, NULL, '2026-12-29 18:51:54.249+00');

INSERT INTO public.batches (id, channel_id, name, state, reviewed_fields, campaign_id, starts_at, ends_at, closes_at, logged_as_past, cap_total, cap_per_seller, cap_per_product, version, archived, campaign_archived) VALUES ('friday', 'flash', 'Friday', 'open', '{title,attributes.price}', 'winter', '2999-01-04 04:00:00+00', '2999-01-04 06:00:00+00', '2999-01-03 10:00:00+00', false, 9, 2, 1, 7, false, false);
INSERT INTO public.batches (id, channel_id, name, state, reviewed_fields, campaign_id, starts_at, ends_at, closes_at, logged_as_past, cap_total, cap_per_seller, cap_per_product, version, archived, campaign_archived) VALUES ('saturday', 'flash', 'Saturday', 'open', '{*,!attributes.stock}', 'winter', NULL, NULL, NULL, false, NULL, NULL, NULL, 8, false, false);
INSERT INTO public.batches (id, channel_id, name, state, reviewed_fields, campaign_id, starts_at, ends_at, closes_at, logged_as_past, cap_total, cap_per_seller, cap_per_product, version, archived, campaign_archived) VALUES ('sunday', 'flash', 'Sunday', 'open', '{*,!attributes.stock}', 'winter', '2020-01-05 04:00:00+00', '2020-01-05 06:00:00+00', '2020-01-04 10:00:00+00', true, NULL, NULL, NULL, 9, false, false);
INSERT INTO public.batches (id, channel_id, name, state, reviewed_fields, campaign_id, starts_at, ends_at, closes_at, logged_as_past, cap_total, cap_per_seller, cap_per_product, version, archived, campaign_archived) VALUES ('monday', 'flash', 'Monday night', 'closed', '{*,!attributes.stock}', NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, 10, false, false);
INSERT INTO public.batches (id, channel_id, name, state, reviewed_fields, campaign_id, starts_at, ends_at, closes_at, logged_as_past, cap_total, cap_per_seller, cap_per_product, version, archived, campaign_archived) VALUES ('noon', 'flash', 'noon', 'open', '{*,!attributes.stock}', 'spring', '2999-02-01 04:00:00+00', '2999-02-01 04:59:00+00', NULL, false, NULL, NULL, NULL, 12, false, false);
INSERT INTO public.batches (id, channel_id, name, state, reviewed_fields, campaign_id, starts_at, ends_at, closes_at, logged_as_past, cap_total, cap_per_seller, cap_per_product, version, archived, campaign_archived) VALUES ('evening', 'flash', 'evening', 'open', '{*,!attributes.stock}', 'spring', '2999-02-01 12:00:00+00', '2999-02-01 12:59:00+00', NULL, false, NULL, NULL, NULL, 13, false, false);
INSERT INTO public.batches (id, channel_id, name, state, reviewed_fields, campaign_id, starts_at, ends_at, closes_at, logged_as_past, cap_total, cap_per_seller, cap_per_product, version, archived, campaign_archived) VALUES ('night', 'flash', 'night', 'open', '{*,!attributes.stock}', 'spring', '2999-02-01 14:00:00+00', '2999-02-01 14:59:00+00', NULL, false, NULL, NULL, NULL, 17, true, false);

INSERT INTO public.campaigns (id, channel_id, name, time_zone, cap_per_seller, cap_per_product, version, archived) VALUES ('winter', 'flash', '冬季特賣', 'Asia/Taipei', 3, 1, 6, false);
INSERT INTO public.campaigns (id, channel_id, name, time_zone, cap_per_seller, cap_per_product, version, archived) VALUES ('spring', 'flash', 'Spring Festival 春節', 'Asia/Taipei', 3, NULL, 11, false);

INSERT INTO public.cap_counters (scope, scope_id, per, key, cap_limit, used, holders) VALUES ('batch', 'friday', 'product', 'o''neil	kt-170', 1, 1, '{007}');
INSERT INTO public.cap_counters (scope, scope_id, per, key, cap_limit, used, holders) VALUES ('batch', 'friday', 'seller', 'o''neil', 2, 2, '{}');
INSERT INTO public.cap_counters (scope, scope_id, per, key, cap_limit, used, holders) VALUES ('batch', 'friday', 'total', '', 9, 3, '{}');
INSERT INTO public.cap_counters (scope, scope_id, per, key, cap_limit, used, holders) VALUES ('campaign', 'winter', 'product', 'acme	y-1', 1, 1, '{yoyo}');
INSERT INTO public.cap_counters (scope, scope_id, per, key, cap_limit, used, holders) VALUES ('campaign', 'winter', 'product', 'o''neil	kt-170', 1, 1, '{007}');
INSERT INTO public.cap_counters (scope, scope_id, per, key, cap_limit, used, holders) VALUES ('campaign', 'winter', 'seller', 'acme', 3, 1, '{}');
INSERT INTO public.cap_counters (scope, scope_id, per, key, cap_limit, used, holders) VALUES ('campaign', 'winter', 'seller', 'o''neil', 3, 2, '{}');
INSERT INTO public.cap_counters (scope, scope_id, per, key, cap_limit, used, holders) VALUES ('campaign', 'spring', 'seller', 'bolt', 3, 2, '{}');
INSERT INTO public.cap_counters (scope, scope_id, per, key, cap_limit, used, holders) VALUES ('campaign', 'spring', 'seller', 'whirl', 3, 1, '{}');
INSERT INTO public.cap_counters (scope, scope_id, per, key, cap_limit, used, holders) VALUES ('campaign', 'spring', 'seller', 'hearth', 3, 0, '{}');
INSERT INTO public.cap_counters (scope, scope_id, per, key, cap_limit, used, holders) VALUES ('campaign', 'spring', 'seller', 'cogs', 3, 0, '{}');

INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (1, 'olivia', 'channel', 'flash', 'null', '{"id":"flash","name":"限時特賣","kind":"flash_sale"}', '2026-12-26 13:28:03.049611+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (2, 'olivia', 'channel', 'shop', 'null', '{"id":"shop","name":"Shop","kind":"regular"}', '2026-12-26 13:28:03.096797+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (3, 'olivia', 'group', 'all', 'null', '{"id":"all","channelId":"flash","name":"All","parentId":null,"members":["morgan"]}', '2026-12-26 13:28:03.104895+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (4, 'olivia', 'group', 'home', 'null', '{"id":"home","channelId":"flash","name":"Home","parentId":"all","members":["mei"]}', '2026-12-26 13:28:03.119133+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (5, 'olivia', 'group', 'toys', 'null', '{"id":"toys","channelId":"flash","name":"Toys","parentId":"all","members":[]}', '2026-12-26 13:28:03.124974+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (6, 'olivia', 'member', 'tom', 'null', '{"groupId":"toys"}', '2026-12-26 13:28:03.1295+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (7, 'olivia', 'campaign', 'winter', 'null', '{"id":"winter","channelId":"flash","name":"冬季特賣","timeZone":"Asia/Taipei","caps":{"perSeller":3,"perProduct":1}}', '2026-12-26 13:28:03.163582+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (8, 'olivia', 'batch', 'friday', 'null', '{"id":"friday","channelId":"flash","name":"Friday","state":"open","campaignId":"winter","startsAt":"2999-01-04T04:00:00.000Z","endsAt":"2999-01-04T06:00:00.000Z","closesAt":"2999-01-03T10:00:00.000Z","reviewedFields":["title","attributes.price"],"caps":{"total":9,"perSeller":2,"perProduct":1}}', '2026-12-26 13:28:03.179576+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (9, 'olivia', 'batch', 'sunday', 'null', '{"id":"sunday","channelId":"flash","name":"Sunday","state":"open","campaignId":"winter","startsAt":"2020-01-05T04:00:00.000Z","endsAt":"2020-01-05T06:00:00.000Z","closesAt":null,"reviewedFields":[],"caps":{"total":null,"perSeller":null,"perProduct":null}}', '2026-12-26 13:28:03.201033+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (10, 'olivia', 'batch', 'saturday', 'null', '{"id":"saturday","channelId":"flash","name":"Saturday","state":"open","campaignId":"winter","startsAt":null,"endsAt":null,"closesAt":null,"reviewedFields":[],"caps":{"total":null,"perSeller":null,"perProduct":null}}', '2026-12-26 13:28:03.207163+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (11, 'olivia', 'batch', 'monday', 'null', '{"id":"monday","channelId":"flash","name":"Monday","state":"open","campaignId":null,"startsAt":null,"endsAt":null,"closesAt":null,"reviewedFields":[],"caps":{"total":null,"perSeller":null,"perProduct":null}}', '2026-12-26 13:28:03.217966+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (12, 'olivia', 'quota', 'monday/toys', '{"groupId":"toys","batchId":"monday","limit":0,"used":0}', '{"groupId":"toys","batchId":"monday","limit":1,"used":0}', '2026-12-26 13:28:03.224611+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (13, 'olivia', 'batch', 'monday', '{"id":"monday","channelId":"flash","name":"Monday","state":"open","campaignId":null,"startsAt":null,"endsAt":null,"closesAt":null,"reviewedFields":[],"caps":{"total":null,"perSeller":null,"perProduct":null}}', '{"id":"monday","channelId":"flash","name":"Monday","state":"closed","campaignId":null,"startsAt":null,"endsAt":null,"closesAt":null,"reviewedFields":[],"caps":{"total":null,"perSeller":null,"perProduct":null}}', '2026-12-26 13:28:03.244954+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (14, 'olivia', 'quota', 'friday/home', '{"groupId":"home","batchId":"friday","limit":0,"used":0}', '{"groupId":"home","batchId":"friday","limit":2,"used":0}', '2026-12-26 13:28:03.249714+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (15, 'olivia', 'quota', 'friday/toys', '{"groupId":"toys","batchId":"friday","limit":0,"used":0}', '{"groupId":"toys","batchId":"friday","limit":3,"used":0}', '2026-12-26 13:28:03.249726+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (16, 'olivia', 'quota', 'sunday/toys', '{"groupId":"toys","batchId":"sunday","limit":0,"used":0}', '{"groupId":"toys","batchId":"sunday","limit":2,"used":0}', '2026-12-26 13:28:03.249729+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (17, 'olivia', 'applications', 'friday', 'null', '{"created":10,"updated":0,"unchanged":0,"reopened":0,"editedAfterDecision":0,"quotas":[{"groupId":"home","batchId":"friday","limit":2,"used":1}]}', '2026-12-26 13:28:03.278321+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (18, 'olivia', 'applications', 'sunday', 'null', '{"created":3,"updated":0,"unchanged":0,"reopened":0,"editedAfterDecision":0,"quotas":[]}', '2026-12-26 13:28:03.294142+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (19, 'olivia', 'application', 'typo', '{"id":"typo","batchId":"friday","channelId":"flash","title":"typo","sku":null,"seller":null,"url":null,"attributes":{},"assignedGroupId":null,"status":"pending","chargedGroupId":null,"decidedBy":null,"decidedAt":null,"reason":null,"revision":1,"decidedRevision":null}', 'null', '2026-12-26 13:28:03.303163+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (20, 'olivia', 'quota_transfer', 'friday', '{"from":{"groupId":"toys","batchId":"friday","limit":3,"used":0},"to":{"groupId":"home","batchId":"friday","limit":2,"used":2}}', '{"from":{"groupId":"toys","batchId":"friday","limit":2,"used":0},"to":{"groupId":"home","batchId":"friday","limit":3,"used":2}}', '2026-12-26 13:28:03.42218+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (21, 'olivia', 'applications', 'friday', 'null', '{"created":0,"updated":2,"unchanged":0,"reopened":1,"editedAfterDecision":1,"quotas":[{"groupId":"toys","batchId":"friday","limit":2,"used":0}]}', '2026-12-26 13:28:03.600202+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (22, 'olivia', 'application', 'ball', '{"batchId":"sunday"}', '{"batchId":"friday"}', '2026-12-26 13:28:03.623874+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (23, 'olivia', 'batch', 'sunday', '{"id":"sunday","channelId":"flash","name":"Sunday","state":"open","campaignId":"winter","startsAt":"2020-01-05T04:00:00.000Z","endsAt":"2020-01-05T06:00:00.000Z","closesAt":null,"reviewedFields":[],"caps":{"total":null,"perSeller":null,"perProduct":null}}', '{"id":"sunday","channelId":"flash","name":"Sunday","state":"closed","campaignId":"winter","startsAt":"2020-01-05T04:00:00.000Z","endsAt":"2020-01-05T06:00:00.000Z","closesAt":"2020-01-04T10:00:00.000Z","reviewedFields":[],"caps":{"total":null,"perSeller":null,"perProduct":null}}', '2026-12-26 13:28:03.736721+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (24, 'olivia', 'applications', 'friday', 'null', '{"created":0,"updated":1,"unchanged":0,"reopened":0,"editedAfterDecision":0,"quotas":[]}', '2026-12-26 13:28:04.167221+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (25, 'olivia', 'application', 'cup', '{"batchId":"friday"}', '{"batchId":"saturday"}', '2026-12-26 13:28:04.210083+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (26, 'portal', 'applications', 'friday', 'null', '{"created":1,"updated":0,"unchanged":0,"reopened":0,"editedAfterDecision":0,"quotas":[]}', '2026-12-26 13:28:04.238845+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (27, 'olivia', 'batch', 'monday', '{"id":"monday","channelId":"flash","name":"Monday","state":"closed","campaignId":null,"startsAt":null,"endsAt":null,"closesAt":null,"reviewedFields":[],"caps":{"total":null,"perSeller":null,"perProduct":null}}', '{"id":"monday","channelId":"flash","name":"Monday night","state":"closed","campaignId":null,"startsAt":null,"endsAt":null,"closesAt":null,"reviewedFields":[],"caps":{"total":null,"perSeller":null,"perProduct":null}}', '2026-12-26 13:28:04.244936+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (28, 'olivia', 'campaign', 'spring', 'null', '{"id":"spring","channelId":"flash","name":"Spring Festival 春節","timeZone":"Asia/Taipei","caps":{"perSeller":3,"perProduct":null},"archived":false}', '2026-12-29 18:51:53.840789+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (29, 'olivia', 'batch', 'noon', 'null', '{"id":"noon","channelId":"flash","name":"noon","state":"open","campaignId":"spring","startsAt":"2999-02-01T04:00:00.000Z","endsAt":"2999-02-01T04:59:00.000Z","closesAt":null,"reviewedFields":["*","!attributes.stock"],"caps":{"total":null,"perSeller":null,"perProduct":null},"archived":false}', '2026-12-29 18:51:54.103966+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (30, 'olivia', 'batch', 'evening', 'null', '{"id":"evening","channelId":"flash","name":"evening","state":"open","campaignId":"spring","startsAt":"2999-02-01T12:00:00.000Z","endsAt":"2999-02-01T12:59:00.000Z","closesAt":null,"reviewedFields":["*","!attributes.stock"],"caps":{"total":null,"perSeller":null,"perProduct":null},"archived":false}', '2026-12-29 18:51:54.156501+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (31, 'olivia', 'batch', 'night', 'null', '{"id":"night","channelId":"flash","name":"night","state":"open","campaignId":"spring","startsAt":"2999-02-01T14:00:00.000Z","endsAt":"2999-02-01T14:59:00.000Z","closesAt":null,"reviewedFields":["*","!attributes.stock"],"caps":{"total":null,"perSeller":null,"perProduct":null},"archived":false}', '2026-12-29 18:51:54.169573+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (32, 'olivia', 'batch', 'spare', 'null', '{"id":"spare","channelId":"flash","name":"spare","state":"open","campaignId":"spring","startsAt":"2999-02-01T00:00:00.000Z","endsAt":"2999-02-01T00:59:00.000Z","closesAt":null,"reviewedFields":["*","!attributes.stock"],"caps":{"total":null,"perSeller":null,"perProduct":null},"archived":false}', '2026-12-29 18:51:54.17732+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (33, 'olivia', 'group', 'retired', 'null', '{"id":"retired","channelId":"flash","name":"Retired","parentId":"all","members":[],"archived":true}', '2026-12-29 18:51:54.188023+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (34, 'olivia', 'quota', 'noon/home', 'null', '{"groupId":"home","batchId":"noon","limit":2,"used":0}', '2026-12-29 18:51:54.20818+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (35, 'olivia', 'quota', 'noon/toys', 'null', '{"groupId":"toys","batchId":"noon","limit":2,"used":0}', '2026-12-29 18:51:54.208198+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (36, 'olivia', 'quota', 'evening/home', 'null', '{"groupId":"home","batchId":"evening","limit":2,"used":0}', '2026-12-29 18:51:54.208201+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (37, 'olivia', 'quota', 'evening/toys', 'null', '{"groupId":"toys","batchId":"evening","limit":2,"used":0}', '2026-12-29 18:51:54.208204+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (38, 'olivia', 'applications', 'noon', 'null', '{"created":9,"updated":0,"unchanged":0,"reopened":0,"editedAfterDecision":0,"quotas":[]}', '2026-12-29 18:51:54.271724+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (39, 'olivia', 'application', 'rug', '{"batchId":"noon"}', '{"batchId":"evening"}', '2026-12-29 18:51:54.463688+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (40, 'olivia', 'application', 'drum', '{"batchId":"noon","assignedGroupId":"home"}', '{"batchId":"noon","assignedGroupId":"toys"}', '2026-12-29 18:51:54.594501+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (41, 'olivia', 'application', 'sample', '{"id":"sample","batchId":"noon","channelId":"flash","title":"The sample","sku":"SAMPLE","seller":"Cogs","url":null,"attributes":{"price":990,"stock":5},"assignedGroupId":"home","status":"pending","chargedGroupId":null,"decidedBy":null,"decidedAt":null,"reason":null,"revision":1,"decidedRevision":null,"waitlistedAt":null,"waitlistedBy":null}', 'null', '2026-12-29 18:51:54.626251+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (42, 'olivia', 'application', 'fan', '{"batchId":"noon","status":"withdrawn"}', '{"batchId":"noon","status":"pending"}', '2026-12-29 18:51:54.777147+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (43, 'olivia', 'applications', 'noon', 'null', '{"created":0,"updated":1,"unchanged":0,"reopened":0,"editedAfterDecision":1,"quotas":[]}', '2026-12-29 18:51:54.816876+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (44, 'olivia', 'erasure', 'f3fcedd9-f357-4968-9b65-a4f05d2e2cca', 'null', '{"applications":1,"earlier":0}', '2026-12-29 18:51:54.826918+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (45, 'olivia', 'batch', 'night', '{"id":"night","channelId":"flash","name":"night","state":"open","campaignId":"spring","startsAt":"2999-02-01T14:00:00.000Z","endsAt":"2999-02-01T14:59:00.000Z","closesAt":null,"reviewedFields":["*","!attributes.stock"],"caps":{"total":null,"perSeller":null,"perProduct":null},"archived":false}', '{"id":"night","channelId":"flash","name":"night","state":"closed","campaignId":"spring","startsAt":"2999-02-01T14:00:00.000Z","endsAt":"2999-02-01T14:59:00.000Z","closesAt":null,"reviewedFields":["*","!attributes.stock"],"caps":{"total":null,"perSeller":null,"perProduct":null},"archived":true}', '2026-12-29 18:51:54.981916+00');
INSERT INTO public.changes (seq, user_id, kind, subject_id, before, after, changed_at) OVERRIDING SYSTEM VALUE VALUES (46, 'olivia', 'batch', 'spare', '{"id":"spare","channelId":"flash","name":"spare","state":"open","campaignId":"spring","startsAt":"2999-02-01T00:00:00.000Z","endsAt":"2999-02-01T00:59:00.000Z","closesAt":null,"reviewedFields":["*","!attributes.stock"],"caps":{"total":null,"perSeller":null,"perProduct":null},"archived":false}', 'null', '2026-12-29 18:51:54.999508+00');

INSERT INTO public.channels (id, name, kind, version) VALUES ('flash', '限時特賣', 'flash_sale', 1);
INSERT INTO public.channels (id, name, kind, version) VALUES ('shop', 'Shop', 'regular', 2);

INSERT INTO public.checklock_migrations (id, name, run_on) VALUES (1, '0001_schema', '2026-12-26 13:28:00.377081');
INSERT INTO public.checklock_migrations (id, name, run_on) VALUES (2, '0002_plan', '2026-12-26 13:28:00.377081');
INSERT INTO public.checklock_migrations (id, name, run_on) VALUES (3, '0003_index', '2026-12-26 13:28:00.377081');
INSERT INTO public.checklock_migrations (id, name, run_on) VALUES (4, '0004_reasons', '2026-12-26 13:28:00.377081');
INSERT INTO public.checklock_migrations (id, name, run_on) VALUES (5, '0005_log_paging', '2026-12-26 13:28:00.377081');
INSERT INTO public.checklock_migrations (id, name, run_on) VALUES (6, '0006_stopped_jobs', '2026-12-26 13:28:00.377081');
INSERT INTO public.checklock_migrations (id, name, run_on) VALUES (7, '0007_charged_groups', '2026-12-26 13:28:00.377081');
INSERT INTO public.checklock_migrations (id, name, run_on) VALUES (8, '0008_revisions', '2026-12-26 13:28:00.377081');
INSERT INTO public.checklock_migrations (id, name, run_on) VALUES (9, '0009_events', '2026-12-26 13:28:00.377081');
INSERT INTO public.checklock_migrations (id, name, run_on) VALUES (10, '0010_publisher', '2026-12-26 13:28:00.377081');
INSERT INTO public.checklock_migrations (id, name, run_on) VALUES (11, '0011_campaigns', '2026-12-26 13:28:00.377081');
INSERT INTO public.checklock_migrations (id, name, run_on) VALUES (12, '0012_caps', '2026-12-26 13:28:00.377081');
INSERT INTO public.checklock_migrations (id, name, run_on) VALUES (13, '0013_safe_defaults', '2026-12-29 18:51:53.630816');
INSERT INTO public.checklock_migrations (id, name, run_on) VALUES (14, '0014_one_release', '2026-12-29 18:51:53.630816');
INSERT INTO public.checklock_migrations (id, name, run_on) VALUES (15, '0015_recounts', '2026-12-29 18:51:53.630816');
INSERT INTO public.checklock_migrations (id, name, run_on) VALUES (16, '0016_loads', '2026-12-29 18:51:53.630816');
INSERT INTO public.checklock_migrations (id, name, run_on) VALUES (17, '0017_round', '2026-12-29 18:51:53.630816');
INSERT INTO public.checklock_migrations (id, name, run_on) VALUES (18, '0018_corrections', '2026-12-29 18:51:53.630816');
INSERT INTO public.checklock_migrations (id, name, run_on) VALUES (19, '0019_archive', '2026-12-29 18:51:53.630816');
INSERT INTO public.checklock_migrations (id, name, run_on) VALUES (20, '0020_erasure', '2026-12-29 18:51:53.630816');
INSERT INTO public.checklock_migrations (id, name, run_on) VALUES (21, '0021_waiting_list', '2026-12-29 18:51:53.630816');
INSERT INTO public.checklock_migrations (id, name, run_on) VALUES (22, '0022_progress', '2026-12-29 18:51:53.630816');

INSERT INTO public.decisions (seq, user_id, request_id, application_id, attempt, channel_id, batch_id, action, outcome, reason, quota_group_id, quota_limit, quota_used, decided_at, cap) OVERRIDING SYSTEM VALUE VALUES (1, 'mei', 'bulk', '007', '490d6425-5883-45b9-982f-9a2534e471a0', 'flash', 'friday', 'approve', 'approved', NULL, 'home', 2, 2, '2026-12-26 13:28:03.357+00', NULL);
INSERT INTO public.decisions (seq, user_id, request_id, application_id, attempt, channel_id, batch_id, action, outcome, reason, quota_group_id, quota_limit, quota_used, decided_at, cap) OVERRIDING SYSTEM VALUE VALUES (2, 'mei', 'bulk', 'pan', '490d6425-5883-45b9-982f-9a2534e471a0', 'flash', 'friday', 'approve', 'quota_exceeded', NULL, 'home', 2, 2, '2026-12-26 13:28:03.357+00', NULL);
INSERT INTO public.decisions (seq, user_id, request_id, application_id, attempt, channel_id, batch_id, action, outcome, reason, quota_group_id, quota_limit, quota_used, decided_at, cap) OVERRIDING SYSTEM VALUE VALUES (3, 'mei', 'bulk', 'nothing', '8af0ed07-8a02-4ea7-b377-bf5aead14f5e', NULL, NULL, 'approve', 'not_found', NULL, NULL, NULL, NULL, '2026-12-26 13:28:03.392+00', NULL);
INSERT INTO public.decisions (seq, user_id, request_id, application_id, attempt, channel_id, batch_id, action, outcome, reason, quota_group_id, quota_limit, quota_used, decided_at, cap) OVERRIDING SYSTEM VALUE VALUES (4, 'mei', 'capped', 'jug', '478b4f02-de4a-4fe1-ab54-1e0f4d420eba', 'flash', 'friday', 'approve', 'cap_exceeded', NULL, NULL, NULL, NULL, '2026-12-26 13:28:03.46+00', '{"scope":"batch","id":"friday","per":"seller","limit":2,"used":2}');
INSERT INTO public.decisions (seq, user_id, request_id, application_id, attempt, channel_id, batch_id, action, outcome, reason, quota_group_id, quota_limit, quota_used, decided_at, cap) OVERRIDING SYSTEM VALUE VALUES (5, 'tom', 'finished', 'kite', 'cc8b953e-fd3f-4457-93f3-3da4ddeaa8d7', 'flash', 'friday', 'approve', 'approved', NULL, 'toys', 2, 1, '2026-12-26 13:28:03.55+00', NULL);
INSERT INTO public.decisions (seq, user_id, request_id, application_id, attempt, channel_id, batch_id, action, outcome, reason, quota_group_id, quota_limit, quota_used, decided_at, cap) OVERRIDING SYSTEM VALUE VALUES (6, 'tom', 'finished', 'yoyo', '12558d36-123d-4859-ae63-14b89a273b98', 'flash', 'sunday', 'approve', 'approved', NULL, 'toys', 2, 1, '2026-12-26 13:28:03.569+00', NULL);
INSERT INTO public.decisions (seq, user_id, request_id, application_id, attempt, channel_id, batch_id, action, outcome, reason, quota_group_id, quota_limit, quota_used, decided_at, cap) OVERRIDING SYSTEM VALUE VALUES (7, 'tom', 'finished', 'twin', '12558d36-123d-4859-ae63-14b89a273b98', 'flash', 'sunday', 'approve', 'cap_exceeded', NULL, NULL, NULL, NULL, '2026-12-26 13:28:03.569+00', '{"scope":"campaign","id":"winter","per":"product","limit":1,"used":1,"applicationId":"yoyo"}');
INSERT INTO public.decisions (seq, user_id, request_id, application_id, attempt, channel_id, batch_id, action, outcome, reason, quota_group_id, quota_limit, quota_used, decided_at, cap) OVERRIDING SYSTEM VALUE VALUES (8, 'tom', 'stale', 'kite', '84b16fa9-4a17-4305-a3a0-d6c288d6be9b', 'flash', 'friday', 'approve', 'changed', NULL, NULL, NULL, NULL, '2026-12-26 13:28:03.611+00', NULL);
INSERT INTO public.decisions (seq, user_id, request_id, application_id, attempt, channel_id, batch_id, action, outcome, reason, quota_group_id, quota_limit, quota_used, decided_at, cap) OVERRIDING SYSTEM VALUE VALUES (9, 'tom', 'slip', 'top', '404bf5b6-647c-4bbe-9a85-71098355cee4', 'flash', 'friday', 'approve', 'approved', NULL, 'toys', 2, 1, '2026-12-26 13:28:03.654+00', NULL);
INSERT INTO public.decisions (seq, user_id, request_id, application_id, attempt, channel_id, batch_id, action, outcome, reason, quota_group_id, quota_limit, quota_used, decided_at, cap) OVERRIDING SYSTEM VALUE VALUES (10, 'tom', 'revoke', 'top', 'f092643e-79fe-462b-9378-eb11bdbc969d', 'flash', 'friday', 'revoke', 'revoked', NULL, 'toys', 2, 0, '2026-12-26 13:28:03.677+00', NULL);
INSERT INTO public.decisions (seq, user_id, request_id, application_id, attempt, channel_id, batch_id, action, outcome, reason, quota_group_id, quota_limit, quota_used, decided_at, cap) OVERRIDING SYSTEM VALUE VALUES (11, 'morgan', 'uncharged', 'ball', '1b8716d6-541d-466c-9ec0-e1bd19f101ac', 'flash', 'friday', 'approve', 'approved', NULL, NULL, NULL, NULL, '2026-12-26 13:28:03.699+00', NULL);
INSERT INTO public.decisions (seq, user_id, request_id, application_id, attempt, channel_id, batch_id, action, outcome, reason, quota_group_id, quota_limit, quota_used, decided_at, cap) OVERRIDING SYSTEM VALUE VALUES (12, 'portal', 'withdrawal', 'top', '1852ae20-eca9-454e-a903-08faef44b835', 'flash', 'friday', 'withdraw', 'withdrawn', NULL, NULL, NULL, NULL, '2026-12-26 13:28:03.723+00', NULL);
INSERT INTO public.decisions (seq, user_id, request_id, application_id, attempt, channel_id, batch_id, action, outcome, reason, quota_group_id, quota_limit, quota_used, decided_at, cap) OVERRIDING SYSTEM VALUE VALUES (13, 'olivia', 'remainder', 'twin', 'a7e459fe-0b0b-49e9-a493-614e78e691f6', 'flash', 'sunday', 'reject', 'rejected', NULL, NULL, NULL, NULL, '2026-12-26 13:28:03.761+00', NULL);
INSERT INTO public.decisions (seq, user_id, request_id, application_id, attempt, channel_id, batch_id, action, outcome, reason, quota_group_id, quota_limit, quota_used, decided_at, cap) OVERRIDING SYSTEM VALUE VALUES (14, 'mei', 'single', 'mug', '8f55305b-88f4-401b-a700-faf0e8fff6cb', 'flash', 'friday', 'reject', 'rejected', NULL, NULL, NULL, NULL, '2026-12-26 13:28:04.216+00', NULL);
INSERT INTO public.decisions (seq, user_id, request_id, application_id, attempt, channel_id, batch_id, action, outcome, reason, quota_group_id, quota_limit, quota_used, decided_at, cap) OVERRIDING SYSTEM VALUE VALUES (15, 'mei', 'two', 'lamp', '0e9151c7-c83a-406d-b289-5d60b12055b0', 'flash', 'noon', 'approve', 'approved', NULL, 'home', 2, 1, '2026-12-29 18:51:54.364+00', NULL);
INSERT INTO public.decisions (seq, user_id, request_id, application_id, attempt, channel_id, batch_id, action, outcome, reason, quota_group_id, quota_limit, quota_used, decided_at, cap) OVERRIDING SYSTEM VALUE VALUES (16, 'mei', 'two', 'rug', '0e9151c7-c83a-406d-b289-5d60b12055b0', 'flash', 'noon', 'approve', 'approved', NULL, 'home', 2, 2, '2026-12-29 18:51:54.364+00', NULL);
INSERT INTO public.decisions (seq, user_id, request_id, application_id, attempt, channel_id, batch_id, action, outcome, reason, quota_group_id, quota_limit, quota_used, decided_at, cap) OVERRIDING SYSTEM VALUE VALUES (17, 'olivia', 'move', 'rug', 'a1f3f6d1-6570-4032-8d9e-0d122413c4e9', 'flash', 'evening', 'move', 'moved', NULL, 'home', 2, 1, '2026-12-29 18:51:54.454+00', NULL);
INSERT INTO public.decisions (seq, user_id, request_id, application_id, attempt, channel_id, batch_id, action, outcome, reason, quota_group_id, quota_limit, quota_used, decided_at, cap) OVERRIDING SYSTEM VALUE VALUES (18, 'olivia', 'for-group', 'stool', '61abaf8d-98d4-4dab-b808-a96257fe6820', 'flash', 'noon', 'approve', 'approved', NULL, 'home', 2, 2, '2026-12-29 18:51:54.529+00', NULL);
INSERT INTO public.decisions (seq, user_id, request_id, application_id, attempt, channel_id, batch_id, action, outcome, reason, quota_group_id, quota_limit, quota_used, decided_at, cap) OVERRIDING SYSTEM VALUE VALUES (19, 'mei', 'waitlist', 'vase', '103e758c-9344-45b1-a441-0a8b4a6d3f25', 'flash', 'noon', 'approve', 'waitlisted', NULL, 'home', 2, 2, '2026-12-29 18:51:54.571+00', NULL);
INSERT INTO public.decisions (seq, user_id, request_id, application_id, attempt, channel_id, batch_id, action, outcome, reason, quota_group_id, quota_limit, quota_used, decided_at, cap) OVERRIDING SYSTEM VALUE VALUES (20, 'mei', 'waitlist', 'clock', '103e758c-9344-45b1-a441-0a8b4a6d3f25', 'flash', 'noon', 'approve', 'waitlisted', NULL, 'home', 2, 2, '2026-12-29 18:51:54.571+00', NULL);
INSERT INTO public.decisions (seq, user_id, request_id, application_id, attempt, channel_id, batch_id, action, outcome, reason, quota_group_id, quota_limit, quota_used, decided_at, cap) OVERRIDING SYSTEM VALUE VALUES (21, 'olivia', 'reassign', 'drum', 'abb24b6c-8cd3-4904-8aec-27e2dd646f67', 'flash', 'noon', 'move', 'moved', NULL, NULL, NULL, NULL, '2026-12-29 18:51:54.588+00', NULL);
INSERT INTO public.decisions (seq, user_id, request_id, application_id, attempt, channel_id, batch_id, action, outcome, reason, quota_group_id, quota_limit, quota_used, decided_at, cap) OVERRIDING SYSTEM VALUE VALUES (22, 'olivia', 'delete', 'sample', '6963b7e2-6f2d-4a3f-954f-fdef4c8de1ec', 'flash', 'noon', 'delete', 'deleted', NULL, NULL, NULL, NULL, '2026-12-29 18:51:54.623+00', NULL);
INSERT INTO public.decisions (seq, user_id, request_id, application_id, attempt, channel_id, batch_id, action, outcome, reason, quota_group_id, quota_limit, quota_used, decided_at, cap) OVERRIDING SYSTEM VALUE VALUES (23, 'olivia', 'c781fa2c-9d09-4b6d-a19a-fd17b962b580', 'fan', 'ce6ff71a-ae38-43e9-98fb-e1fdf42d56b0', 'flash', 'noon', 'withdraw', 'withdrawn', NULL, NULL, NULL, NULL, '2026-12-29 18:51:54.748+00', NULL);
INSERT INTO public.decisions (seq, user_id, request_id, application_id, attempt, channel_id, batch_id, action, outcome, reason, quota_group_id, quota_limit, quota_used, decided_at, cap) OVERRIDING SYSTEM VALUE VALUES (24, 'olivia', 'restore', 'fan', '091c30f8-6176-4477-9382-096b1c721fb2', 'flash', 'noon', 'restore', 'restored', NULL, NULL, NULL, NULL, '2026-12-29 18:51:54.775+00', NULL);
INSERT INTO public.decisions (seq, user_id, request_id, application_id, attempt, channel_id, batch_id, action, outcome, reason, quota_group_id, quota_limit, quota_used, decided_at, cap) OVERRIDING SYSTEM VALUE VALUES (25, 'olivia', 'f3fcedd9-f357-4968-9b65-a4f05d2e2cca', 'gone', 'ca6f025a-1f12-4a70-b571-f804a0166f2f', 'flash', 'noon', 'withdraw', 'withdrawn', NULL, NULL, NULL, NULL, '2026-12-29 18:51:54.891+00', NULL);

INSERT INTO public.deleted_applications (id, revision, erased, batch_ids) VALUES ('typo', 1, false, '{friday}');
INSERT INTO public.deleted_applications (id, revision, erased, batch_ids) VALUES ('sample', 1, false, '{noon}');

INSERT INTO public.deleted_setup (kind, id, channel_id) VALUES ('batch', 'spare', 'flash');

INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (1, 'batch.created', 'flash', 'friday', NULL, NULL, '{"id" : "friday", "channelId" : "flash", "name" : "Friday", "state" : "open", "campaignId" : "winter", "startsAt" : "2999-01-04T04:00:00.000Z", "endsAt" : "2999-01-04T06:00:00.000Z", "closesAt" : "2999-01-03T10:00:00.000Z", "reviewedFields" : ["title","attributes.price"], "caps" : {"total" : 9, "perSeller" : 2, "perProduct" : 1}}', NULL, 'olivia', NULL, '2026-12-26 13:28:03.178443+00', 1, '3838b5c2-2305-4bb0-8c1f-44ab1073300f');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (2, 'batch.created', 'flash', 'sunday', NULL, NULL, '{"id" : "sunday", "channelId" : "flash", "name" : "Sunday", "state" : "open", "campaignId" : "winter", "startsAt" : "2020-01-05T04:00:00.000Z", "endsAt" : "2020-01-05T06:00:00.000Z", "closesAt" : null, "reviewedFields" : [], "caps" : {"total" : null, "perSeller" : null, "perProduct" : null}}', NULL, 'olivia', NULL, '2026-12-26 13:28:03.200139+00', 2, 'efd11347-6925-4951-a496-befcb2c94957');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (3, 'batch.created', 'flash', 'saturday', NULL, NULL, '{"id" : "saturday", "channelId" : "flash", "name" : "Saturday", "state" : "open", "campaignId" : "winter", "startsAt" : null, "endsAt" : null, "closesAt" : null, "reviewedFields" : [], "caps" : {"total" : null, "perSeller" : null, "perProduct" : null}}', NULL, 'olivia', NULL, '2026-12-26 13:28:03.206254+00', 3, '673cc9e4-5a35-4d20-9f14-184e214eb35c');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (4, 'batch.created', 'flash', 'monday', NULL, NULL, '{"id" : "monday", "channelId" : "flash", "name" : "Monday", "state" : "open", "campaignId" : null, "startsAt" : null, "endsAt" : null, "closesAt" : null, "reviewedFields" : [], "caps" : {"total" : null, "perSeller" : null, "perProduct" : null}}', NULL, 'olivia', NULL, '2026-12-26 13:28:03.216403+00', 4, 'd5a02789-d76c-449e-9753-8dbe74ab7786');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (5, 'batch.closed', 'flash', 'monday', NULL, NULL, '{"id" : "monday", "channelId" : "flash", "name" : "Monday", "state" : "closed", "campaignId" : null, "startsAt" : null, "endsAt" : null, "closesAt" : null, "reviewedFields" : [], "caps" : {"total" : null, "perSeller" : null, "perProduct" : null}}', '{"id" : "monday", "channelId" : "flash", "name" : "Monday", "state" : "open", "campaignId" : null, "startsAt" : null, "endsAt" : null, "closesAt" : null, "reviewedFields" : [], "caps" : {"total" : null, "perSeller" : null, "perProduct" : null}}', 'olivia', NULL, '2026-12-26 13:28:03.243941+00', 5, '2bbee49f-ca91-4f3b-9cdc-bd03c871ae4a');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (6, 'application.submitted', 'flash', 'friday', NULL, '007', '{"id" : "007", "batchId" : "friday", "channelId" : "flash", "title" : "不鏽鋼電熱水壺 \"1.7L\"", "sku" : "KT-170", "seller" : "O''Neil", "url" : "https://shop.example/007", "attributes" : {"stock":5,"price":9.5,"colour":"銀"}, "assignedGroupId" : "home", "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 1, "decidedRevision" : null}', NULL, 'olivia', NULL, '2026-12-26 13:28:03.277656+00', 6, '93b26d79-b1bf-4859-8c3e-aa91e2be34b9');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (7, 'application.submitted', 'flash', 'friday', NULL, 'old', '{"id" : "old", "batchId" : "friday", "channelId" : "flash", "title" : "old", "sku" : null, "seller" : "O''Neil", "url" : null, "attributes" : {}, "assignedGroupId" : null, "status" : "approved", "chargedGroupId" : "home", "decidedBy" : "mei", "decidedAt" : "2019-11-01T00:00:00.000Z", "reason" : null, "revision" : 1, "decidedRevision" : null}', NULL, 'olivia', NULL, '2026-12-26 13:28:03.277686+00', 7, '940a109c-e20d-4d1b-a9e9-61afa3f667a3');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (8, 'application.submitted', 'flash', 'friday', NULL, 'pan', '{"id" : "pan", "batchId" : "friday", "channelId" : "flash", "title" : "pan", "sku" : null, "seller" : null, "url" : null, "attributes" : {}, "assignedGroupId" : null, "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 1, "decidedRevision" : null}', NULL, 'olivia', NULL, '2026-12-26 13:28:03.277695+00', 8, '299edb31-522f-4c6d-9508-ec48258e226d');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (9, 'application.submitted', 'flash', 'friday', NULL, 'pot', '{"id" : "pot", "batchId" : "friday", "channelId" : "flash", "title" : "pot", "sku" : null, "seller" : null, "url" : null, "attributes" : {}, "assignedGroupId" : null, "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 1, "decidedRevision" : null}', NULL, 'olivia', NULL, '2026-12-26 13:28:03.277702+00', 9, 'a2d09c0b-952d-4464-a1dc-6db393ed95f9');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (10, 'application.submitted', 'flash', 'friday', NULL, 'mug', '{"id" : "mug", "batchId" : "friday", "channelId" : "flash", "title" : "mug", "sku" : null, "seller" : null, "url" : null, "attributes" : {}, "assignedGroupId" : null, "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 1, "decidedRevision" : null}', NULL, 'olivia', NULL, '2026-12-26 13:28:03.277709+00', 10, 'c35b5d0d-5364-4c69-bb8a-cda7cf3d44e7');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (11, 'application.submitted', 'flash', 'friday', NULL, 'jug', '{"id" : "jug", "batchId" : "friday", "channelId" : "flash", "title" : "jug", "sku" : null, "seller" : "O''Neil", "url" : null, "attributes" : {}, "assignedGroupId" : null, "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 1, "decidedRevision" : null}', NULL, 'olivia', NULL, '2026-12-26 13:28:03.277716+00', 11, '7c19bbd5-8164-4b50-8448-7cb2cbaa7450');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (12, 'application.submitted', 'flash', 'friday', NULL, 'typo', '{"id" : "typo", "batchId" : "friday", "channelId" : "flash", "title" : "typo", "sku" : null, "seller" : null, "url" : null, "attributes" : {}, "assignedGroupId" : null, "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 1, "decidedRevision" : null}', NULL, 'olivia', NULL, '2026-12-26 13:28:03.277723+00', 12, '3b34d70f-9d82-4eef-84f5-6b91f4cdd9da');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (13, 'application.submitted', 'flash', 'friday', NULL, 'top', '{"id" : "top", "batchId" : "friday", "channelId" : "flash", "title" : "top", "sku" : null, "seller" : null, "url" : null, "attributes" : {}, "assignedGroupId" : null, "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 1, "decidedRevision" : null}', NULL, 'olivia', NULL, '2026-12-26 13:28:03.277729+00', 13, 'f0f85a8c-d2a2-4472-89dc-e7d5bbc0b488');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (14, 'application.submitted', 'flash', 'friday', NULL, 'cup', '{"id" : "cup", "batchId" : "friday", "channelId" : "flash", "title" : "cup", "sku" : null, "seller" : null, "url" : null, "attributes" : {}, "assignedGroupId" : null, "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 1, "decidedRevision" : null}', NULL, 'olivia', NULL, '2026-12-26 13:28:03.277736+00', 14, '8e4b121d-36dc-441a-af94-29eecee8392c');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (15, 'application.submitted', 'flash', 'friday', NULL, 'kite', '{"id" : "kite", "batchId" : "friday", "channelId" : "flash", "title" : "kite", "sku" : "K-1", "seller" : "Acme", "url" : null, "attributes" : {"price":3}, "assignedGroupId" : null, "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 1, "decidedRevision" : null}', NULL, 'olivia', NULL, '2026-12-26 13:28:03.277743+00', 15, '3c367695-234d-4e06-8fb3-7ffbcfd03c8f');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (16, 'application.submitted', 'flash', 'sunday', NULL, 'yoyo', '{"id" : "yoyo", "batchId" : "sunday", "channelId" : "flash", "title" : "yoyo", "sku" : "Y-1", "seller" : "Acme", "url" : null, "attributes" : {}, "assignedGroupId" : null, "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 1, "decidedRevision" : null}', NULL, 'olivia', NULL, '2026-12-26 13:28:03.293682+00', 16, '1bad8563-1b55-4754-a054-022133204a22');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (17, 'application.submitted', 'flash', 'sunday', NULL, 'twin', '{"id" : "twin", "batchId" : "sunday", "channelId" : "flash", "title" : "twin", "sku" : "Y-1", "seller" : "Acme", "url" : null, "attributes" : {}, "assignedGroupId" : null, "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 1, "decidedRevision" : null}', NULL, 'olivia', NULL, '2026-12-26 13:28:03.293699+00', 17, 'dc192d0b-e6c5-424c-b6cd-70e1d3920bf8');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (18, 'application.submitted', 'flash', 'sunday', NULL, 'ball', '{"id" : "ball", "batchId" : "sunday", "channelId" : "flash", "title" : "ball", "sku" : null, "seller" : null, "url" : null, "attributes" : {}, "assignedGroupId" : null, "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 1, "decidedRevision" : null}', NULL, 'olivia', NULL, '2026-12-26 13:28:03.293708+00', 18, '846f7aea-e9a7-46e7-9324-7c01b6b9147b');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (19, 'application.deleted', 'flash', 'friday', NULL, 'typo', '{"id" : "typo", "batchId" : "friday", "channelId" : "flash", "title" : "typo", "sku" : null, "seller" : null, "url" : null, "attributes" : {}, "assignedGroupId" : null, "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 1, "decidedRevision" : null}', NULL, 'olivia', NULL, '2026-12-26 13:28:03.30251+00', 19, '3e38c198-d752-4ddb-9783-58e0f8a2bdce');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (20, 'application.approved', 'flash', 'friday', NULL, '007', '{"id" : "007", "batchId" : "friday", "channelId" : "flash", "title" : "不鏽鋼電熱水壺 \"1.7L\"", "sku" : "KT-170", "seller" : "O''Neil", "url" : "https://shop.example/007", "attributes" : {"stock":5,"price":9.5,"colour":"銀"}, "assignedGroupId" : "home", "status" : "approved", "chargedGroupId" : "home", "decidedBy" : "mei", "decidedAt" : "2026-12-26T13:28:03.357Z", "reason" : null, "revision" : 1, "decidedRevision" : 1}', '{"status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "decidedRevision" : null}', 'mei', NULL, '2026-12-26 13:28:03.377666+00', 20, '22e45fb7-689d-4568-900f-35a5c220c246');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (21, 'application.approved', 'flash', 'friday', NULL, 'kite', '{"id" : "kite", "batchId" : "friday", "channelId" : "flash", "title" : "kite", "sku" : "K-1", "seller" : "Acme", "url" : null, "attributes" : {"price":3}, "assignedGroupId" : null, "status" : "approved", "chargedGroupId" : "toys", "decidedBy" : "tom", "decidedAt" : "2026-12-26T13:28:03.550Z", "reason" : null, "revision" : 1, "decidedRevision" : 1}', '{"status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "decidedRevision" : null}', 'tom', NULL, '2026-12-26 13:28:03.556053+00', 21, 'b2f4b7f1-eac0-40f8-9848-2942cddb5ece');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (22, 'application.approved', 'flash', 'sunday', NULL, 'yoyo', '{"id" : "yoyo", "batchId" : "sunday", "channelId" : "flash", "title" : "yoyo", "sku" : "Y-1", "seller" : "Acme", "url" : null, "attributes" : {}, "assignedGroupId" : null, "status" : "approved", "chargedGroupId" : "toys", "decidedBy" : "tom", "decidedAt" : "2026-12-26T13:28:03.569Z", "reason" : null, "revision" : 1, "decidedRevision" : 1}', '{"status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "decidedRevision" : null}', 'tom', NULL, '2026-12-26 13:28:03.573148+00', 22, '64022ab1-e668-496f-a036-a40121c6bc8d');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (23, 'application.reopened', 'flash', 'friday', NULL, 'kite', '{"id" : "kite", "batchId" : "friday", "channelId" : "flash", "title" : "kite", "sku" : "K-1", "seller" : "Acme", "url" : null, "attributes" : {"price":4}, "assignedGroupId" : null, "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 2, "decidedRevision" : null}', '{"id" : "kite", "batchId" : "friday", "channelId" : "flash", "title" : "kite", "sku" : "K-1", "seller" : "Acme", "url" : null, "attributes" : {"price":3}, "assignedGroupId" : null, "status" : "approved", "chargedGroupId" : "toys", "decidedBy" : "tom", "decidedAt" : "2026-12-26T13:28:03.550Z", "reason" : null, "revision" : 1, "decidedRevision" : 1}', 'olivia', NULL, '2026-12-26 13:28:03.597028+00', 23, '93ddc957-a894-4e1c-a88a-5a92f0cd5546');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (24, 'application.updated', 'flash', 'friday', NULL, '007', '{"id" : "007", "batchId" : "friday", "channelId" : "flash", "title" : "不鏽鋼電熱水壺 \"1.7L\"", "sku" : "KT-170", "seller" : "O''Neil", "url" : "https://shop.example/007", "attributes" : {"stock":4,"price":9.5,"colour":"銀"}, "assignedGroupId" : "home", "status" : "approved", "chargedGroupId" : "home", "decidedBy" : "mei", "decidedAt" : "2026-12-26T13:28:03.357Z", "reason" : null, "revision" : 2, "decidedRevision" : 1}', '{"id" : "007", "batchId" : "friday", "channelId" : "flash", "title" : "不鏽鋼電熱水壺 \"1.7L\"", "sku" : "KT-170", "seller" : "O''Neil", "url" : "https://shop.example/007", "attributes" : {"stock":5,"price":9.5,"colour":"銀"}, "assignedGroupId" : "home", "status" : "approved", "chargedGroupId" : "home", "decidedBy" : "mei", "decidedAt" : "2026-12-26T13:28:03.357Z", "reason" : null, "revision" : 1, "decidedRevision" : 1}', 'olivia', NULL, '2026-12-26 13:28:03.598691+00', 24, '0180dcce-c5c2-4256-a0df-b9591b452faf');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (25, 'application.moved', 'flash', 'friday', 'sunday', 'ball', '{"id" : "ball", "batchId" : "friday", "channelId" : "flash", "title" : "ball", "sku" : null, "seller" : null, "url" : null, "attributes" : {}, "assignedGroupId" : null, "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 2, "decidedRevision" : null}', '{"id" : "ball", "batchId" : "sunday", "channelId" : "flash", "title" : "ball", "sku" : null, "seller" : null, "url" : null, "attributes" : {}, "assignedGroupId" : null, "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 1, "decidedRevision" : null}', 'olivia', NULL, '2026-12-26 13:28:03.623605+00', 25, '9754c9bb-e398-4f8c-bcc3-19a92afc87d5');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (26, 'application.approved', 'flash', 'friday', NULL, 'top', '{"id" : "top", "batchId" : "friday", "channelId" : "flash", "title" : "top", "sku" : null, "seller" : null, "url" : null, "attributes" : {}, "assignedGroupId" : null, "status" : "approved", "chargedGroupId" : "toys", "decidedBy" : "tom", "decidedAt" : "2026-12-26T13:28:03.654Z", "reason" : null, "revision" : 1, "decidedRevision" : 1}', '{"status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "decidedRevision" : null}', 'tom', NULL, '2026-12-26 13:28:03.659028+00', 26, 'b05a0466-1956-4480-b6f5-b09b7ba1ee40');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (27, 'application.revoked', 'flash', 'friday', NULL, 'top', '{"id" : "top", "batchId" : "friday", "channelId" : "flash", "title" : "top", "sku" : null, "seller" : null, "url" : null, "attributes" : {}, "assignedGroupId" : null, "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 1, "decidedRevision" : null}', '{"status" : "approved", "chargedGroupId" : "toys", "decidedBy" : "tom", "decidedAt" : "2026-12-26T13:28:03.654Z", "reason" : null, "decidedRevision" : 1}', 'tom', 'Wrong row', '2026-12-26 13:28:03.680842+00', 27, 'fbb44a5b-047a-4230-9d4b-189f78e6637f');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (28, 'application.approved', 'flash', 'friday', NULL, 'ball', '{"id" : "ball", "batchId" : "friday", "channelId" : "flash", "title" : "ball", "sku" : null, "seller" : null, "url" : null, "attributes" : {}, "assignedGroupId" : null, "status" : "approved", "chargedGroupId" : null, "decidedBy" : "morgan", "decidedAt" : "2026-12-26T13:28:03.699Z", "reason" : null, "revision" : 2, "decidedRevision" : 2}', '{"status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "decidedRevision" : null}', 'morgan', NULL, '2026-12-26 13:28:03.702552+00', 28, '9ccfd0d3-8209-4f76-8992-b0668e13c369');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (29, 'application.withdrawn', 'flash', 'friday', NULL, 'top', '{"id" : "top", "batchId" : "friday", "channelId" : "flash", "title" : "top", "sku" : null, "seller" : null, "url" : null, "attributes" : {}, "assignedGroupId" : null, "status" : "withdrawn", "chargedGroupId" : null, "decidedBy" : "portal", "decidedAt" : "2026-12-26T13:28:03.723Z", "reason" : "Sold out", "revision" : 1, "decidedRevision" : 1}', '{"status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "decidedRevision" : null}', 'portal', 'Sold out', '2026-12-26 13:28:03.726118+00', 29, 'af42fa55-e899-4d76-98e0-7feb76190145');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (30, 'batch.closed', 'flash', 'sunday', NULL, NULL, '{"id" : "sunday", "channelId" : "flash", "name" : "Sunday", "state" : "closed", "campaignId" : "winter", "startsAt" : "2020-01-05T04:00:00.000Z", "endsAt" : "2020-01-05T06:00:00.000Z", "closesAt" : "2020-01-04T10:00:00.000Z", "reviewedFields" : [], "caps" : {"total" : null, "perSeller" : null, "perProduct" : null}}', '{"id" : "sunday", "channelId" : "flash", "name" : "Sunday", "state" : "open", "campaignId" : "winter", "startsAt" : "2020-01-05T04:00:00.000Z", "endsAt" : "2020-01-05T06:00:00.000Z", "closesAt" : null, "reviewedFields" : [], "caps" : {"total" : null, "perSeller" : null, "perProduct" : null}}', 'olivia', NULL, '2026-12-26 13:28:03.735555+00', 30, 'cac3988e-a4ab-4d17-b08d-ee9ec6e75539');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (31, 'application.rejected', 'flash', 'sunday', NULL, 'twin', '{"id" : "twin", "batchId" : "sunday", "channelId" : "flash", "title" : "twin", "sku" : "Y-1", "seller" : "Acme", "url" : null, "attributes" : {}, "assignedGroupId" : null, "status" : "rejected", "chargedGroupId" : null, "decidedBy" : "olivia", "decidedAt" : "2026-12-26T13:28:03.761Z", "reason" : "名額已滿", "revision" : 1, "decidedRevision" : 1}', '{"status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "decidedRevision" : null}', 'olivia', '名額已滿', '2026-12-26 13:28:03.76405+00', 31, 'fd047181-624a-4162-95d6-9da55f0cf810');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (32, 'application.updated', 'flash', 'friday', NULL, 'pan', '{"id" : "pan", "batchId" : "friday", "channelId" : "flash", "title" : "Frying pan", "sku" : null, "seller" : null, "url" : null, "attributes" : {}, "assignedGroupId" : null, "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 2, "decidedRevision" : null}', '{"id" : "pan", "batchId" : "friday", "channelId" : "flash", "title" : "pan", "sku" : null, "seller" : null, "url" : null, "attributes" : {}, "assignedGroupId" : null, "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 1, "decidedRevision" : null}', 'olivia', NULL, '2026-12-26 13:28:04.166873+00', 32, '6e3abe7b-3c88-49eb-923c-9910d6e75405');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (33, 'application.moved', 'flash', 'saturday', 'friday', 'cup', '{"id" : "cup", "batchId" : "saturday", "channelId" : "flash", "title" : "cup", "sku" : null, "seller" : null, "url" : null, "attributes" : {}, "assignedGroupId" : null, "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 2, "decidedRevision" : null}', '{"id" : "cup", "batchId" : "friday", "channelId" : "flash", "title" : "cup", "sku" : null, "seller" : null, "url" : null, "attributes" : {}, "assignedGroupId" : null, "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 1, "decidedRevision" : null}', 'olivia', NULL, '2026-12-26 13:28:04.209824+00', 33, '1863e19c-392c-4115-8077-e436cb7bbd00');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (34, 'application.rejected', 'flash', 'friday', NULL, 'mug', '{"id" : "mug", "batchId" : "friday", "channelId" : "flash", "title" : "mug", "sku" : null, "seller" : null, "url" : null, "attributes" : {}, "assignedGroupId" : null, "status" : "rejected", "chargedGroupId" : null, "decidedBy" : "mei", "decidedAt" : "2026-12-26T13:28:04.216Z", "reason" : "庫存不足", "revision" : 1, "decidedRevision" : 1}', '{"status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "decidedRevision" : null}', 'mei', '庫存不足', '2026-12-26 13:28:04.219063+00', 34, 'd8c857cc-8edd-4e24-8a2e-54774cb22ee7');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (35, 'application.submitted', 'flash', 'friday', NULL, 'lid', '{"id" : "lid", "batchId" : "friday", "channelId" : "flash", "title" : "lid", "sku" : null, "seller" : "Acme", "url" : null, "attributes" : {}, "assignedGroupId" : null, "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 1, "decidedRevision" : null}', NULL, 'portal', NULL, '2026-12-26 13:28:04.237589+00', 35, 'fe2b777a-cf14-4258-bb0a-51718dd2bc7c');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (36, 'batch.updated', 'flash', 'monday', NULL, NULL, '{"id" : "monday", "channelId" : "flash", "name" : "Monday night", "state" : "closed", "campaignId" : null, "startsAt" : null, "endsAt" : null, "closesAt" : null, "reviewedFields" : [], "caps" : {"total" : null, "perSeller" : null, "perProduct" : null}}', '{"id" : "monday", "channelId" : "flash", "name" : "Monday", "state" : "closed", "campaignId" : null, "startsAt" : null, "endsAt" : null, "closesAt" : null, "reviewedFields" : [], "caps" : {"total" : null, "perSeller" : null, "perProduct" : null}}', 'olivia', NULL, '2026-12-26 13:28:04.243874+00', 36, '5e3c6bb1-367c-45d9-ba8b-8aaa2327955a');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (37, 'batch.updated', 'flash', 'saturday', NULL, NULL, '{"id" : "saturday", "channelId" : "flash", "name" : "Saturday", "state" : "open", "campaignId" : "winter", "startsAt" : null, "endsAt" : null, "closesAt" : null, "reviewedFields" : ["*","!attributes.stock"], "caps" : {"total" : null, "perSeller" : null, "perProduct" : null}}', '{"id" : "saturday", "channelId" : "flash", "name" : "Saturday", "state" : "open", "campaignId" : "winter", "startsAt" : null, "endsAt" : null, "closesAt" : null, "reviewedFields" : [], "caps" : {"total" : null, "perSeller" : null, "perProduct" : null}}', NULL, NULL, '2026-12-29 18:51:53.67308+00', 37, '9f111757-747a-44e7-b05a-b38b0a8b0614');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (38, 'batch.updated', 'flash', 'sunday', NULL, NULL, '{"id" : "sunday", "channelId" : "flash", "name" : "Sunday", "state" : "closed", "campaignId" : "winter", "startsAt" : "2020-01-05T04:00:00.000Z", "endsAt" : "2020-01-05T06:00:00.000Z", "closesAt" : "2020-01-04T10:00:00.000Z", "reviewedFields" : ["*","!attributes.stock"], "caps" : {"total" : null, "perSeller" : null, "perProduct" : null}}', '{"id" : "sunday", "channelId" : "flash", "name" : "Sunday", "state" : "closed", "campaignId" : "winter", "startsAt" : "2020-01-05T04:00:00.000Z", "endsAt" : "2020-01-05T06:00:00.000Z", "closesAt" : "2020-01-04T10:00:00.000Z", "reviewedFields" : [], "caps" : {"total" : null, "perSeller" : null, "perProduct" : null}}', NULL, NULL, '2026-12-29 18:51:53.673344+00', 38, '247cbd60-9bc9-4b13-bc26-bf7e34bf9c82');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (39, 'batch.updated', 'flash', 'monday', NULL, NULL, '{"id" : "monday", "channelId" : "flash", "name" : "Monday night", "state" : "closed", "campaignId" : null, "startsAt" : null, "endsAt" : null, "closesAt" : null, "reviewedFields" : ["*","!attributes.stock"], "caps" : {"total" : null, "perSeller" : null, "perProduct" : null}}', '{"id" : "monday", "channelId" : "flash", "name" : "Monday night", "state" : "closed", "campaignId" : null, "startsAt" : null, "endsAt" : null, "closesAt" : null, "reviewedFields" : [], "caps" : {"total" : null, "perSeller" : null, "perProduct" : null}}', NULL, NULL, '2026-12-29 18:51:53.673416+00', 39, 'de1ae7c3-dd74-4a16-9938-cfbd6055c5aa');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (40, 'batch.created', 'flash', 'noon', NULL, NULL, '{"id" : "noon", "channelId" : "flash", "name" : "noon", "state" : "open", "campaignId" : "spring", "startsAt" : "2999-02-01T04:00:00.000Z", "endsAt" : "2999-02-01T04:59:00.000Z", "closesAt" : null, "reviewedFields" : ["*","!attributes.stock"], "caps" : {"total" : null, "perSeller" : null, "perProduct" : null}, "archived" : false}', NULL, 'olivia', NULL, '2026-12-29 18:51:54.100421+00', 40, '51d88263-b3f1-4933-95dc-1e77f6d41e01');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (41, 'batch.created', 'flash', 'evening', NULL, NULL, '{"id" : "evening", "channelId" : "flash", "name" : "evening", "state" : "open", "campaignId" : "spring", "startsAt" : "2999-02-01T12:00:00.000Z", "endsAt" : "2999-02-01T12:59:00.000Z", "closesAt" : null, "reviewedFields" : ["*","!attributes.stock"], "caps" : {"total" : null, "perSeller" : null, "perProduct" : null}, "archived" : false}', NULL, 'olivia', NULL, '2026-12-29 18:51:54.155426+00', 41, '7b584123-8054-4218-8e6e-507275795d28');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (42, 'batch.created', 'flash', 'night', NULL, NULL, '{"id" : "night", "channelId" : "flash", "name" : "night", "state" : "open", "campaignId" : "spring", "startsAt" : "2999-02-01T14:00:00.000Z", "endsAt" : "2999-02-01T14:59:00.000Z", "closesAt" : null, "reviewedFields" : ["*","!attributes.stock"], "caps" : {"total" : null, "perSeller" : null, "perProduct" : null}, "archived" : false}', NULL, 'olivia', NULL, '2026-12-29 18:51:54.168598+00', 42, '846f2076-1a01-4514-a7f4-fb80fdd216a0');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (43, 'batch.created', 'flash', 'spare', NULL, NULL, '{"id" : "spare", "channelId" : "flash", "name" : "spare", "state" : "open", "campaignId" : "spring", "startsAt" : "2999-02-01T00:00:00.000Z", "endsAt" : "2999-02-01T00:59:00.000Z", "closesAt" : null, "reviewedFields" : ["*","!attributes.stock"], "caps" : {"total" : null, "perSeller" : null, "perProduct" : null}, "archived" : false}', NULL, 'olivia', NULL, '2026-12-29 18:51:54.176477+00', 43, '26c3567e-a294-429d-a812-e488d28047ff');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (44, 'application.submitted', 'flash', 'noon', NULL, 'lamp', '{"id" : "lamp", "batchId" : "noon", "channelId" : "flash", "title" : "The lamp", "sku" : "LAMP", "seller" : "Bolt", "url" : null, "attributes" : {"price":990,"stock":5}, "assignedGroupId" : "home", "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 1, "decidedRevision" : null, "waitlistedAt" : null, "waitlistedBy" : null}', NULL, 'olivia', NULL, '2026-12-29 18:51:54.269215+00', 44, '38d2d4f4-b6cc-4ccb-8b3b-e0857df013ad');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (45, 'application.submitted', 'flash', 'noon', NULL, 'rug', '{"id" : "rug", "batchId" : "noon", "channelId" : "flash", "title" : "The rug", "sku" : "RUG", "seller" : "ＢＯＬＴ", "url" : null, "attributes" : {"price":990,"stock":5}, "assignedGroupId" : "home", "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 1, "decidedRevision" : null, "waitlistedAt" : null, "waitlistedBy" : null}', NULL, 'olivia', NULL, '2026-12-29 18:51:54.269235+00', 45, 'ab1e26af-c626-4075-bba6-3800483864cc');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (46, 'application.submitted', 'flash', 'noon', NULL, 'vase', '{"id" : "vase", "batchId" : "noon", "channelId" : "flash", "title" : "The vase", "sku" : "VASE", "seller" : "Hearth", "url" : null, "attributes" : {"price":990,"stock":5}, "assignedGroupId" : "home", "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 1, "decidedRevision" : null, "waitlistedAt" : null, "waitlistedBy" : null}', NULL, 'olivia', NULL, '2026-12-29 18:51:54.269244+00', 46, 'd22c8727-0fc0-48de-bf38-782e796e05c7');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (47, 'application.submitted', 'flash', 'noon', NULL, 'clock', '{"id" : "clock", "batchId" : "noon", "channelId" : "flash", "title" : "The clock", "sku" : "CLOCK", "seller" : "Hearth", "url" : null, "attributes" : {"price":990,"stock":5}, "assignedGroupId" : "home", "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 1, "decidedRevision" : null, "waitlistedAt" : null, "waitlistedBy" : null}', NULL, 'olivia', NULL, '2026-12-29 18:51:54.269252+00', 47, '3bccc687-a58f-4bb2-99b1-20f06e875bcc');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (48, 'application.submitted', 'flash', 'noon', NULL, 'drum', '{"id" : "drum", "batchId" : "noon", "channelId" : "flash", "title" : "The drum", "sku" : "DRUM", "seller" : "Cogs", "url" : null, "attributes" : {"price":990,"stock":5}, "assignedGroupId" : "home", "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 1, "decidedRevision" : null, "waitlistedAt" : null, "waitlistedBy" : null}', NULL, 'olivia', NULL, '2026-12-29 18:51:54.269259+00', 48, 'cafea8c4-d45a-4a50-9d18-8f1c9649f8fd');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (49, 'application.submitted', 'flash', 'noon', NULL, 'sample', '{"id" : "sample", "batchId" : "noon", "channelId" : "flash", "title" : "The sample", "sku" : "SAMPLE", "seller" : "Cogs", "url" : null, "attributes" : {"price":990,"stock":5}, "assignedGroupId" : "home", "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 1, "decidedRevision" : null, "waitlistedAt" : null, "waitlistedBy" : null}', NULL, 'olivia', NULL, '2026-12-29 18:51:54.269445+00', 49, 'd27c16d4-a018-4cfb-8aed-38d3f6f1bb90');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (50, 'application.submitted', 'flash', 'noon', NULL, 'fan', '{"id" : "fan", "batchId" : "noon", "channelId" : "flash", "title" : "The fan", "sku" : "FAN", "seller" : "Cogs", "url" : null, "attributes" : {"price":990,"stock":5}, "assignedGroupId" : "home", "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 1, "decidedRevision" : null, "waitlistedAt" : null, "waitlistedBy" : null}', NULL, 'olivia', NULL, '2026-12-29 18:51:54.270034+00', 50, 'a2ae059c-a760-4dbd-96ec-f694bc3bcda5');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (52, 'application.submitted', 'flash', 'noon', NULL, 'stool', '{"id" : "stool", "batchId" : "noon", "channelId" : "flash", "title" : "The stool", "sku" : "STOOL", "seller" : "Whirl", "url" : null, "attributes" : {"price":990,"stock":5}, "assignedGroupId" : "home", "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 1, "decidedRevision" : null, "waitlistedAt" : null, "waitlistedBy" : null}', NULL, 'olivia', NULL, '2026-12-29 18:51:54.270053+00', 52, '29ac3588-2d5e-44a3-bb33-f30b878085c1');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (53, 'application.approved', 'flash', 'noon', NULL, 'lamp', '{"id" : "lamp", "batchId" : "noon", "channelId" : "flash", "title" : "The lamp", "sku" : "LAMP", "seller" : "Bolt", "url" : null, "attributes" : {"price":990,"stock":5}, "assignedGroupId" : "home", "status" : "approved", "chargedGroupId" : "home", "decidedBy" : "mei", "decidedAt" : "2026-12-29T18:51:54.364Z", "reason" : null, "revision" : 1, "decidedRevision" : 1, "waitlistedAt" : null, "waitlistedBy" : null}', '{"status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "decidedRevision" : null, "waitlistedAt" : null, "waitlistedBy" : null}', 'mei', NULL, '2026-12-29 18:51:54.395864+00', 53, 'df79a743-14c9-4bd1-adfd-15d7c1c37164');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (54, 'application.approved', 'flash', 'noon', NULL, 'rug', '{"id" : "rug", "batchId" : "noon", "channelId" : "flash", "title" : "The rug", "sku" : "RUG", "seller" : "ＢＯＬＴ", "url" : null, "attributes" : {"price":990,"stock":5}, "assignedGroupId" : "home", "status" : "approved", "chargedGroupId" : "home", "decidedBy" : "mei", "decidedAt" : "2026-12-29T18:51:54.364Z", "reason" : null, "revision" : 1, "decidedRevision" : 1, "waitlistedAt" : null, "waitlistedBy" : null}', '{"status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "decidedRevision" : null, "waitlistedAt" : null, "waitlistedBy" : null}', 'mei', NULL, '2026-12-29 18:51:54.395985+00', 54, '2fcaaf09-a62a-43e2-9bac-89e5832ed98c');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (55, 'application.moved', 'flash', 'evening', 'noon', 'rug', '{"id" : "rug", "batchId" : "evening", "channelId" : "flash", "title" : "The rug", "sku" : "RUG", "seller" : "ＢＯＬＴ", "url" : null, "attributes" : {"price":990,"stock":5}, "assignedGroupId" : "home", "status" : "approved", "chargedGroupId" : "home", "decidedBy" : "mei", "decidedAt" : "2026-12-29T18:51:54.364Z", "reason" : null, "revision" : 2, "decidedRevision" : 1, "waitlistedAt" : null, "waitlistedBy" : null}', '{"id" : "rug", "batchId" : "noon", "channelId" : "flash", "title" : "The rug", "sku" : "RUG", "seller" : "ＢＯＬＴ", "url" : null, "attributes" : {"price":990,"stock":5}, "assignedGroupId" : "home", "status" : "approved", "chargedGroupId" : "home", "decidedBy" : "mei", "decidedAt" : "2026-12-29T18:51:54.364Z", "reason" : null, "revision" : 1, "decidedRevision" : 1, "waitlistedAt" : null, "waitlistedBy" : null}', 'olivia', NULL, '2026-12-29 18:51:54.470327+00', 55, 'd47f4d36-2a37-4d12-95a7-aaf623a72463');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (56, 'application.approved', 'flash', 'noon', NULL, 'stool', '{"id" : "stool", "batchId" : "noon", "channelId" : "flash", "title" : "The stool", "sku" : "STOOL", "seller" : "Whirl", "url" : null, "attributes" : {"price":990,"stock":5}, "assignedGroupId" : "home", "status" : "approved", "chargedGroupId" : "home", "decidedBy" : "olivia", "decidedAt" : "2026-12-29T18:51:54.529Z", "reason" : null, "revision" : 1, "decidedRevision" : 1, "waitlistedAt" : null, "waitlistedBy" : null}', '{"status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "decidedRevision" : null, "waitlistedAt" : null, "waitlistedBy" : null}', 'olivia', NULL, '2026-12-29 18:51:54.541226+00', 56, 'f0fd6857-d251-4a8b-aba0-d228f8e414df');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (57, 'application.waitlisted', 'flash', 'noon', NULL, 'vase', '{"id" : "vase", "batchId" : "noon", "channelId" : "flash", "title" : "The vase", "sku" : "VASE", "seller" : "Hearth", "url" : null, "attributes" : {"price":990,"stock":5}, "assignedGroupId" : "home", "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 1, "decidedRevision" : null, "waitlistedAt" : "2026-12-29T18:51:54.571Z", "waitlistedBy" : "mei"}', '{"status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "decidedRevision" : null, "waitlistedAt" : null, "waitlistedBy" : null}', 'mei', NULL, '2026-12-29 18:51:54.574443+00', 57, '2cc71864-d914-4a69-a7bf-f4b1ed1e530a');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (58, 'application.waitlisted', 'flash', 'noon', NULL, 'clock', '{"id" : "clock", "batchId" : "noon", "channelId" : "flash", "title" : "The clock", "sku" : "CLOCK", "seller" : "Hearth", "url" : null, "attributes" : {"price":990,"stock":5}, "assignedGroupId" : "home", "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 1, "decidedRevision" : null, "waitlistedAt" : "2026-12-29T18:51:54.571Z", "waitlistedBy" : "mei"}', '{"status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "decidedRevision" : null, "waitlistedAt" : null, "waitlistedBy" : null}', 'mei', NULL, '2026-12-29 18:51:54.574485+00', 58, 'e7c27a63-6606-4186-bd56-b25ce4cf8775');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (59, 'application.updated', 'flash', 'noon', NULL, 'drum', '{"id" : "drum", "batchId" : "noon", "channelId" : "flash", "title" : "The drum", "sku" : "DRUM", "seller" : "Cogs", "url" : null, "attributes" : {"price":990,"stock":5}, "assignedGroupId" : "toys", "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 2, "decidedRevision" : null, "waitlistedAt" : null, "waitlistedBy" : null}', '{"id" : "drum", "batchId" : "noon", "channelId" : "flash", "title" : "The drum", "sku" : "DRUM", "seller" : "Cogs", "url" : null, "attributes" : {"price":990,"stock":5}, "assignedGroupId" : "home", "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 1, "decidedRevision" : null, "waitlistedAt" : null, "waitlistedBy" : null}', 'olivia', NULL, '2026-12-29 18:51:54.598206+00', 59, 'e23e388a-f71d-4de5-bcd7-07965104fd37');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (60, 'application.deleted', 'flash', 'noon', NULL, 'sample', '{"id" : "sample", "batchId" : "noon", "channelId" : "flash", "title" : "The sample", "sku" : "SAMPLE", "seller" : "Cogs", "url" : null, "attributes" : {"price":990,"stock":5}, "assignedGroupId" : "home", "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 1, "decidedRevision" : null, "waitlistedAt" : null, "waitlistedBy" : null}', NULL, 'olivia', NULL, '2026-12-29 18:51:54.627707+00', 60, '3720a1e6-6cf2-4689-aced-f38c46248cbe');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (61, 'application.withdrawn', 'flash', 'noon', NULL, 'fan', '{"id" : "fan", "batchId" : "noon", "channelId" : "flash", "title" : "The fan", "sku" : "FAN", "seller" : "Cogs", "url" : null, "attributes" : {"price":990,"stock":5}, "assignedGroupId" : "home", "status" : "withdrawn", "chargedGroupId" : null, "decidedBy" : "olivia", "decidedAt" : "2026-12-29T18:51:54.748Z", "reason" : "Out of stock", "revision" : 1, "decidedRevision" : 1, "waitlistedAt" : null, "waitlistedBy" : null}', '{"status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "decidedRevision" : null, "waitlistedAt" : null, "waitlistedBy" : null}', 'olivia', 'Out of stock', '2026-12-29 18:51:54.749799+00', 61, 'c808ebc2-cbd3-4474-9464-ab50d5d2cbc4');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (62, 'application.restored', 'flash', 'noon', NULL, 'fan', '{"id" : "fan", "batchId" : "noon", "channelId" : "flash", "title" : "The fan", "sku" : "FAN", "seller" : "Cogs", "url" : null, "attributes" : {"price":990,"stock":5}, "assignedGroupId" : "home", "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 1, "decidedRevision" : null, "waitlistedAt" : null, "waitlistedBy" : null}', '{"status" : "withdrawn", "chargedGroupId" : null, "decidedBy" : "olivia", "decidedAt" : "2026-12-29T18:51:54.748Z", "reason" : "Out of stock", "decidedRevision" : 1, "waitlistedAt" : null, "waitlistedBy" : null}', 'olivia', NULL, '2026-12-29 18:51:54.778261+00', 62, '9efa4583-8017-48f0-b013-a8c1ded9d454');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (63, 'application.updated', 'flash', 'noon', NULL, 'lamp', '{"id" : "lamp", "batchId" : "noon", "channelId" : "flash", "title" : "The lamp", "sku" : "LAMP", "seller" : "Bolt", "url" : null, "attributes" : {"price":990,"stock":4}, "assignedGroupId" : "home", "status" : "approved", "chargedGroupId" : "home", "decidedBy" : "mei", "decidedAt" : "2026-12-29T18:51:54.364Z", "reason" : null, "revision" : 2, "decidedRevision" : 1, "waitlistedAt" : null, "waitlistedBy" : null}', '{"id" : "lamp", "batchId" : "noon", "channelId" : "flash", "title" : "The lamp", "sku" : "LAMP", "seller" : "Bolt", "url" : null, "attributes" : {"price":990,"stock":5}, "assignedGroupId" : "home", "status" : "approved", "chargedGroupId" : "home", "decidedBy" : "mei", "decidedAt" : "2026-12-29T18:51:54.364Z", "reason" : null, "revision" : 1, "decidedRevision" : 1, "waitlistedAt" : null, "waitlistedBy" : null}', 'olivia', NULL, '2026-12-29 18:51:54.815843+00', 63, 'c89f9c73-6747-4e47-83fe-cf8657c5312f');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (51, 'application.submitted', 'flash', 'noon', NULL, 'gone', '{ "id" : "gone", "batchId" : "noon", "channelId" : "flash", "title" : "[erased]", "sku" : null, "seller" : null, "url" : null, "attributes" : {}, "assignedGroupId" : "home", "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 1, "decidedRevision" : null, "waitlistedAt" : null, "waitlistedBy" : null }', NULL, 'olivia', NULL, '2026-12-29 18:51:54.270045+00', 51, 'e5643110-a3cd-4bc6-86c8-f2e4e8ee2deb');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (64, 'application.withdrawn', 'flash', 'noon', NULL, 'gone', '{ "id" : "gone", "batchId" : "noon", "channelId" : "flash", "title" : "[erased]", "sku" : null, "seller" : null, "url" : null, "attributes" : {}, "assignedGroupId" : "home", "status" : "withdrawn", "chargedGroupId" : null, "decidedBy" : "olivia", "decidedAt" : "2026-12-29T18:51:54.891Z", "reason" : null, "revision" : 1, "decidedRevision" : 1, "waitlistedAt" : null, "waitlistedBy" : null }', '{ "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "decidedRevision" : null, "waitlistedAt" : null, "waitlistedBy" : null }', 'olivia', NULL, '2026-12-29 18:51:54.896901+00', 64, '54a856c4-1ebf-466e-9c14-c191bc5acdaf');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (65, 'application.erased', 'flash', 'noon', NULL, 'gone', '{ "id" : "gone", "batchId" : "noon", "channelId" : "flash", "title" : "[erased]", "sku" : null, "seller" : null, "url" : null, "attributes" : {}, "assignedGroupId" : "home", "status" : "withdrawn", "chargedGroupId" : null, "decidedBy" : "olivia", "decidedAt" : "2026-12-29T18:51:54.891Z", "reason" : null, "revision" : 2, "decidedRevision" : 1, "waitlistedAt" : null, "waitlistedBy" : null }', '{ "id" : "gone", "batchId" : "noon", "channelId" : "flash", "title" : "[erased]", "sku" : null, "seller" : null, "url" : null, "attributes" : {}, "assignedGroupId" : "home", "status" : "withdrawn", "chargedGroupId" : null, "decidedBy" : "olivia", "decidedAt" : "2026-12-29T18:51:54.891Z", "reason" : null, "revision" : 1, "decidedRevision" : 1, "waitlistedAt" : null, "waitlistedBy" : null }', 'olivia', NULL, '2026-12-29 18:51:54.907575+00', 65, '4a147d4e-4f0f-4480-a5dd-93f93031e0d4');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (66, 'batch.closed', 'flash', 'night', NULL, NULL, '{"id" : "night", "channelId" : "flash", "name" : "night", "state" : "closed", "campaignId" : "spring", "startsAt" : "2999-02-01T14:00:00.000Z", "endsAt" : "2999-02-01T14:59:00.000Z", "closesAt" : null, "reviewedFields" : ["*","!attributes.stock"], "caps" : {"total" : null, "perSeller" : null, "perProduct" : null}, "archived" : true}', '{"id" : "night", "channelId" : "flash", "name" : "night", "state" : "open", "campaignId" : "spring", "startsAt" : "2999-02-01T14:00:00.000Z", "endsAt" : "2999-02-01T14:59:00.000Z", "closesAt" : null, "reviewedFields" : ["*","!attributes.stock"], "caps" : {"total" : null, "perSeller" : null, "perProduct" : null}, "archived" : false}', 'olivia', NULL, '2026-12-29 18:51:54.977995+00', 66, '6a243b7e-b727-4a53-b33c-09ddfedda976');
INSERT INTO public.events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at, seq, uuid) VALUES (67, 'batch.deleted', 'flash', 'spare', NULL, NULL, '{"id" : "spare", "channelId" : "flash", "name" : "spare", "state" : "open", "campaignId" : "spring", "startsAt" : "2999-02-01T00:00:00.000Z", "endsAt" : "2999-02-01T00:59:00.000Z", "closesAt" : null, "reviewedFields" : ["*","!attributes.stock"], "caps" : {"total" : null, "perSeller" : null, "perProduct" : null}, "archived" : false}', NULL, 'olivia', NULL, '2026-12-29 18:51:54.99837+00', 67, '7fc0924f-f19a-4cee-aa8d-f4b1713f3997');

INSERT INTO public.former_sellers (key, application_id, seller, until, deleted, revision) VALUES ('cogs', 'sample', 'Cogs', '2026-12-29 18:51:54.626687+00', true, 1);

INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('old', 2, '2026-12-26 13:28:03.263313+00');
INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('pot', 4, '2026-12-26 13:28:03.263313+00');
INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('jug', 6, '2026-12-26 13:28:03.263313+00');
INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('typo', 14, '2026-12-26 13:28:03.263313+00');
INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('yoyo', 17, '2026-12-26 13:28:03.288482+00');
INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('kite', 18, '2026-12-26 13:28:03.263313+00');
INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('007', 19, '2026-12-26 13:28:03.263313+00');
INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('top', 24, '2026-12-26 13:28:03.263313+00');
INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('twin', 25, '2026-12-26 13:28:03.288482+00');
INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('pan', 26, '2026-12-26 13:28:03.263313+00');
INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('mug', 28, '2026-12-26 13:28:03.263313+00');
INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('lid', 29, '2026-12-26 13:28:04.23216+00');
INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('ball', 23, '2026-12-26 13:28:03.288482+00');
INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('cup', 27, '2026-12-26 13:28:03.263313+00');
INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('rug', 41, '2026-12-29 18:51:54.249584+00');
INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('stool', 42, '2026-12-29 18:51:54.249584+00');
INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('vase', 32, '2026-12-29 18:51:54.249584+00');
INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('clock', 33, '2026-12-29 18:51:54.249584+00');
INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('drum', 43, '2026-12-29 18:51:54.249584+00');
INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('sample', 44, '2026-12-29 18:51:54.249584+00');
INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('fan', 46, '2026-12-29 18:51:54.249584+00');
INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('lamp', 47, '2026-12-29 18:51:54.249584+00');
INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('gone', 49, '2026-12-29 18:51:54.249584+00');

INSERT INTO public.index_rebuild (only_row, run, after_id) VALUES (true, '8db62797-a7c0-4783-9dc9-6f1a95155645', '');

INSERT INTO public.installation (only_row, secret) VALUES (true, 'example');

INSERT INTO public.job_chunks (user_id, job_id, "position", application_ids, revisions, decisions) VALUES ('tom', 'finished', 0, '{kite,yoyo,twin}', '{NULL,NULL,NULL}', NULL);
INSERT INTO public.job_chunks (user_id, job_id, "position", application_ids, revisions, decisions) VALUES ('portal', 'withdrawal', 0, '{top}', '{NULL}', NULL);
INSERT INTO public.job_chunks (user_id, job_id, "position", application_ids, revisions, decisions) VALUES ('olivia', 'remainder', 0, '{twin}', NULL, NULL);
INSERT INTO public.job_chunks (user_id, job_id, "position", application_ids, revisions, decisions) VALUES ('mei', 'cancelled', 0, '{pot}', '{NULL}', NULL);
INSERT INTO public.job_chunks (user_id, job_id, "position", application_ids, revisions, decisions) VALUES ('tom', 'failed', 0, '{kite}', '{NULL}', NULL);
INSERT INTO public.job_chunks (user_id, job_id, "position", application_ids, revisions, decisions) VALUES ('mei', 'unfinished', 0, '{kite,cup,jug,pan,pot}', '{1,NULL,1,2,1}', NULL);
INSERT INTO public.job_chunks (user_id, job_id, "position", application_ids, revisions, decisions) VALUES ('olivia', 'f3fcedd9-f357-4968-9b65-a4f05d2e2cca', 0, '{gone}', NULL, NULL);

INSERT INTO public.jobs (user_id, id, seq, operator, action, reason, state, total, "position", counts, tries, error, created_at, progressed_at, due_at, stopped_chunk_counts, batch_id, submitter, even_if_closed, group_id, seller_key, waitlist) OVERRIDING SYSTEM VALUE VALUES ('tom', 'finished', 1, false, 'approve', NULL, 'done', 3, 3, '{"approved": 2, "cap_exceeded": 1}', 0, NULL, '2026-12-26 13:28:03.49221+00', '2026-12-26 13:28:03.578448+00', '2026-12-26 13:28:23.578448+00', NULL, NULL, false, false, NULL, NULL, false);
INSERT INTO public.jobs (user_id, id, seq, operator, action, reason, state, total, "position", counts, tries, error, created_at, progressed_at, due_at, stopped_chunk_counts, batch_id, submitter, even_if_closed, group_id, seller_key, waitlist) OVERRIDING SYSTEM VALUE VALUES ('portal', 'withdrawal', 2, false, 'withdraw', 'Sold out', 'done', 1, 1, '{"withdrawn": 1}', 0, NULL, '2026-12-26 13:28:03.70749+00', '2026-12-26 13:28:03.727644+00', '2026-12-26 13:28:23.727644+00', NULL, NULL, true, false, NULL, NULL, false);
INSERT INTO public.jobs (user_id, id, seq, operator, action, reason, state, total, "position", counts, tries, error, created_at, progressed_at, due_at, stopped_chunk_counts, batch_id, submitter, even_if_closed, group_id, seller_key, waitlist) OVERRIDING SYSTEM VALUE VALUES ('olivia', 'remainder', 3, true, 'reject', '名額已滿', 'done', 1, 1, '{"rejected": 1}', 0, NULL, '2026-12-26 13:28:03.739758+00', '2026-12-26 13:28:03.765646+00', '2026-12-26 13:28:23.765646+00', NULL, 'sunday', false, true, NULL, NULL, false);
INSERT INTO public.jobs (user_id, id, seq, operator, action, reason, state, total, "position", counts, tries, error, created_at, progressed_at, due_at, stopped_chunk_counts, batch_id, submitter, even_if_closed, group_id, seller_key, waitlist) OVERRIDING SYSTEM VALUE VALUES ('mei', 'cancelled', 4, false, 'reject', 'Too dear', 'cancelled', 1, 0, '{}', 0, NULL, '2026-12-26 13:28:03.769355+00', '2026-12-26 13:28:03.769355+00', '2026-12-26 13:28:23.778585+00', '{}', NULL, false, false, NULL, NULL, false);
INSERT INTO public.jobs (user_id, id, seq, operator, action, reason, state, total, "position", counts, tries, error, created_at, progressed_at, due_at, stopped_chunk_counts, batch_id, submitter, even_if_closed, group_id, seller_key, waitlist) OVERRIDING SYSTEM VALUE VALUES ('tom', 'failed', 5, false, 'approve', NULL, 'failed', 1, 0, '{}', 5, '5 workers in a row made no progress. Its quota lock could not be taken, because Redis is unavailable.', '2026-12-26 13:28:03.793177+00', '2026-12-26 13:28:03.793177+00', '2026-12-26 13:28:03.921252+00', '{}', NULL, false, false, NULL, NULL, false);
INSERT INTO public.jobs (user_id, id, seq, operator, action, reason, state, total, "position", counts, tries, error, created_at, progressed_at, due_at, stopped_chunk_counts, batch_id, submitter, even_if_closed, group_id, seller_key, waitlist) OVERRIDING SYSTEM VALUE VALUES ('mei', 'unfinished', 6, false, 'approve', NULL, 'queued', 5, 0, '{}', 0, NULL, '2026-12-26 13:28:04.198309+00', '2026-12-26 13:28:04.198309+00', '2026-12-26 13:28:24.205642+00', NULL, 'friday', false, false, NULL, NULL, false);
INSERT INTO public.jobs (user_id, id, seq, operator, action, reason, state, total, "position", counts, tries, error, created_at, progressed_at, due_at, stopped_chunk_counts, batch_id, submitter, even_if_closed, group_id, seller_key, waitlist) OVERRIDING SYSTEM VALUE VALUES ('olivia', 'f3fcedd9-f357-4968-9b65-a4f05d2e2cca', 7, true, 'erase', NULL, 'done', 1, 1, '{"withdrawn": 1}', 0, NULL, '2026-12-29 18:51:54.823546+00', '2026-12-29 18:51:54.941505+00', '2026-12-29 18:52:14.942256+00', NULL, NULL, false, false, NULL, NULL, false);

INSERT INTO public.members (user_id, channel_id, group_id) VALUES ('morgan', 'flash', 'all');
INSERT INTO public.members (user_id, channel_id, group_id) VALUES ('mei', 'flash', 'home');
INSERT INTO public.members (user_id, channel_id, group_id) VALUES ('tom', 'flash', 'toys');

INSERT INTO public.publisher (only_row, published, holder, held_until) VALUES (true, 31, '6e981bff-f821-40d7-98b6-952025ed2aab', '2026-12-26 13:28:04.161236+00');

INSERT INTO public.quotas (batch_id, group_id, quota_limit, used) VALUES ('monday', 'toys', 1, 0);
INSERT INTO public.quotas (batch_id, group_id, quota_limit, used) VALUES ('friday', 'home', 3, 2);
INSERT INTO public.quotas (batch_id, group_id, quota_limit, used) VALUES ('sunday', 'toys', 2, 1);
INSERT INTO public.quotas (batch_id, group_id, quota_limit, used) VALUES ('friday', 'toys', 2, 0);
INSERT INTO public.quotas (batch_id, group_id, quota_limit, used) VALUES ('noon', 'toys', 2, 0);
INSERT INTO public.quotas (batch_id, group_id, quota_limit, used) VALUES ('evening', 'toys', 2, 0);
INSERT INTO public.quotas (batch_id, group_id, quota_limit, used) VALUES ('evening', 'home', 2, 1);
INSERT INTO public.quotas (batch_id, group_id, quota_limit, used) VALUES ('noon', 'home', 2, 2);

INSERT INTO public.requests (user_id, id, fingerprint, answer, reason, expires_at) VALUES ('mei', 'bulk', 'NVIxhiHo5hh8MxFSH69j5FZarOFUXDZWTMwQIM0bQRE', NULL, NULL, NULL);
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason, expires_at) VALUES ('olivia', 'transfer', 'LL2kJsorXixaMA4G6bMVAlRUb3x3j3ylEBypq5rjJ2o', '{"from":{"groupId":"toys","batchId":"friday","limit":2,"used":0},"to":{"groupId":"home","batchId":"friday","limit":3,"used":2}}', NULL, NULL);
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason, expires_at) VALUES ('mei', 'capped', 'beC_-qOGC-2gxXyOtlOzi8MIWINnfh2t9uUR5G7Rs-w', NULL, NULL, NULL);
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason, expires_at) VALUES ('tom', 'finished', 'SqEv8UWxZQYiwcpOb1iLgYI5MvTx9xNa9RwCd2SnSIc', 'null', NULL, NULL);
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason, expires_at) VALUES ('tom', 'stale', 'F_8bkO70WmPEHCw6MFQMESaggzfmNXB-p13dKzr8QgA', NULL, NULL, NULL);
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason, expires_at) VALUES ('tom', 'slip', 'KO27ZduUQULnbJKqpaQT7_GSg0haCYNJP2ZlvFInJZ8', NULL, NULL, NULL);
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason, expires_at) VALUES ('tom', 'revoke', '4jk3D0VwEPP9-GbV-X0_rizuHfpJyyQt84T6gObGb_E', NULL, 'Wrong row', NULL);
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason, expires_at) VALUES ('morgan', 'uncharged', 'VNgqON_XAR_mjZf-HYlFt7tPd9rxp3_Q_DjmfF0-d6o', NULL, NULL, NULL);
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason, expires_at) VALUES ('portal', 'withdrawal', 'Yt70TsSvALLmCPeH76bvembqGjLHwvzlkzEfu3uzFVc', 'null', 'Sold out', NULL);
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason, expires_at) VALUES ('olivia', 'remainder', 'fyaFfIb2gcM_wU38gobjRAzHlB45QB8yseQNenz9KmI', 'null', '名額已滿', NULL);
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason, expires_at) VALUES ('mei', 'cancelled', 'k8vuSKECb0mD13ZeyvH2VSvJSQkTqTxE8cp5zWFt_cI', 'null', NULL, NULL);
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason, expires_at) VALUES ('tom', 'failed', 'keqUEStzAknG5zowEQlefNRRtEZ1dZEcL6B61MABKGw', 'null', NULL, NULL);
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason, expires_at) VALUES ('mei', 'unfinished', '9A-GELCYb46oXC-GSDfyysaZTl-XPEtkARjcAdOLvfE', 'null', NULL, NULL);
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason, expires_at) VALUES ('mei', 'single', '6O2anVYMZ68lMk1ErC-HO2qqEdNKljqd-lQNwY-eK9k', NULL, '庫存不足', NULL);
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason, expires_at) VALUES ('mei', 'two', 'Io9TkIeKY9s3AixzHguA0DTSkyK9jAaX9srNC1I8Mug', NULL, NULL, NULL);
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason, expires_at) VALUES ('olivia', 'move', 'adC2gCsIuhafMTkyq7ArLr_LUJshc4WtUi0eICElMTw', NULL, NULL, NULL);
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason, expires_at) VALUES ('olivia', 'for-group', 'G3nwH9C5d1TEQWkZT6Q9cjNdAHZL0AOKCkRF08kSagY', NULL, NULL, NULL);
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason, expires_at) VALUES ('mei', 'waitlist', 'ZkpPKeEBxMvxr_1u7KG4fGHpwCZdfiXM4vXDXy7QGQo', NULL, NULL, NULL);
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason, expires_at) VALUES ('olivia', 'reassign', 'VOYxXEVvmB_VPvp380DIhequemOThMgr9GPd-J8GsFc', NULL, NULL, NULL);
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason, expires_at) VALUES ('olivia', 'delete', '2J7ru1chlc2_9c_cqAyOniGVvFhA1cLu1ROK-lIgZpw', NULL, NULL, NULL);
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason, expires_at) VALUES ('olivia', 'c781fa2c-9d09-4b6d-a19a-fd17b962b580', 'MQEicVacN7g_VeDxYKBjIXZhxBXqo25qH5T6aODHn7c', NULL, 'Out of stock', NULL);
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason, expires_at) VALUES ('olivia', 'restore', 'NHdRyntltBCsex4mZVHHiDqle9-721IuXfX43OrHHHM', NULL, NULL, NULL);
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason, expires_at) VALUES ('olivia', 'f3fcedd9-f357-4968-9b65-a4f05d2e2cca', 'adcrZac3bxqj9rt7iC4Nd1bP79H31cz5v_yOYgS6bkM', 'null', NULL, NULL);
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason, expires_at) VALUES ('olivia', '32119ed8-78f8-4d7a-bbc1-144f4c50eea2', 'yxzAdyAX85u8zaYrRcIT-HRHYsvqGBatuqTF6TOTw5g', 'null', NULL, NULL);

INSERT INTO public.review_groups (id, channel_id, name, parent_id, version, archived) VALUES ('all', 'flash', 'All', NULL, 3, false);
INSERT INTO public.review_groups (id, channel_id, name, parent_id, version, archived) VALUES ('home', 'flash', 'Home', 'all', 4, false);
INSERT INTO public.review_groups (id, channel_id, name, parent_id, version, archived) VALUES ('toys', 'flash', 'Toys', 'all', 5, false);
INSERT INTO public.review_groups (id, channel_id, name, parent_id, version, archived) VALUES ('retired', 'flash', 'Retired', 'all', 16, true);

SELECT pg_catalog.setval('public.application_versions', 49, true);

SELECT pg_catalog.setval('public.applications_seq_seq', 10014, true);

SELECT pg_catalog.setval('public.changes_seq_seq', 46, true);

SELECT pg_catalog.setval('public.checklock_migrations_id_seq', 22, true);

SELECT pg_catalog.setval('public.decisions_seq_seq', 25, true);

SELECT pg_catalog.setval('public.jobs_seq_seq', 7, true);

SELECT pg_catalog.setval('public.new_events_id_seq', 67, true);

SELECT pg_catalog.setval('public.setup_versions', 17, true);

SELECT pg_catalog.setval('public.waitlist_places', 2, true);

ALTER TABLE ONLY public.abandoned_attempts
    ADD CONSTRAINT abandoned_attempts_pkey PRIMARY KEY (attempt);

ALTER TABLE ONLY public.applications
    ADD CONSTRAINT applications_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.batches
    ADD CONSTRAINT batches_channel_id_id_key UNIQUE (channel_id, id);

ALTER TABLE ONLY public.batches
    ADD CONSTRAINT batches_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.campaigns
    ADD CONSTRAINT campaigns_channel_id_id_key UNIQUE (channel_id, id);

ALTER TABLE ONLY public.campaigns
    ADD CONSTRAINT campaigns_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.cap_counters
    ADD CONSTRAINT cap_counters_pkey PRIMARY KEY (scope, scope_id, per, key);

ALTER TABLE ONLY public.changes
    ADD CONSTRAINT changes_pkey PRIMARY KEY (seq);

ALTER TABLE ONLY public.channels
    ADD CONSTRAINT channels_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.checklock_migrations
    ADD CONSTRAINT checklock_migrations_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.decisions
    ADD CONSTRAINT decisions_pkey PRIMARY KEY (seq);

ALTER TABLE ONLY public.deleted_applications
    ADD CONSTRAINT deleted_applications_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.deleted_setup
    ADD CONSTRAINT deleted_setup_pkey PRIMARY KEY (kind, id, channel_id);

ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (seq);

ALTER TABLE ONLY public.former_sellers
    ADD CONSTRAINT former_sellers_pkey PRIMARY KEY (key, application_id);

ALTER TABLE ONLY public.index_queue
    ADD CONSTRAINT index_queue_pkey PRIMARY KEY (application_id);

ALTER TABLE ONLY public.index_rebuild
    ADD CONSTRAINT index_rebuild_pkey PRIMARY KEY (only_row);

ALTER TABLE ONLY public.installation
    ADD CONSTRAINT installation_pkey PRIMARY KEY (only_row);

ALTER TABLE ONLY public.job_chunks
    ADD CONSTRAINT job_chunks_pkey PRIMARY KEY (user_id, job_id, "position");

ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (user_id, id);

ALTER TABLE ONLY public.members
    ADD CONSTRAINT members_pkey PRIMARY KEY (user_id, channel_id);

ALTER TABLE ONLY public.new_events
    ADD CONSTRAINT new_events_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.decisions
    ADD CONSTRAINT one_outcome_per_request UNIQUE (application_id, user_id, request_id);

ALTER TABLE ONLY public.publisher
    ADD CONSTRAINT publisher_pkey PRIMARY KEY (only_row);

ALTER TABLE ONLY public.quotas
    ADD CONSTRAINT quotas_pkey PRIMARY KEY (batch_id, group_id);

ALTER TABLE ONLY public.requests
    ADD CONSTRAINT requests_pkey PRIMARY KEY (user_id, id);

ALTER TABLE ONLY public.review_groups
    ADD CONSTRAINT review_groups_channel_id_id_key UNIQUE (channel_id, id);

ALTER TABLE ONLY public.review_groups
    ADD CONSTRAINT review_groups_pkey PRIMARY KEY (id);

CREATE INDEX applications_by_assignee ON public.applications USING btree (batch_id, assigned_group_id, seq) WHERE (assigned_group_id IS NOT NULL);

CREATE INDEX applications_by_batch ON public.applications USING btree (batch_id, seq);

CREATE INDEX applications_by_decider ON public.applications USING btree (batch_id, decided_by, seq) WHERE (decided_by IS NOT NULL);

CREATE INDEX applications_by_last_seller ON public.applications USING btree (public.match_key(last_seller), batch_id, seq) WHERE (last_seller IS NOT NULL);

CREATE INDEX applications_by_seller ON public.applications USING btree (public.match_key(seller), batch_id, seq) WHERE (seller IS NOT NULL);

CREATE INDEX applications_by_sku ON public.applications USING btree (batch_id, public.match_key(sku), seq) WHERE (sku IS NOT NULL);

CREATE INDEX applications_by_status ON public.applications USING btree (batch_id, status, seq) INCLUDE (charged_group_id);

CREATE INDEX batches_by_campaign ON public.batches USING btree (campaign_id);

CREATE INDEX cap_counters_by_seller ON public.cap_counters USING btree (split_part(key, '	'::text, 1));

CREATE INDEX cap_counters_without_seller ON public.cap_counters USING btree (key) WHERE ((per = 'product'::text) AND (strpos(key, '	'::text) = 0));

CREATE INDEX decisions_by_batch ON public.decisions USING btree (batch_id, seq);

CREATE INDEX decisions_by_block ON public.decisions USING btree (((seq >> 12)), decided_at);

CREATE INDEX decisions_by_outcome ON public.decisions USING btree (outcome, seq) WHERE (outcome <> 'approved'::text);

CREATE INDEX decisions_by_user ON public.decisions USING btree (user_id, seq);

CREATE INDEX decisions_of_strangers ON public.decisions USING btree (user_id, request_id) WHERE (outcome = ANY (ARRAY['not_found'::text, 'forbidden'::text]));

CREATE INDEX deletions_by_application ON public.changes USING btree (subject_id) WHERE ((kind = 'application'::text) AND ((after)::text = 'null'::text));

CREATE INDEX events_by_application ON public.events USING btree (application_id, seq) WHERE (application_id IS NOT NULL);

CREATE INDEX events_by_batch ON public.events USING btree (batch_id, seq);

CREATE INDEX events_by_from_batch ON public.events USING btree (from_batch_id, seq) WHERE (from_batch_id IS NOT NULL);

CREATE INDEX former_sellers_by_application ON public.former_sellers USING btree (application_id);

CREATE INDEX index_queue_by_age ON public.index_queue USING btree (queued_at);

CREATE INDEX jobs_by_seller ON public.jobs USING btree (seller_key) WHERE (seller_key IS NOT NULL);

CREATE INDEX jobs_by_user ON public.jobs USING btree (user_id, seq) WHERE (seq > 0);

CREATE INDEX jobs_unfinished ON public.jobs USING btree (due_at) WHERE (state = ANY (ARRAY['queued'::text, 'running'::text]));

CREATE INDEX jobs_with_reason_unspent ON public.jobs USING btree (seq) WHERE ((state <> 'done'::text) AND (reason IS NOT NULL));

CREATE INDEX members_by_group ON public.members USING btree (group_id);

CREATE INDEX members_by_lower_case ON public.members USING btree (lower(user_id));

CREATE INDEX requests_expiring ON public.requests USING btree (expires_at) WHERE (expires_at IS NOT NULL);

CREATE INDEX review_groups_by_parent ON public.review_groups USING btree (parent_id);

CREATE INDEX waiting_by_batch ON public.applications USING btree (batch_id, waitlist_place) WHERE (waitlist_place IS NOT NULL);

CREATE INDEX waiting_by_group ON public.applications USING btree (waitlisted_group_id, waitlisted_by) WHERE (waitlist_place IS NOT NULL);

CREATE INDEX waiting_in_order ON public.applications USING btree (waitlist_place) WHERE (waitlist_place IS NOT NULL);

CREATE TRIGGER announce BEFORE INSERT ON public.changes FOR EACH STATEMENT EXECUTE FUNCTION public.announce_append('changes_seq_seq', '25448');

CREATE TRIGGER announce BEFORE INSERT ON public.decisions FOR EACH STATEMENT EXECUTE FUNCTION public.announce_append('decisions_seq_seq', '25701');

CREATE TRIGGER count_deleted AFTER DELETE ON public.applications REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION public.count_for_caps('-1');

CREATE TRIGGER count_inserted AFTER INSERT ON public.applications REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION public.count_for_caps('1');

CREATE TRIGGER count_on BEFORE INSERT OR DELETE ON public.applications FOR EACH ROW EXECUTE FUNCTION public.count_on();

CREATE TRIGGER count_stopped_chunk BEFORE UPDATE OF state ON public.jobs FOR EACH ROW EXECUTE FUNCTION public.count_stopped_chunk();

CREATE TRIGGER count_updated AFTER UPDATE ON public.applications REFERENCING OLD TABLE AS was NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION public.count_for_caps();

CREATE TRIGGER index_deleted AFTER DELETE ON public.applications REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION public.queue_for_index();

CREATE TRIGGER index_inserted AFTER INSERT ON public.applications REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION public.queue_for_index();

CREATE TRIGGER index_updated AFTER UPDATE ON public.applications REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION public.queue_for_index();

CREATE TRIGGER log_batch AFTER INSERT OR UPDATE ON public.batches FOR EACH ROW EXECUTE FUNCTION public.log_batch();

CREATE TRIGGER log_deleted AFTER DELETE ON public.applications REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION public.log_presence('application.deleted');

CREATE TRIGGER log_deleted_batch AFTER DELETE ON public.batches FOR EACH ROW EXECUTE FUNCTION public.log_deleted_batch();

CREATE TRIGGER log_submitted AFTER INSERT ON public.applications REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION public.log_presence('application.submitted');

CREATE TRIGGER log_updates AFTER UPDATE ON public.applications REFERENCING OLD TABLE AS was NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION public.log_updates();

CREATE TRIGGER never_over_cap BEFORE UPDATE ON public.cap_counters FOR EACH ROW WHEN (((new.used > new.cap_limit) AND ((new.used > old.used) OR (new.cap_limit < old.cap_limit)))) EXECUTE FUNCTION public.refuse_over_cap();

CREATE TRIGGER note_if_past BEFORE INSERT OR UPDATE ON public.batches FOR EACH ROW EXECUTE FUNCTION public.note_if_past();

CREATE TRIGGER note_last_seller BEFORE UPDATE OF seller ON public.applications FOR EACH ROW WHEN ((old.seller IS DISTINCT FROM new.seller)) EXECUTE FUNCTION public.note_last_seller();

CREATE TRIGGER revise BEFORE UPDATE OF batch_id, title, sku, seller, url, attributes, assigned_group_id ON public.applications FOR EACH ROW WHEN (((old.batch_id IS DISTINCT FROM new.batch_id) OR (old.title IS DISTINCT FROM new.title) OR (old.sku IS DISTINCT FROM new.sku) OR (old.seller IS DISTINCT FROM new.seller) OR (old.url IS DISTINCT FROM new.url) OR (old.assigned_group_id IS DISTINCT FROM new.assigned_group_id) OR ((old.attributes)::text <> (new.attributes)::text))) EXECUTE FUNCTION public.revise();

CREATE TRIGGER seller_changed AFTER UPDATE OF seller ON public.applications FOR EACH ROW WHEN ((COALESCE(old.last_seller, old.seller) <> COALESCE(new.last_seller, new.seller, ''::text))) EXECUTE FUNCTION public.note_former_seller();

CREATE TRIGGER seller_deleted AFTER DELETE ON public.applications FOR EACH ROW WHEN ((COALESCE(old.last_seller, old.seller) IS NOT NULL)) EXECUTE FUNCTION public.note_former_seller();

CREATE TRIGGER stop_at_zero BEFORE UPDATE ON public.cap_counters FOR EACH ROW WHEN ((new.used < 0)) EXECUTE FUNCTION public.stop_at_zero();

CREATE TRIGGER unlist AFTER UPDATE ON public.batches FOR EACH ROW WHEN ((public.state_at(new.*, clock_timestamp()) = 'closed'::text)) EXECUTE FUNCTION public.unlist_after_set_up();

CREATE CONSTRAINT TRIGGER unlist AFTER DELETE OR UPDATE ON public.members DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION public.unlist_after_set_up();

CREATE TRIGGER unlist AFTER DELETE ON public.review_groups FOR EACH ROW EXECUTE FUNCTION public.unlist_after_set_up();

CREATE TRIGGER unlist_if_changed BEFORE UPDATE ON public.applications FOR EACH ROW WHEN ((old.waitlist_place IS NOT NULL)) EXECUTE FUNCTION public.unlist_if_changed();

CREATE TRIGGER wait_anew BEFORE UPDATE ON public.applications FOR EACH ROW WHEN (((new.status = 'pending'::text) AND (new.waitlist_place IS NULL) AND ((old.status <> 'pending'::text) OR (old.waitlist_place IS NOT NULL)))) EXECUTE FUNCTION public.wait_anew();

ALTER TABLE ONLY public.applications
    ADD CONSTRAINT applications_assigned_group_id_fkey FOREIGN KEY (assigned_group_id) REFERENCES public.review_groups(id);

ALTER TABLE ONLY public.applications
    ADD CONSTRAINT applications_channel_id_batch_id_fkey FOREIGN KEY (channel_id, batch_id) REFERENCES public.batches(channel_id, id);

ALTER TABLE ONLY public.batches
    ADD CONSTRAINT batches_channel_id_campaign_id_fkey FOREIGN KEY (channel_id, campaign_id) REFERENCES public.campaigns(channel_id, id);

ALTER TABLE ONLY public.batches
    ADD CONSTRAINT batches_channel_id_fkey FOREIGN KEY (channel_id) REFERENCES public.channels(id);

ALTER TABLE ONLY public.campaigns
    ADD CONSTRAINT campaigns_channel_id_fkey FOREIGN KEY (channel_id) REFERENCES public.channels(id);

ALTER TABLE ONLY public.job_chunks
    ADD CONSTRAINT job_chunks_user_id_job_id_fkey FOREIGN KEY (user_id, job_id) REFERENCES public.jobs(user_id, id);

ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_user_id_id_fkey FOREIGN KEY (user_id, id) REFERENCES public.requests(user_id, id);

ALTER TABLE ONLY public.members
    ADD CONSTRAINT members_channel_id_group_id_fkey FOREIGN KEY (channel_id, group_id) REFERENCES public.review_groups(channel_id, id);

ALTER TABLE ONLY public.quotas
    ADD CONSTRAINT quotas_batch_id_fkey FOREIGN KEY (batch_id) REFERENCES public.batches(id);

ALTER TABLE ONLY public.quotas
    ADD CONSTRAINT quotas_group_id_fkey FOREIGN KEY (group_id) REFERENCES public.review_groups(id);

ALTER TABLE ONLY public.review_groups
    ADD CONSTRAINT review_groups_channel_id_fkey FOREIGN KEY (channel_id) REFERENCES public.channels(id);

ALTER TABLE ONLY public.review_groups
    ADD CONSTRAINT review_groups_channel_id_parent_id_fkey FOREIGN KEY (channel_id, parent_id) REFERENCES public.review_groups(channel_id, id);
