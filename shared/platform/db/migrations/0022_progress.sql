-- Up Migration

-- When an application last began to wait for a reviewer. Null where that was before the event log began.
ALTER TABLE applications ADD waiting_since timestamptz;

-- Nothing that the index, the log or the caps hold changes here.
ALTER TABLE applications DISABLE TRIGGER USER;
UPDATE applications a SET waiting_since = date_trunc('milliseconds', began.at)
FROM (
  SELECT application_id, max(at) AS at
  FROM (SELECT application_id, type, at FROM events UNION ALL SELECT application_id, type, at FROM new_events) logged
  WHERE type IN ('application.submitted', 'application.revoked', 'application.reopened', 'application.restored', 'application.unlisted')
  GROUP BY application_id) began
WHERE a.id = began.application_id AND a.status = 'pending';
ALTER TABLE applications ENABLE TRIGGER USER;

-- Whole milliseconds, as a decision's time is.
ALTER TABLE applications ALTER waiting_since SET DEFAULT date_trunc('milliseconds', now());

CREATE FUNCTION wait_anew() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  NEW.waiting_since = date_trunc('milliseconds', clock_timestamp());
  RETURN NEW;
END $$;

-- Triggers fire in the order of their names, so this one sees what unlist_if_changed did.
CREATE TRIGGER wait_anew BEFORE UPDATE ON applications FOR EACH ROW
  WHEN (NEW.status = 'pending' AND NEW.waitlist_place IS NULL AND (OLD.status <> 'pending' OR OLD.waitlist_place IS NOT NULL))
  EXECUTE FUNCTION wait_anew();
