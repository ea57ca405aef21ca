-- Up Migration

-- These kept a program of format 1 from doing harm while it ran beside one of format 2.
DROP FUNCTION skip_row, note_decided_revision, refuse_late_approvals CASCADE;
ALTER TABLE jobs DROP COLUMN format, DROP COLUMN turns;

-- A writer announces the log's last number, in the key of a lock that nobody waits for. See log-end.ts.
CREATE OR REPLACE FUNCTION announce_append() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_advisory_xact_lock_shared((TG_ARGV[1]::bigint << 48) + coalesce(pg_sequence_last_value(TG_ARGV[0]::regclass), 0));
  RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER announce BEFORE INSERT ON changes FOR EACH STATEMENT
EXECUTE FUNCTION announce_append('changes_seq_seq', '25448');
CREATE OR REPLACE TRIGGER announce BEFORE INSERT ON decisions FOR EACH STATEMENT
EXECUTE FUNCTION announce_append('decisions_seq_seq', '25701');
