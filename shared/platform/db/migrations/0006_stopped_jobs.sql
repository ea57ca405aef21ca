-- Up Migration

-- The outcomes stored so far for one chunk of a job. The query plan is cached per connection, so it must also suit a
-- large table. `|| ''` stops the planner from using the index decisions_by_user: for a user who is not in the
-- statistics yet it looks just as cheap, but all of that user's rows would be scanned for each id.
CREATE FUNCTION count_chunk(owner_id text, job text, chunk_position integer) RETURNS jsonb
LANGUAGE plpgsql STABLE SET enable_seqscan = off SET jit = off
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

-- A cancelled or failed job decides nothing, so the chunk at `position` is counted once, when it stops. Null for any
-- other job, and for one that stopped before this column came: those are counted when they are read.
ALTER TABLE jobs ADD COLUMN stopped_chunk_counts jsonb;

-- A trigger, so that the counts stay true when a release that does not know them retries or stops a job.
CREATE FUNCTION count_stopped_chunk() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  NEW.stopped_chunk_counts = CASE WHEN NEW.state IN ('cancelled', 'failed')
    THEN count_chunk(NEW.user_id, NEW.id, NEW.position) END;
  RETURN NEW;
END $$;

CREATE TRIGGER count_stopped_chunk BEFORE UPDATE OF state ON jobs FOR EACH ROW EXECUTE FUNCTION count_stopped_chunk();
