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
  PERFORM pg_advisory_xact_lock_shared(
      (TG_ARGV[1]::bigint << 48) + coalesce(pg_sequence_last_value(TG_ARGV[0]::regclass), 0)),
    pg_advisory_xact_lock_shared(TG_ARGV[2]::bigint);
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
    'revision', a.revision, 'decidedRevision', a.decided_revision)
$$;

CREATE TABLE public.batches (
    id text NOT NULL COLLATE pg_catalog."C",
    channel_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    state text NOT NULL,
    bound_group_ids text[] DEFAULT '{}'::text[] NOT NULL,
    reviewed_fields text[] DEFAULT '{}'::text[] NOT NULL,
    campaign_id text COLLATE pg_catalog."C",
    starts_at timestamp with time zone,
    ends_at timestamp with time zone,
    closes_at timestamp with time zone,
    logged_as_past boolean DEFAULT false NOT NULL,
    cap_total integer,
    cap_per_seller integer,
    cap_per_product integer,
    CONSTRAINT batches_check CHECK ((ends_at > starts_at)),
    CONSTRAINT batches_state_check CHECK ((state = ANY (ARRAY['open'::text, 'closed'::text])))
);

CREATE FUNCTION public.batch_json(b public.batches) RETURNS json
    LANGUAGE sql STABLE
    AS $$
  SELECT json_build_object('id', b.id, 'channelId', b.channel_id, 'name', b.name,
    'state', CASE WHEN b.logged_as_past THEN 'closed' ELSE b.state END, 'campaignId', b.campaign_id,
    'startsAt', iso_time(b.starts_at), 'endsAt', iso_time(b.ends_at), 'closesAt', iso_time(b.closes_at),
    'reviewedFields', b.reviewed_fields,
    'caps', json_build_object('total', b.cap_total, 'perSeller', b.cap_per_seller, 'perProduct', b.cap_per_product))
$$;

CREATE FUNCTION public.cap_key(per text, seller text, sku text) RETURNS text
    LANGUAGE sql IMMUTABLE
    AS $$
  SELECT CASE per WHEN 'total' THEN '' WHEN 'seller' THEN nullif(seller, '')
    ELSE length(seller)::text || ':' || nullif(seller, '') || nullif(sku, '') END
$$;

CREATE FUNCTION public.changes_reviewed(fields text[], was public.applications, title text, sku text, seller text, url text, attributes json) RETURNS boolean
    LANGUAGE sql STABLE
    AS $$
  SELECT EXISTS (SELECT FROM unnest(fields) field WHERE CASE field
    WHEN 'title' THEN title <> was.title
    WHEN 'sku' THEN sku IS DISTINCT FROM was.sku
    WHEN 'seller' THEN seller IS DISTINCT FROM was.seller
    WHEN 'url' THEN url IS DISTINCT FROM was.url
    ELSE (attributes -> substr(field, 12))::jsonb IS DISTINCT FROM (was.attributes -> substr(field, 12))::jsonb END)
$$;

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
BEGIN
  IF TG_OP = 'DELETE' THEN
    INSERT INTO deleted_applications VALUES (OLD.id, OLD.revision) ON CONFLICT (id) DO UPDATE SET revision = OLD.revision;
    RETURN OLD;
  END IF;
  NEW.revision = coalesce((SELECT revision + 1 FROM deleted_applications WHERE id = NEW.id), NEW.revision);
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
  SELECT scope, scope_id, per, key, cap_limit, id, step
  FROM batch_caps c JOIN unnest(given) USING (batch_id), cap_key(per, seller, sku) key
  WHERE key IS NOT NULL AND c.batch_id = ANY(array(SELECT DISTINCT batch_id FROM unnest(given)))
$$;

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
    SELECT coalesce(json_agg(json_build_object('step', step, 'applicationIds', ids, 'cap', json_strip_nulls(json_build_object(
      'scope', scope, 'id', scope_id, 'per', per, 'limit', cap_limit, 'used', used, 'applicationId', holders[1])))
      ORDER BY scope, per), '[]')
    FROM (SELECT scope, scope_id, per, key, sum(step) AS step, array_agg(id) AS ids FROM counters_of(given) GROUP BY 1, 2, 3, 4) n,
      LATERAL (SELECT cap_limit, used, holders FROM cap_counters
        WHERE (scope, scope_id, per, key) = (n.scope, n.scope_id, n.per, n.key COLLATE "C") OFFSET 0) stored);
END $$;

