-- Up Migration

-- A load numbers its applications from a block of its own, so that a list can pass a slow load and come back to it.
ALTER TABLE applications ALTER COLUMN seq SET INCREMENT BY 10000;

-- Returns the block's first number, and shows it in the key of a lock that nobody waits for. The key without a number
-- says that one is about to be drawn.
CREATE FUNCTION draw_block(size integer) RETURNS bigint LANGUAGE plpgsql AS $$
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
