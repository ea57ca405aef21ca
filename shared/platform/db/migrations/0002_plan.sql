-- Up Migration

-- Every approval reads its plan, and in a crowd that is nearly all the database's work. As a function it is planned
-- once per connection, behind any pooler, and bounds its own wait without a transaction around it.
CREATE FUNCTION read_plan(application_ids text[], actor_id text) RETURNS json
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
        'chargedGroupId', CASE WHEN bool_or(status = 'pending') THEN (
          SELECT m.group_id FROM members m
          WHERE m.user_id = actor_id COLLATE "C" AND m.channel_id = a.channel_id
            AND (SELECT kind FROM channels WHERE id = a.channel_id) = 'flash_sale'
            AND (SELECT state FROM batches WHERE id = a.batch_id) = 'open'
            AND (SELECT true FROM review_groups WHERE parent_id = m.group_id LIMIT 1) IS NULL
        ) END)
      FROM (SELECT id, batch_id, channel_id, status FROM applications WHERE id = ANY(application_ids) OFFSET 0) a
      GROUP BY batch_id, channel_id));
END $$;