CREATE FUNCTION public.lock_counters(given public.capped[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
  INSERT INTO cap_counters
  SELECT DISTINCT scope COLLATE "C", scope_id COLLATE "C", per COLLATE "C", key COLLATE "C", cap_limit
  FROM counters_of(given) ORDER BY 1, 2, 3, 4
  ON CONFLICT (scope, scope_id, per, key) DO UPDATE SET used = 0 WHERE false;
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

CREATE FUNCTION public.merge_attributes(stored json, given json) RETURNS json
    LANGUAGE sql IMMUTABLE STRICT
    AS $$
  SELECT concat('{', string_agg(to_json(key) || ':' || coalesce(g.value, s.value), ',' ORDER BY s.ordinality, g.ordinality), '}')::json
  FROM json_each(stored) WITH ORDINALITY s FULL JOIN json_each(given) WITH ORDINALITY g USING (key)
  WHERE json_typeof(coalesce(g.value, s.value)) <> 'null'
$$;

CREATE FUNCTION public.note_decided_revision() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
  NEW.decided_revision = CASE WHEN NEW.status <> 'pending' THEN NEW.revision END;
  RETURN NEW;
END $$;

CREATE FUNCTION public.note_if_past() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
  NEW.logged_as_past = coalesce(NEW.closes_at <= clock_timestamp(), false);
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
          THEN (SELECT id FROM charged_groups WHERE id = (
            SELECT group_id FROM members WHERE user_id = actor_id COLLATE "C" AND channel_id = a.channel_id)) END)
      FROM (SELECT id, batch_id, channel_id, status FROM applications WHERE id = ANY(application_ids) OFFSET 0) a
      GROUP BY batch_id, channel_id));
END $$;

CREATE FUNCTION public.refuse_late_approvals() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
  IF NEW.decided_at >= (SELECT closes_at FROM batches WHERE id = NEW.batch_id) THEN
    RAISE check_violation USING MESSAGE = format('Batch %s is closed.', NEW.batch_id);
  END IF;
  RETURN NEW;
END $$;

CREATE FUNCTION public.revise() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
  IF NEW.status IN ('approved', 'rejected') AND changes_reviewed(
    (SELECT reviewed_fields FROM batches WHERE id = NEW.batch_id), OLD, NEW.title, NEW.sku, NEW.seller, NEW.url, NEW.attributes)
  THEN
    RAISE check_violation USING MESSAGE = format('A reviewed field of %s cannot change while it is %s.', NEW.id, NEW.status);
  END IF;
  NEW.revision = OLD.revision + 1;
  RETURN NEW;
END $$;

CREATE FUNCTION public.skip_row() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN RETURN NULL; END $$;

CREATE FUNCTION public.state_at(b public.batches, at timestamp with time zone) RETURNS text
    LANGUAGE sql IMMUTABLE
    AS $$
  SELECT CASE WHEN b.closes_at <= at THEN 'closed' ELSE b.state END
$$;

CREATE TABLE public.abandoned_attempts (
    attempt uuid NOT NULL,
    abandoned_at timestamp with time zone DEFAULT now() NOT NULL
);

ALTER TABLE public.applications ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.applications_seq_seq
    START WITH 1
    INCREMENT BY 1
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
    cap_per_product integer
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
    CONSTRAINT never_over_cap CHECK (((used >= 0) AND (used <= cap_limit)))
);

CREATE VIEW public.cap_counts AS
 SELECT c.scope,
    c.scope_id,
    c.per,
    key.key,
    c.cap_limit,
    (count(*))::integer AS used,
    COALESCE(array_agg(a.id) FILTER (WHERE (c.per = 'product'::text)), '{}'::text[]) AS holders
   FROM (public.batch_caps c
     JOIN public.applications a ON (((a.batch_id = c.batch_id) AND (a.status = 'approved'::text)))),
    LATERAL public.cap_key(c.per, a.seller, a.sku) key(key)
  WHERE (key.key IS NOT NULL)
  GROUP BY c.scope, c.scope_id, c.per, key.key, c.cap_limit;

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
    CONSTRAINT channels_kind_check CHECK ((kind = ANY (ARRAY['flash_sale'::text, 'regular'::text])))
);

CREATE TABLE public.review_groups (
    id text NOT NULL COLLATE pg_catalog."C",
    channel_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    parent_id text COLLATE pg_catalog."C"
);

CREATE VIEW public.charged_groups AS
 SELECT id
   FROM public.review_groups g
  WHERE ((( SELECT channels.kind
           FROM public.channels
          WHERE (channels.id = g.channel_id)) = 'flash_sale'::text) AND (( SELECT true
           FROM public.review_groups
          WHERE (review_groups.parent_id = g.id)
         LIMIT 1) IS NULL));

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
    revision integer NOT NULL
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
    revisions integer[]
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
    format smallint DEFAULT 1 NOT NULL,
    turns integer DEFAULT 0 NOT NULL,
    even_if_closed boolean DEFAULT false NOT NULL,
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

CREATE TABLE public.members (
    user_id text NOT NULL COLLATE pg_catalog."C",
    channel_id text NOT NULL COLLATE pg_catalog."C",
    group_id text NOT NULL COLLATE pg_catalog."C"
);

