-- Up Migration

-- A request's reason is stored once, and not with each of its decisions. Older decisions keep their own.
ALTER TABLE requests ADD COLUMN reason text;

-- Finds a member whose id differs from the caller's only in letter case, for the `similarUserId` hint.
CREATE INDEX members_by_lower_case ON members (lower(user_id));
