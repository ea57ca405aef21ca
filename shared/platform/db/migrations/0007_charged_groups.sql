-- Up Migration

-- The groups whose approvals count against a quota: leaves, in a flash-sale channel. `chargedGroup` in rules.ts says the
-- same in TypeScript.
CREATE VIEW charged_groups AS
SELECT id FROM review_groups g
WHERE (SELECT kind FROM channels WHERE id = g.channel_id) = 'flash_sale'
  AND (SELECT true FROM review_groups WHERE parent_id = g.id LIMIT 1) IS NULL;

-- Which lock does each application need? OFFSET 0 makes the planner find them by their ids before it groups them.
CREATE OR REPLACE FUNCTION read_plan(application_ids text[], actor_id text) RETURNS json
LANGUAGE plpgsql STABLE
SET lock_timeout = 2000 SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off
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