CREATE TABLE public.new_events (
    id bigint NOT NULL,
    type text NOT NULL,
    channel_id text NOT NULL COLLATE pg_catalog."C",
    batch_id text NOT NULL COLLATE pg_catalog."C",
    from_batch_id text COLLATE pg_catalog."C",
    application_id text COLLATE pg_catalog."C",
    after json NOT NULL,
    before json,
    user_id text DEFAULT NULLIF(current_setting('checklock.user_id'::text, true), ''::text),
    reason text DEFAULT NULLIF(current_setting('checklock.reason'::text, true), ''::text),
    at timestamp with time zone DEFAULT clock_timestamp() NOT NULL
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

CREATE TABLE public.quotas (
    batch_id text NOT NULL COLLATE pg_catalog."C",
    group_id text NOT NULL COLLATE pg_catalog."C",
    quota_limit integer NOT NULL,
    used integer DEFAULT 0 NOT NULL,
    CONSTRAINT never_over_quota CHECK (((used >= 0) AND (used <= quota_limit)))
);

CREATE TABLE public.requests (
    user_id text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    fingerprint text NOT NULL,
    answer json,
    reason text
);

ALTER TABLE ONLY public.checklock_migrations ALTER COLUMN id SET DEFAULT nextval('public.checklock_migrations_id_seq'::regclass);

INSERT INTO public.abandoned_attempts (attempt, abandoned_at) VALUES ('97b1026f-d683-4d03-be84-977c6ca92f29', '2026-12-26 13:28:03.873211+00');
INSERT INTO public.abandoned_attempts (attempt, abandoned_at) VALUES ('f02c5c3b-2334-4dae-abbc-b64b87fc707e', '2026-12-26 13:28:03.887231+00');
INSERT INTO public.abandoned_attempts (attempt, abandoned_at) VALUES ('a044659e-9888-4765-abfe-e0385df23e7d', '2026-12-26 13:28:03.897978+00');
INSERT INTO public.abandoned_attempts (attempt, abandoned_at) VALUES ('60a33147-1e5d-4a81-8a65-2260c56e0bf3', '2026-12-26 13:28:03.907077+00');
INSERT INTO public.abandoned_attempts (attempt, abandoned_at) VALUES ('a6e68ebb-9b79-4216-b35b-a2b93e4dd51d', '2026-12-26 13:28:03.916937+00');
INSERT INTO public.abandoned_attempts (attempt, abandoned_at) VALUES ('3df09eb0-d5f6-43be-b1e4-0598ef74a8e7', '2026-12-26 13:28:04.036542+00');

INSERT INTO public.applications (id, seq, version, channel_id, batch_id, title, sku, seller, url, attributes, assigned_group_id, status, charged_group_id, decided_group_id, decided_by, decided_at, reason, revision, decided_revision) OVERRIDING SYSTEM VALUE VALUES ('old', 2, 2, 'flash', 'friday', 'old', NULL, 'O''Neil', NULL, '{}', NULL, 'approved', 'home', 'home', 'mei', '2019-11-01 00:00:00+00', NULL, 1, NULL);
INSERT INTO public.applications (id, seq, version, channel_id, batch_id, title, sku, seller, url, attributes, assigned_group_id, status, charged_group_id, decided_group_id, decided_by, decided_at, reason, revision, decided_revision) OVERRIDING SYSTEM VALUE VALUES ('pot', 4, 4, 'flash', 'friday', 'pot', NULL, NULL, NULL, '{}', NULL, 'pending', NULL, NULL, NULL, NULL, NULL, 1, NULL);
INSERT INTO public.applications (id, seq, version, channel_id, batch_id, title, sku, seller, url, attributes, assigned_group_id, status, charged_group_id, decided_group_id, decided_by, decided_at, reason, revision, decided_revision) OVERRIDING SYSTEM VALUE VALUES ('jug', 6, 6, 'flash', 'friday', 'jug', NULL, 'O''Neil', NULL, '{}', NULL, 'pending', NULL, NULL, NULL, NULL, NULL, 1, NULL);
INSERT INTO public.applications (id, seq, version, channel_id, batch_id, title, sku, seller, url, attributes, assigned_group_id, status, charged_group_id, decided_group_id, decided_by, decided_at, reason, revision, decided_revision) OVERRIDING SYSTEM VALUE VALUES ('yoyo', 11, 17, 'flash', 'sunday', 'yoyo', 'Y-1', 'Acme', NULL, '{}', NULL, 'approved', 'toys', 'toys', 'tom', '2026-12-26 13:28:03.569+00', NULL, 1, 1);
INSERT INTO public.applications (id, seq, version, channel_id, batch_id, title, sku, seller, url, attributes, assigned_group_id, status, charged_group_id, decided_group_id, decided_by, decided_at, reason, revision, decided_revision) OVERRIDING SYSTEM VALUE VALUES ('kite', 10, 18, 'flash', 'friday', 'kite', 'K-1', 'Acme', NULL, '{"price":4}', NULL, 'pending', NULL, NULL, NULL, NULL, NULL, 2, NULL);
INSERT INTO public.applications (id, seq, version, channel_id, batch_id, title, sku, seller, url, attributes, assigned_group_id, status, charged_group_id, decided_group_id, decided_by, decided_at, reason, revision, decided_revision) OVERRIDING SYSTEM VALUE VALUES ('007', 1, 19, 'flash', 'friday', '不鏽鋼電熱水壺 "1.7L"', 'KT-170', 'O''Neil', 'https://shop.example/007', '{"stock":4,"price":9.5,"colour":"銀"}', 'home', 'approved', 'home', 'home', 'mei', '2026-12-26 13:28:03.357+00', NULL, 2, 1);
INSERT INTO public.applications (id, seq, version, channel_id, batch_id, title, sku, seller, url, attributes, assigned_group_id, status, charged_group_id, decided_group_id, decided_by, decided_at, reason, revision, decided_revision) OVERRIDING SYSTEM VALUE VALUES ('ball', 13, 23, 'flash', 'friday', 'ball', NULL, NULL, NULL, '{}', NULL, 'approved', NULL, 'all', 'morgan', '2026-12-26 13:28:03.699+00', NULL, 2, 2);
INSERT INTO public.applications (id, seq, version, channel_id, batch_id, title, sku, seller, url, attributes, assigned_group_id, status, charged_group_id, decided_group_id, decided_by, decided_at, reason, revision, decided_revision) OVERRIDING SYSTEM VALUE VALUES ('top', 8, 24, 'flash', 'friday', 'top', NULL, NULL, NULL, '{}', NULL, 'withdrawn', NULL, NULL, 'portal', '2026-12-26 13:28:03.723+00', 'Sold out', 1, 1);
INSERT INTO public.applications (id, seq, version, channel_id, batch_id, title, sku, seller, url, attributes, assigned_group_id, status, charged_group_id, decided_group_id, decided_by, decided_at, reason, revision, decided_revision) OVERRIDING SYSTEM VALUE VALUES ('twin', 12, 25, 'flash', 'sunday', 'twin', 'Y-1', 'Acme', NULL, '{}', NULL, 'rejected', NULL, NULL, 'olivia', '2026-12-26 13:28:03.761+00', '名額已滿', 1, 1);
INSERT INTO public.applications (id, seq, version, channel_id, batch_id, title, sku, seller, url, attributes, assigned_group_id, status, charged_group_id, decided_group_id, decided_by, decided_at, reason, revision, decided_revision) OVERRIDING SYSTEM VALUE VALUES ('pan', 3, 26, 'flash', 'friday', 'Frying pan', NULL, NULL, NULL, '{}', NULL, 'pending', NULL, NULL, NULL, NULL, NULL, 2, NULL);
INSERT INTO public.applications (id, seq, version, channel_id, batch_id, title, sku, seller, url, attributes, assigned_group_id, status, charged_group_id, decided_group_id, decided_by, decided_at, reason, revision, decided_revision) OVERRIDING SYSTEM VALUE VALUES ('cup', 9, 27, 'flash', 'saturday', 'cup', NULL, NULL, NULL, '{}', NULL, 'pending', NULL, NULL, NULL, NULL, NULL, 2, NULL);
INSERT INTO public.applications (id, seq, version, channel_id, batch_id, title, sku, seller, url, attributes, assigned_group_id, status, charged_group_id, decided_group_id, decided_by, decided_at, reason, revision, decided_revision) OVERRIDING SYSTEM VALUE VALUES ('mug', 5, 28, 'flash', 'friday', 'mug', NULL, NULL, NULL, '{}', NULL, 'rejected', NULL, 'home', 'mei', '2026-12-26 13:28:04.216+00', '庫存不足', 1, 1);
INSERT INTO public.applications (id, seq, version, channel_id, batch_id, title, sku, seller, url, attributes, assigned_group_id, status, charged_group_id, decided_group_id, decided_by, decided_at, reason, revision, decided_revision) OVERRIDING SYSTEM VALUE VALUES ('lid', 14, 29, 'flash', 'friday', 'lid', NULL, 'Acme', NULL, '{}', NULL, 'pending', NULL, NULL, NULL, NULL, NULL, 1, NULL);

INSERT INTO public.batches (id, channel_id, name, state, bound_group_ids, reviewed_fields, campaign_id, starts_at, ends_at, closes_at, logged_as_past, cap_total, cap_per_seller, cap_per_product) VALUES ('friday', 'flash', 'Friday', 'open', '{}', '{title,attributes.price}', 'winter', '2999-01-04 04:00:00+00', '2999-01-04 06:00:00+00', '2999-01-03 10:00:00+00', false, 9, 2, 1);
INSERT INTO public.batches (id, channel_id, name, state, bound_group_ids, reviewed_fields, campaign_id, starts_at, ends_at, closes_at, logged_as_past, cap_total, cap_per_seller, cap_per_product) VALUES ('saturday', 'flash', 'Saturday', 'open', '{}', '{}', 'winter', NULL, NULL, NULL, false, NULL, NULL, NULL);
INSERT INTO public.batches (id, channel_id, name, state, bound_group_ids, reviewed_fields, campaign_id, starts_at, ends_at, closes_at, logged_as_past, cap_total, cap_per_seller, cap_per_product) VALUES ('sunday', 'flash', 'Sunday', 'open', '{}', '{}', 'winter', '2020-01-05 04:00:00+00', '2020-01-05 06:00:00+00', '2020-01-04 10:00:00+00', true, NULL, NULL, NULL);
INSERT INTO public.batches (id, channel_id, name, state, bound_group_ids, reviewed_fields, campaign_id, starts_at, ends_at, closes_at, logged_as_past, cap_total, cap_per_seller, cap_per_product) VALUES ('monday', 'flash', 'Monday night', 'closed', '{}', '{}', NULL, NULL, NULL, NULL, false, NULL, NULL, NULL);

INSERT INTO public.campaigns (id, channel_id, name, time_zone, cap_per_seller, cap_per_product) VALUES ('winter', 'flash', '冬季特賣', 'Asia/Taipei', 3, 1);

INSERT INTO public.cap_counters (scope, scope_id, per, key, cap_limit, used, holders) VALUES ('batch', 'friday', 'product', '6:O''NeilKT-170', 1, 1, '{007}');
INSERT INTO public.cap_counters (scope, scope_id, per, key, cap_limit, used, holders) VALUES ('batch', 'friday', 'seller', 'O''Neil', 2, 2, '{}');
INSERT INTO public.cap_counters (scope, scope_id, per, key, cap_limit, used, holders) VALUES ('campaign', 'winter', 'product', '6:O''NeilKT-170', 1, 1, '{007}');
INSERT INTO public.cap_counters (scope, scope_id, per, key, cap_limit, used, holders) VALUES ('campaign', 'winter', 'seller', 'O''Neil', 3, 2, '{}');
INSERT INTO public.cap_counters (scope, scope_id, per, key, cap_limit, used, holders) VALUES ('campaign', 'winter', 'product', '4:AcmeY-1', 1, 1, '{yoyo}');
INSERT INTO public.cap_counters (scope, scope_id, per, key, cap_limit, used, holders) VALUES ('batch', 'friday', 'product', '4:AcmeK-1', 1, 0, '{}');
INSERT INTO public.cap_counters (scope, scope_id, per, key, cap_limit, used, holders) VALUES ('batch', 'friday', 'seller', 'Acme', 2, 0, '{}');
INSERT INTO public.cap_counters (scope, scope_id, per, key, cap_limit, used, holders) VALUES ('campaign', 'winter', 'product', '4:AcmeK-1', 1, 0, '{}');
INSERT INTO public.cap_counters (scope, scope_id, per, key, cap_limit, used, holders) VALUES ('campaign', 'winter', 'seller', 'Acme', 3, 1, '{}');
INSERT INTO public.cap_counters (scope, scope_id, per, key, cap_limit, used, holders) VALUES ('batch', 'friday', 'total', '', 9, 3, '{}');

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

INSERT INTO public.channels (id, name, kind) VALUES ('flash', '限時特賣', 'flash_sale');
INSERT INTO public.channels (id, name, kind) VALUES ('shop', 'Shop', 'regular');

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

INSERT INTO public.deleted_applications (id, revision) VALUES ('typo', 1);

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

INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('old', 2, '2026-12-26 13:28:03.263313+00');
INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('pot', 4, '2026-12-26 13:28:03.263313+00');
INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('jug', 6, '2026-12-26 13:28:03.263313+00');
INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('typo', 14, '2026-12-26 13:28:03.263313+00');
INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('yoyo', 17, '2026-12-26 13:28:03.288482+00');
INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('kite', 18, '2026-12-26 13:28:03.263313+00');
INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('007', 19, '2026-12-26 13:28:03.263313+00');
INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('ball', 23, '2026-12-26 13:28:03.288482+00');
INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('top', 24, '2026-12-26 13:28:03.263313+00');
INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('twin', 25, '2026-12-26 13:28:03.288482+00');
INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('pan', 26, '2026-12-26 13:28:03.263313+00');
INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('cup', 27, '2026-12-26 13:28:03.263313+00');
INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('mug', 28, '2026-12-26 13:28:03.263313+00');
INSERT INTO public.index_queue (application_id, version, queued_at) VALUES ('lid', 29, '2026-12-26 13:28:04.23216+00');

INSERT INTO public.index_rebuild (only_row, run, after_id) VALUES (true, '8db62797-a7c0-4783-9dc9-6f1a95155645', '');

INSERT INTO public.installation (only_row, secret) VALUES (true, 'example');

INSERT INTO public.job_chunks (user_id, job_id, "position", application_ids, revisions) VALUES ('tom', 'finished', 0, '{kite,yoyo,twin}', '{NULL,NULL,NULL}');
INSERT INTO public.job_chunks (user_id, job_id, "position", application_ids, revisions) VALUES ('portal', 'withdrawal', 0, '{top}', '{NULL}');
INSERT INTO public.job_chunks (user_id, job_id, "position", application_ids, revisions) VALUES ('olivia', 'remainder', 0, '{twin}', NULL);
INSERT INTO public.job_chunks (user_id, job_id, "position", application_ids, revisions) VALUES ('mei', 'cancelled', 0, '{pot}', '{NULL}');
INSERT INTO public.job_chunks (user_id, job_id, "position", application_ids, revisions) VALUES ('tom', 'failed', 0, '{kite}', '{NULL}');
INSERT INTO public.job_chunks (user_id, job_id, "position", application_ids, revisions) VALUES ('mei', 'unfinished', 0, '{kite,cup,jug,pan,pot}', '{1,NULL,1,2,1}');

INSERT INTO public.jobs (user_id, id, seq, operator, action, reason, state, total, "position", counts, tries, error, created_at, progressed_at, due_at, stopped_chunk_counts, batch_id, submitter, format, turns, even_if_closed) OVERRIDING SYSTEM VALUE VALUES ('tom', 'finished', 1, false, 'approve', NULL, 'done', 3, 3, '{"approved": 2, "cap_exceeded": 1}', 0, NULL, '2026-12-26 13:28:03.49221+00', '2026-12-26 13:28:03.578448+00', '2026-12-26 13:28:23.578448+00', NULL, NULL, false, 1, 2, false);
INSERT INTO public.jobs (user_id, id, seq, operator, action, reason, state, total, "position", counts, tries, error, created_at, progressed_at, due_at, stopped_chunk_counts, batch_id, submitter, format, turns, even_if_closed) OVERRIDING SYSTEM VALUE VALUES ('portal', 'withdrawal', 2, false, 'withdraw', 'Sold out', 'done', 1, 1, '{"withdrawn": 1}', 0, NULL, '2026-12-26 13:28:03.70749+00', '2026-12-26 13:28:03.727644+00', '2026-12-26 13:28:23.727644+00', NULL, NULL, true, 2, 2, false);
INSERT INTO public.jobs (user_id, id, seq, operator, action, reason, state, total, "position", counts, tries, error, created_at, progressed_at, due_at, stopped_chunk_counts, batch_id, submitter, format, turns, even_if_closed) OVERRIDING SYSTEM VALUE VALUES ('olivia', 'remainder', 3, true, 'reject', '名額已滿', 'done', 1, 1, '{"rejected": 1}', 0, NULL, '2026-12-26 13:28:03.739758+00', '2026-12-26 13:28:03.765646+00', '2026-12-26 13:28:23.765646+00', NULL, 'sunday', false, 2, 2, true);
INSERT INTO public.jobs (user_id, id, seq, operator, action, reason, state, total, "position", counts, tries, error, created_at, progressed_at, due_at, stopped_chunk_counts, batch_id, submitter, format, turns, even_if_closed) OVERRIDING SYSTEM VALUE VALUES ('mei', 'cancelled', 4, false, 'reject', 'Too dear', 'cancelled', 1, 0, '{}', 0, NULL, '2026-12-26 13:28:03.769355+00', '2026-12-26 13:28:03.769355+00', '2026-12-26 13:28:23.778585+00', '{}', NULL, false, 1, 0, false);
INSERT INTO public.jobs (user_id, id, seq, operator, action, reason, state, total, "position", counts, tries, error, created_at, progressed_at, due_at, stopped_chunk_counts, batch_id, submitter, format, turns, even_if_closed) OVERRIDING SYSTEM VALUE VALUES ('tom', 'failed', 5, false, 'approve', NULL, 'failed', 1, 0, '{}', 5, '5 workers in a row made no progress. Its quota lock could not be taken, because Redis is unavailable.', '2026-12-26 13:28:03.793177+00', '2026-12-26 13:28:03.793177+00', '2026-12-26 13:28:03.921252+00', '{}', NULL, false, 1, 10, false);
INSERT INTO public.jobs (user_id, id, seq, operator, action, reason, state, total, "position", counts, tries, error, created_at, progressed_at, due_at, stopped_chunk_counts, batch_id, submitter, format, turns, even_if_closed) OVERRIDING SYSTEM VALUE VALUES ('mei', 'unfinished', 6, false, 'approve', NULL, 'queued', 5, 0, '{}', 0, NULL, '2026-12-26 13:28:04.198309+00', '2026-12-26 13:28:04.198309+00', '2026-12-26 13:28:24.205642+00', NULL, 'friday', false, 2, 0, false);

INSERT INTO public.members (user_id, channel_id, group_id) VALUES ('morgan', 'flash', 'all');
INSERT INTO public.members (user_id, channel_id, group_id) VALUES ('mei', 'flash', 'home');
INSERT INTO public.members (user_id, channel_id, group_id) VALUES ('tom', 'flash', 'toys');

INSERT INTO public.new_events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at) OVERRIDING SYSTEM VALUE VALUES (33, 'application.moved', 'flash', 'saturday', 'friday', 'cup', '{"id" : "cup", "batchId" : "saturday", "channelId" : "flash", "title" : "cup", "sku" : null, "seller" : null, "url" : null, "attributes" : {}, "assignedGroupId" : null, "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 2, "decidedRevision" : null}', '{"id" : "cup", "batchId" : "friday", "channelId" : "flash", "title" : "cup", "sku" : null, "seller" : null, "url" : null, "attributes" : {}, "assignedGroupId" : null, "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 1, "decidedRevision" : null}', 'olivia', NULL, '2026-12-26 13:28:04.209824+00');
INSERT INTO public.new_events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at) OVERRIDING SYSTEM VALUE VALUES (34, 'application.rejected', 'flash', 'friday', NULL, 'mug', '{"id" : "mug", "batchId" : "friday", "channelId" : "flash", "title" : "mug", "sku" : null, "seller" : null, "url" : null, "attributes" : {}, "assignedGroupId" : null, "status" : "rejected", "chargedGroupId" : null, "decidedBy" : "mei", "decidedAt" : "2026-12-26T13:28:04.216Z", "reason" : "庫存不足", "revision" : 1, "decidedRevision" : 1}', '{"status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "decidedRevision" : null}', 'mei', '庫存不足', '2026-12-26 13:28:04.219063+00');
INSERT INTO public.new_events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at) OVERRIDING SYSTEM VALUE VALUES (35, 'application.submitted', 'flash', 'friday', NULL, 'lid', '{"id" : "lid", "batchId" : "friday", "channelId" : "flash", "title" : "lid", "sku" : null, "seller" : "Acme", "url" : null, "attributes" : {}, "assignedGroupId" : null, "status" : "pending", "chargedGroupId" : null, "decidedBy" : null, "decidedAt" : null, "reason" : null, "revision" : 1, "decidedRevision" : null}', NULL, 'portal', NULL, '2026-12-26 13:28:04.237589+00');
INSERT INTO public.new_events (id, type, channel_id, batch_id, from_batch_id, application_id, after, before, user_id, reason, at) OVERRIDING SYSTEM VALUE VALUES (36, 'batch.updated', 'flash', 'monday', NULL, NULL, '{"id" : "monday", "channelId" : "flash", "name" : "Monday night", "state" : "closed", "campaignId" : null, "startsAt" : null, "endsAt" : null, "closesAt" : null, "reviewedFields" : [], "caps" : {"total" : null, "perSeller" : null, "perProduct" : null}}', '{"id" : "monday", "channelId" : "flash", "name" : "Monday", "state" : "closed", "campaignId" : null, "startsAt" : null, "endsAt" : null, "closesAt" : null, "reviewedFields" : [], "caps" : {"total" : null, "perSeller" : null, "perProduct" : null}}', 'olivia', NULL, '2026-12-26 13:28:04.243874+00');

