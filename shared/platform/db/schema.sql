-- The schema that the migrations make, as PostgreSQL 18 prints it. For reading only: nothing runs this file.
-- After adding a migration, rewrite it with `npm run schema`.

CREATE FUNCTION announce_append() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
  PERFORM pg_advisory_xact_lock_shared(
      (TG_ARGV[1]::bigint << 48) + coalesce(pg_sequence_last_value(TG_ARGV[0]::regclass), 0)),
    pg_advisory_xact_lock_shared(TG_ARGV[2]::bigint);
  RETURN NULL;
END $$;

CREATE FUNCTION count_chunk(owner_id text, job text, chunk_position integer) RETURNS jsonb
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

CREATE FUNCTION count_stopped_chunk() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
  NEW.stopped_chunk_counts = CASE WHEN NEW.state IN ('cancelled', 'failed')
    THEN count_chunk(NEW.user_id, NEW.id, NEW.position) END;
  RETURN NEW;
END $$;

CREATE FUNCTION queue_for_index() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
  INSERT INTO index_queue (application_id, version)
  SELECT id, CASE TG_OP WHEN 'DELETE' THEN nextval('application_versions') ELSE version END FROM changed
  ON CONFLICT (application_id) DO UPDATE SET version = excluded.version;
  RETURN NULL;
END $$;

CREATE FUNCTION read_plan(application_ids text[], actor_id text) RETURNS json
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

