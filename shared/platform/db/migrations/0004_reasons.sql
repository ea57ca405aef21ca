-- Up Migration

-- A request's reason is stored once, and not with each of its decisions. Older decisions keep their own.
ALTER TABLE requests ADD COLUMN reason text;

-- Finds the member that a token names in another case, for the hint in a refusal.
CREATE INDEX members_by_lower_case ON members (lower(user_id));