INSERT INTO public.publisher (only_row, published, holder, held_until) VALUES (true, 31, '6e981bff-f821-40d7-98b6-952025ed2aab', '2026-12-26 13:28:04.161236+00');

INSERT INTO public.quotas (batch_id, group_id, quota_limit, used) VALUES ('monday', 'toys', 1, 0);
INSERT INTO public.quotas (batch_id, group_id, quota_limit, used) VALUES ('friday', 'home', 3, 2);
INSERT INTO public.quotas (batch_id, group_id, quota_limit, used) VALUES ('sunday', 'toys', 2, 1);
INSERT INTO public.quotas (batch_id, group_id, quota_limit, used) VALUES ('friday', 'toys', 2, 0);

INSERT INTO public.requests (user_id, id, fingerprint, answer, reason) VALUES ('mei', 'bulk', 'NVIxhiHo5hh8MxFSH69j5FZarOFUXDZWTMwQIM0bQRE', NULL, NULL);
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason) VALUES ('olivia', 'transfer', 'LL2kJsorXixaMA4G6bMVAlRUb3x3j3ylEBypq5rjJ2o', '{"from":{"groupId":"toys","batchId":"friday","limit":2,"used":0},"to":{"groupId":"home","batchId":"friday","limit":3,"used":2}}', NULL);
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason) VALUES ('mei', 'capped', 'beC_-qOGC-2gxXyOtlOzi8MIWINnfh2t9uUR5G7Rs-w', NULL, NULL);
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason) VALUES ('tom', 'finished', 'SqEv8UWxZQYiwcpOb1iLgYI5MvTx9xNa9RwCd2SnSIc', 'null', NULL);
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason) VALUES ('tom', 'stale', 'F_8bkO70WmPEHCw6MFQMESaggzfmNXB-p13dKzr8QgA', NULL, NULL);
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason) VALUES ('tom', 'slip', 'KO27ZduUQULnbJKqpaQT7_GSg0haCYNJP2ZlvFInJZ8', NULL, NULL);
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason) VALUES ('tom', 'revoke', '4jk3D0VwEPP9-GbV-X0_rizuHfpJyyQt84T6gObGb_E', NULL, 'Wrong row');
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason) VALUES ('morgan', 'uncharged', 'VNgqON_XAR_mjZf-HYlFt7tPd9rxp3_Q_DjmfF0-d6o', NULL, NULL);
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason) VALUES ('portal', 'withdrawal', 'Yt70TsSvALLmCPeH76bvembqGjLHwvzlkzEfu3uzFVc', 'null', 'Sold out');
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason) VALUES ('olivia', 'remainder', 'fyaFfIb2gcM_wU38gobjRAzHlB45QB8yseQNenz9KmI', 'null', '名額已滿');
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason) VALUES ('mei', 'cancelled', 'k8vuSKECb0mD13ZeyvH2VSvJSQkTqTxE8cp5zWFt_cI', 'null', NULL);
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason) VALUES ('tom', 'failed', 'keqUEStzAknG5zowEQlefNRRtEZ1dZEcL6B61MABKGw', 'null', NULL);
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason) VALUES ('mei', 'unfinished', '9A-GELCYb46oXC-GSDfyysaZTl-XPEtkARjcAdOLvfE', 'null', NULL);
INSERT INTO public.requests (user_id, id, fingerprint, answer, reason) VALUES ('mei', 'single', '6O2anVYMZ68lMk1ErC-HO2qqEdNKljqd-lQNwY-eK9k', NULL, '庫存不足');