CREATE TABLE abandoned_attempts (
    attempt uuid NOT NULL,
    abandoned_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE SEQUENCE application_versions
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

CREATE TABLE applications (
    id text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    version bigint DEFAULT nextval('application_versions'::regclass) NOT NULL,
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
    CONSTRAINT applications_check CHECK (((charged_group_id IS NULL) OR (status = 'approved'::text))),
    CONSTRAINT applications_status_check CHECK ((status = ANY (ARRAY['pending'::text, 'approved'::text, 'rejected'::text, 'withdrawn'::text])))
);

ALTER TABLE applications ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME applications_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE batches (
    id text NOT NULL COLLATE pg_catalog."C",
    channel_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    state text NOT NULL,
    bound_group_ids text[] DEFAULT '{}'::text[] NOT NULL,
    CONSTRAINT batches_state_check CHECK ((state = ANY (ARRAY['open'::text, 'closed'::text])))
);

CREATE TABLE changes (
    seq bigint NOT NULL,
    user_id text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL,
    subject_id text NOT NULL COLLATE pg_catalog."C",
    before json,
    after json,
    changed_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL
);

ALTER TABLE changes ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME changes_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE channels (
    id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    kind text NOT NULL,
    CONSTRAINT channels_kind_check CHECK ((kind = ANY (ARRAY['flash_sale'::text, 'regular'::text])))
);

CREATE TABLE review_groups (
    id text NOT NULL COLLATE pg_catalog."C",
    channel_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    parent_id text COLLATE pg_catalog."C"
);

CREATE VIEW charged_groups AS
 SELECT id
   FROM review_groups g
  WHERE ((( SELECT channels.kind
           FROM channels
          WHERE (channels.id = g.channel_id)) = 'flash_sale'::text) AND (( SELECT true
           FROM review_groups
          WHERE (review_groups.parent_id = g.id)
         LIMIT 1) IS NULL));

CREATE TABLE checklock_migrations (
    id integer NOT NULL,
    name character varying(255) NOT NULL,
    run_on timestamp without time zone NOT NULL
);

CREATE SEQUENCE checklock_migrations_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE checklock_migrations_id_seq OWNED BY checklock_migrations.id;

CREATE TABLE decisions (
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
    decided_at timestamp with time zone NOT NULL
);

ALTER TABLE decisions ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME decisions_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE index_queue (
    application_id text NOT NULL COLLATE pg_catalog."C",
    version bigint NOT NULL,
    queued_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE TABLE index_rebuild (
    only_row boolean DEFAULT true NOT NULL,
    run uuid DEFAULT gen_random_uuid() NOT NULL,
    after_id text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    CONSTRAINT index_rebuild_only_row_check CHECK (only_row)
);

CREATE TABLE installation (
    only_row boolean DEFAULT true NOT NULL,
    secret text NOT NULL,
    CONSTRAINT installation_only_row_check CHECK (only_row)
);

CREATE TABLE job_chunks (
    user_id text NOT NULL COLLATE pg_catalog."C",
    job_id text NOT NULL COLLATE pg_catalog."C",
    "position" integer NOT NULL,
    application_ids text[] NOT NULL
);

CREATE TABLE jobs (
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
    CONSTRAINT jobs_state_check CHECK ((state = ANY (ARRAY['queued'::text, 'running'::text, 'done'::text, 'failed'::text, 'cancelled'::text])))
);

ALTER TABLE jobs ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME jobs_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE members (
    user_id text NOT NULL COLLATE pg_catalog."C",
    channel_id text NOT NULL COLLATE pg_catalog."C",
    group_id text NOT NULL COLLATE pg_catalog."C"
);

CREATE TABLE quotas (
    batch_id text NOT NULL COLLATE pg_catalog."C",
    group_id text NOT NULL COLLATE pg_catalog."C",
    quota_limit integer NOT NULL,
    used integer DEFAULT 0 NOT NULL,
    CONSTRAINT never_over_quota CHECK (((used >= 0) AND (used <= quota_limit)))
);

CREATE TABLE requests (
    user_id text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    fingerprint text NOT NULL,
    answer json,
    reason text
);

ALTER TABLE ONLY checklock_migrations ALTER COLUMN id SET DEFAULT nextval('checklock_migrations_id_seq'::regclass);

ALTER TABLE ONLY abandoned_attempts
    ADD CONSTRAINT abandoned_attempts_pkey PRIMARY KEY (attempt);

ALTER TABLE ONLY applications
    ADD CONSTRAINT applications_pkey PRIMARY KEY (id);

ALTER TABLE ONLY batches
    ADD CONSTRAINT batches_channel_id_id_key UNIQUE (channel_id, id);

ALTER TABLE ONLY batches
    ADD CONSTRAINT batches_pkey PRIMARY KEY (id);

ALTER TABLE ONLY changes
    ADD CONSTRAINT changes_pkey PRIMARY KEY (seq);

ALTER TABLE ONLY channels
    ADD CONSTRAINT channels_pkey PRIMARY KEY (id);

ALTER TABLE ONLY checklock_migrations
    ADD CONSTRAINT checklock_migrations_pkey PRIMARY KEY (id);

ALTER TABLE ONLY decisions
    ADD CONSTRAINT decisions_pkey PRIMARY KEY (seq);

ALTER TABLE ONLY index_queue
    ADD CONSTRAINT index_queue_pkey PRIMARY KEY (application_id);

ALTER TABLE ONLY index_rebuild
    ADD CONSTRAINT index_rebuild_pkey PRIMARY KEY (only_row);

ALTER TABLE ONLY installation
    ADD CONSTRAINT installation_pkey PRIMARY KEY (only_row);

ALTER TABLE ONLY job_chunks
    ADD CONSTRAINT job_chunks_pkey PRIMARY KEY (user_id, job_id, "position");

ALTER TABLE ONLY jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (user_id, id);

ALTER TABLE ONLY members
    ADD CONSTRAINT members_pkey PRIMARY KEY (user_id, channel_id);

ALTER TABLE ONLY decisions
    ADD CONSTRAINT one_outcome_per_request UNIQUE (application_id, user_id, request_id);

ALTER TABLE ONLY quotas
    ADD CONSTRAINT quotas_pkey PRIMARY KEY (batch_id, group_id);

ALTER TABLE ONLY requests
    ADD CONSTRAINT requests_pkey PRIMARY KEY (user_id, id);

ALTER TABLE ONLY review_groups
    ADD CONSTRAINT review_groups_channel_id_id_key UNIQUE (channel_id, id);

ALTER TABLE ONLY review_groups
    ADD CONSTRAINT review_groups_pkey PRIMARY KEY (id);

CREATE INDEX applications_by_assignee ON applications USING btree (batch_id, assigned_group_id, seq) WHERE (assigned_group_id IS NOT NULL);

CREATE INDEX applications_by_batch ON applications USING btree (batch_id, seq);

CREATE INDEX applications_by_decider ON applications USING btree (batch_id, decided_by, seq) WHERE (decided_by IS NOT NULL);

CREATE INDEX applications_by_seller ON applications USING btree (batch_id, seller, seq) WHERE (seller IS NOT NULL);

CREATE INDEX applications_by_status ON applications USING btree (batch_id, status, seq) INCLUDE (charged_group_id);

CREATE INDEX decisions_by_batch ON decisions USING btree (batch_id, seq);

CREATE INDEX decisions_by_block ON decisions USING btree (((seq >> 12)), decided_at);

CREATE INDEX decisions_by_outcome ON decisions USING btree (outcome, seq) WHERE (outcome <> 'approved'::text);

CREATE INDEX decisions_by_user ON decisions USING btree (user_id, seq);

CREATE INDEX index_queue_by_age ON index_queue USING btree (queued_at);

CREATE INDEX jobs_by_user ON jobs USING btree (user_id, seq);

CREATE INDEX jobs_unfinished ON jobs USING btree (due_at) WHERE (state = ANY (ARRAY['queued'::text, 'running'::text]));

CREATE INDEX members_by_group ON members USING btree (group_id);

CREATE INDEX members_by_lower_case ON members USING btree (lower(user_id));

CREATE INDEX review_groups_by_parent ON review_groups USING btree (parent_id);

CREATE TRIGGER announce BEFORE INSERT ON changes FOR EACH STATEMENT EXECUTE FUNCTION announce_append('changes_seq_seq', '25448', '-380653959360003601');

CREATE TRIGGER announce BEFORE INSERT ON decisions FOR EACH STATEMENT EXECUTE FUNCTION announce_append('decisions_seq_seq', '25701', '-3867105970025808658');

CREATE TRIGGER count_stopped_chunk BEFORE UPDATE OF state ON jobs FOR EACH ROW EXECUTE FUNCTION count_stopped_chunk();

CREATE TRIGGER index_deleted AFTER DELETE ON applications REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION queue_for_index();

CREATE TRIGGER index_inserted AFTER INSERT ON applications REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION queue_for_index();

CREATE TRIGGER index_updated AFTER UPDATE ON applications REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION queue_for_index();

ALTER TABLE ONLY applications
    ADD CONSTRAINT applications_assigned_group_id_fkey FOREIGN KEY (assigned_group_id) REFERENCES review_groups(id);

ALTER TABLE ONLY applications
    ADD CONSTRAINT applications_channel_id_batch_id_fkey FOREIGN KEY (channel_id, batch_id) REFERENCES batches(channel_id, id);

ALTER TABLE ONLY batches
    ADD CONSTRAINT batches_channel_id_fkey FOREIGN KEY (channel_id) REFERENCES channels(id);

ALTER TABLE ONLY job_chunks
    ADD CONSTRAINT job_chunks_user_id_job_id_fkey FOREIGN KEY (user_id, job_id) REFERENCES jobs(user_id, id);

ALTER TABLE ONLY jobs
    ADD CONSTRAINT jobs_user_id_id_fkey FOREIGN KEY (user_id, id) REFERENCES requests(user_id, id);

ALTER TABLE ONLY members
    ADD CONSTRAINT members_channel_id_group_id_fkey FOREIGN KEY (channel_id, group_id) REFERENCES review_groups(channel_id, id);

ALTER TABLE ONLY quotas
    ADD CONSTRAINT quotas_batch_id_fkey FOREIGN KEY (batch_id) REFERENCES batches(id);

ALTER TABLE ONLY quotas
    ADD CONSTRAINT quotas_group_id_fkey FOREIGN KEY (group_id) REFERENCES review_groups(id);

ALTER TABLE ONLY review_groups
    ADD CONSTRAINT review_groups_channel_id_fkey FOREIGN KEY (channel_id) REFERENCES channels(id);

ALTER TABLE ONLY review_groups
    ADD CONSTRAINT review_groups_channel_id_parent_id_fkey FOREIGN KEY (channel_id, parent_id) REFERENCES review_groups(channel_id, id);
