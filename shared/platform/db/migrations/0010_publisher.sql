-- Up Migration

-- One row: SNS has taken every event up to `published`. The lease only saves work; two publishers would send duplicates.
CREATE TABLE publisher (
  only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  published bigint NOT NULL DEFAULT 0 CHECK (published >= 0),
  holder uuid,
  held_until timestamptz NOT NULL DEFAULT '-infinity'
);
INSERT INTO publisher DEFAULT VALUES;
