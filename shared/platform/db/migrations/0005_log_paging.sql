-- Up Migration

-- Before a statement inserts into a log, it announces where its sequence numbers start: until it commits, it holds a
-- shared lock whose key is the log's 16-bit tag and the sequence's last value. log-end.ts reads that from pg_locks.
-- It is a trigger so that the previous release's writers announce too. That release's readers wait for the second lock.
CREATE FUNCTION announce_append() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_advisory_xact_lock_shared(
      (TG_ARGV[1]::bigint << 48) + coalesce(pg_sequence_last_value(TG_ARGV[0]::regclass), 0)),
    pg_advisory_xact_lock_shared(TG_ARGV[2]::bigint);
  RETURN NULL;
END $$;

CREATE TRIGGER announce BEFORE INSERT ON changes
  EXECUTE FUNCTION announce_append('changes_seq_seq', '25448', '-380653959360003601');
CREATE TRIGGER announce BEFORE INSERT ON decisions
  EXECUTE FUNCTION announce_append('decisions_seq_seq', '25701', '-3867105970025808658');

-- Times are only roughly in the order of the numbers. This gives the latest time in each block of 4,096 numbers.
CREATE INDEX decisions_by_block ON decisions ((seq >> 12), decided_at);