INSERT INTO public.review_groups (id, channel_id, name, parent_id) VALUES ('all', 'flash', 'All', NULL);
INSERT INTO public.review_groups (id, channel_id, name, parent_id) VALUES ('home', 'flash', 'Home', 'all');
INSERT INTO public.review_groups (id, channel_id, name, parent_id) VALUES ('toys', 'flash', 'Toys', 'all');

SELECT pg_catalog.setval('public.application_versions', 29, true);

SELECT pg_catalog.setval('public.applications_seq_seq', 14, true);

SELECT pg_catalog.setval('public.changes_seq_seq', 27, true);

SELECT pg_catalog.setval('public.checklock_migrations_id_seq', 12, true);

SELECT pg_catalog.setval('public.decisions_seq_seq', 14, true);

SELECT pg_catalog.setval('public.jobs_seq_seq', 6, true);

SELECT pg_catalog.setval('public.new_events_id_seq', 36, true);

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

ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (seq);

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

CREATE INDEX applications_by_seller ON public.applications USING btree (batch_id, seller, seq) WHERE (seller IS NOT NULL);

CREATE INDEX applications_by_sku ON public.applications USING btree (batch_id, sku, seq) WHERE (sku IS NOT NULL);

CREATE INDEX applications_by_status ON public.applications USING btree (batch_id, status, seq) INCLUDE (charged_group_id);

