-- Up Migration

-- Ids are compared byte by byte, so that lock order and paging do not depend on the server's locale.

-- Signs what waits in Redis, and keeps deployments that share a Redis apart.
CREATE TABLE installation (
  only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  secret text NOT NULL
);
INSERT INTO installation (secret) VALUES (gen_random_uuid()::text || gen_random_uuid()::text);

CREATE TABLE channels (
  id text COLLATE "C" PRIMARY KEY,
  name text NOT NULL,
  kind text NOT NULL CHECK (kind IN ('flash_sale', 'regular'))
);

CREATE TABLE review_groups (
  id text COLLATE "C" PRIMARY KEY,
  channel_id text COLLATE "C" NOT NULL REFERENCES channels,
  name text NOT NULL,
  parent_id text COLLATE "C",
  UNIQUE (channel_id, id),
  FOREIGN KEY (channel_id, parent_id) REFERENCES review_groups (channel_id, id)
);
CREATE INDEX review_groups_by_parent ON review_groups (parent_id);

CREATE TABLE members (
  user_id text COLLATE "C",
  channel_id text COLLATE "C",
  group_id text COLLATE "C" NOT NULL,
  PRIMARY KEY (user_id, channel_id),
  FOREIGN KEY (channel_id, group_id) REFERENCES review_groups (channel_id, id)
);
CREATE INDEX members_by_group ON members (group_id);

CREATE TABLE batches (
  id text COLLATE "C" PRIMARY KEY,
  channel_id text COLLATE "C" NOT NULL REFERENCES channels,
  name text NOT NULL,
  state text NOT NULL CHECK (state IN ('open', 'closed')),
  -- The groups that a quota bound when the batch was closed. Reopening must not find one of them exempt.
  bound_group_ids text[] NOT NULL DEFAULT '{}',
  UNIQUE (channel_id, id)
);

CREATE TABLE quotas (
  batch_id text COLLATE "C" REFERENCES batches,
  group_id text COLLATE "C" REFERENCES review_groups,
  quota_limit integer NOT NULL,
  used integer NOT NULL DEFAULT 0,
  PRIMARY KEY (batch_id, group_id),
  CONSTRAINT never_over_quota CHECK (used BETWEEN 0 AND quota_limit)
);

-- One sequence for all rows, so that an id that is deleted and loaded again still moves forward.
CREATE SEQUENCE application_versions;

CREATE TABLE applications (
  id text COLLATE "C" PRIMARY KEY,
  seq bigint GENERATED ALWAYS AS IDENTITY,
  version bigint NOT NULL DEFAULT nextval('application_versions'),
  channel_id text COLLATE "C" NOT NULL,
  batch_id text COLLATE "C" NOT NULL,
  title text NOT NULL,
  sku text,
  seller text,
  url text,
  -- Not jsonb, which would reorder the keys.
  attributes json NOT NULL DEFAULT '{}',
  assigned_group_id text COLLATE "C" REFERENCES review_groups,
  status text NOT NULL DEFAULT 'pending' CHECK (status IN ('pending', 'approved', 'rejected', 'withdrawn')),
  charged_group_id text COLLATE "C" CHECK (charged_group_id IS NULL OR status = 'approved'),
  decided_group_id text COLLATE "C",
  decided_by text COLLATE "C",
  decided_at timestamptz,
  reason text,
  FOREIGN KEY (channel_id, batch_id) REFERENCES batches (channel_id, id)
);
CREATE INDEX applications_by_batch ON applications (batch_id, seq);
CREATE INDEX applications_by_status ON applications (batch_id, status, seq) INCLUDE (charged_group_id);
CREATE INDEX applications_by_assignee ON applications (batch_id, assigned_group_id, seq) WHERE assigned_group_id IS NOT NULL;
CREATE INDEX applications_by_seller ON applications (batch_id, seller, seq) WHERE seller IS NOT NULL;
CREATE INDEX applications_by_decider ON applications (batch_id, decided_by, seq) WHERE decided_by IS NOT NULL;

CREATE TABLE requests (
  user_id text COLLATE "C",
  id text COLLATE "C",
  fingerprint text NOT NULL,
  -- Kept for requests whose answer is not a list of decisions.
  answer json,
  PRIMARY KEY (user_id, id)
);

-- At once the audit trail, the record that makes a retry harmless, and a job's results.
CREATE TABLE decisions (
  seq bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  user_id text COLLATE "C" NOT NULL,
  request_id text COLLATE "C" NOT NULL,
  application_id text COLLATE "C" NOT NULL,
  attempt uuid NOT NULL,
  channel_id text COLLATE "C",
  batch_id text COLLATE "C",
  action text NOT NULL,
  outcome text NOT NULL,
  reason text,
  quota_group_id text COLLATE "C",
  quota_limit integer,
  quota_used integer,
  decided_at timestamptz NOT NULL,
  -- The application comes first, so that this also finds its history.
  CONSTRAINT one_outcome_per_request UNIQUE (application_id, user_id, request_id)
);
CREATE INDEX decisions_by_batch ON decisions (batch_id, seq);
CREATE INDEX decisions_by_user ON decisions (user_id, seq);
CREATE INDEX decisions_by_outcome ON decisions (outcome, seq) WHERE outcome <> 'approved';

-- Callers that were told "nothing changed" while their command might still wait in Redis.
CREATE TABLE abandoned_attempts (
  attempt uuid PRIMARY KEY,
  abandoned_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE jobs (
  user_id text COLLATE "C",
  id text COLLATE "C",
  seq bigint GENERATED ALWAYS AS IDENTITY,
  operator boolean NOT NULL,
  action text NOT NULL,
  reason text,
  state text NOT NULL DEFAULT 'queued' CHECK (state IN ('queued', 'running', 'done', 'failed', 'cancelled')),
  total integer NOT NULL,
  -- The ids before `position` are decided, and `counts` holds their outcomes.
  position integer NOT NULL DEFAULT 0,
  counts jsonb NOT NULL DEFAULT '{}',
  -- Times that a worker took the job up since it last moved forward.
  tries integer NOT NULL DEFAULT 0,
  error text,
  created_at timestamptz NOT NULL DEFAULT now(),
  progressed_at timestamptz NOT NULL DEFAULT now(),
  -- If nothing has happened by then, the sweep sends the job's message again.
  due_at timestamptz NOT NULL,
  PRIMARY KEY (user_id, id),
  FOREIGN KEY (user_id, id) REFERENCES requests
);
CREATE INDEX jobs_by_user ON jobs (user_id, seq);
CREATE INDEX jobs_unfinished ON jobs (due_at) WHERE state IN ('queued', 'running');

CREATE TABLE job_chunks (
  user_id text COLLATE "C",
  job_id text COLLATE "C",
  position integer,
  application_ids text[] NOT NULL,
  PRIMARY KEY (user_id, job_id, position),
  FOREIGN KEY (user_id, job_id) REFERENCES jobs
);

CREATE TABLE changes (
  seq bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  user_id text COLLATE "C" NOT NULL,
  kind text NOT NULL,
  subject_id text COLLATE "C" NOT NULL,
  before json,
  after json,
  changed_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
