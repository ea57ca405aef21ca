-- Up Migration

-- The groups from which an operator reassigned it, with '' for none. A load that still names one of them is behind.
ALTER TABLE applications ADD left_group_ids text[] NOT NULL DEFAULT '{}', ADD erased boolean NOT NULL DEFAULT false;
-- Likewise, but only a submitter's load is behind: an operator's load left these, or has caught up with the move.
ALTER TABLE applications ADD overruled_group_ids text[] NOT NULL DEFAULT '{}';

-- The group for which an operator approves.
ALTER TABLE jobs ADD group_id text COLLATE "C";