CREATE INDEX batches_by_campaign ON public.batches USING btree (campaign_id);

CREATE INDEX decisions_by_batch ON public.decisions USING btree (batch_id, seq);

CREATE INDEX decisions_by_block ON public.decisions USING btree (((seq >> 12)), decided_at);

CREATE INDEX decisions_by_outcome ON public.decisions USING btree (outcome, seq) WHERE (outcome <> 'approved'::text);

CREATE INDEX decisions_by_user ON public.decisions USING btree (user_id, seq);

CREATE INDEX events_by_application ON public.events USING btree (application_id, seq) WHERE (application_id IS NOT NULL);

CREATE INDEX events_by_batch ON public.events USING btree (batch_id, seq);

CREATE INDEX events_by_from_batch ON public.events USING btree (from_batch_id, seq) WHERE (from_batch_id IS NOT NULL);

CREATE INDEX index_queue_by_age ON public.index_queue USING btree (queued_at);

CREATE INDEX jobs_by_user ON public.jobs USING btree (user_id, seq);

CREATE INDEX jobs_unfinished ON public.jobs USING btree (due_at) WHERE (state = ANY (ARRAY['queued'::text, 'running'::text]));

CREATE INDEX members_by_group ON public.members USING btree (group_id);

CREATE INDEX members_by_lower_case ON public.members USING btree (lower(user_id));

CREATE INDEX review_groups_by_parent ON public.review_groups USING btree (parent_id);

CREATE TRIGGER a_worker_knows_the_format BEFORE UPDATE OF state ON public.jobs FOR EACH ROW WHEN (((new.format > 1) AND (new.state = 'running'::text) AND (new.turns = old.turns))) EXECUTE FUNCTION public.skip_row();

CREATE TRIGGER announce BEFORE INSERT ON public.changes FOR EACH STATEMENT EXECUTE FUNCTION public.announce_append('changes_seq_seq', '25448', '-380653959360003601');

CREATE TRIGGER announce BEFORE INSERT ON public.decisions FOR EACH STATEMENT EXECUTE FUNCTION public.announce_append('decisions_seq_seq', '25701', '-3867105970025808658');

CREATE TRIGGER close_on_time BEFORE UPDATE OF status ON public.applications FOR EACH ROW WHEN (((new.status = 'approved'::text) AND (old.status <> 'approved'::text) AND (new.decided_revision IS NULL))) EXECUTE FUNCTION public.refuse_late_approvals();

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

CREATE TRIGGER log_submitted AFTER INSERT ON public.applications REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION public.log_presence('application.submitted');

CREATE TRIGGER log_updates AFTER UPDATE ON public.applications REFERENCING OLD TABLE AS was NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION public.log_updates();

CREATE TRIGGER note_decided_revision BEFORE UPDATE OF status ON public.applications FOR EACH ROW WHEN (((old.status <> new.status) AND (new.decided_revision IS DISTINCT FROM
        CASE
            WHEN (new.status <> 'pending'::text) THEN new.revision
            ELSE NULL::integer
        END))) EXECUTE FUNCTION public.note_decided_revision();

CREATE TRIGGER note_if_past BEFORE INSERT OR UPDATE ON public.batches FOR EACH ROW EXECUTE FUNCTION public.note_if_past();

CREATE TRIGGER revise BEFORE UPDATE OF batch_id, title, sku, seller, url, attributes, assigned_group_id ON public.applications FOR EACH ROW WHEN ((((((((old.batch_id IS DISTINCT FROM new.batch_id) OR (old.title IS DISTINCT FROM new.title)) OR (old.sku IS DISTINCT FROM new.sku)) OR (old.seller IS DISTINCT FROM new.seller)) OR (old.url IS DISTINCT FROM new.url)) OR (old.assigned_group_id IS DISTINCT FROM new.assigned_group_id)) OR ((old.attributes)::text <> (new.attributes)::text))) EXECUTE FUNCTION public.revise();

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
