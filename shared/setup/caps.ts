import type { Cap } from '../contract/command.js';
import type { AuditRecord } from '../contract/records.js';
import type { Queryable, Transaction } from '../platform/db/database.js';
import { capBelowUse } from './problems.js';

/** One cap's counter, as `lock_caps` returns it. */
export interface Counter {
  cap: Cap;
  /** Those of the given applications that count under it. */
  applicationIds: string[];
  /** The sum of their steps. */
  step: number;
}

/** Caps after a PUT: one that is left out stays, and null removes it, or all of them. */
export function mergeCaps<Caps extends object>(none: Caps, stored?: Caps, given?: Partial<Caps> | null): Caps {
  return given === null ? none : { ...none, ...stored, ...given };
}

/** Counts afresh after caps, or a campaign's batches, have changed. The caller has locked out decisions and loads. */
export async function recount(tx: Transaction, scope: Cap['scope'], id: string): Promise<void> {
  const [over] = await tx.query<Cap & { holder: string | null; key: string }>(
    `SELECT scope, scope_id AS id, per, cap_limit AS "limit", used, holders[1] AS holder, key
     FROM cap_counts WHERE (scope, scope_id) = ($1, $2) AND used > cap_limit ORDER BY used DESC LIMIT 1`,
    [scope, id],
  );
  if (over) {
    const { holder, key, ...cap } = over;
    throw capBelowUse(holder ? { ...cap, applicationId: holder } : cap, cap.per === 'seller' ? key : undefined);
  }
  tx.send('DELETE FROM cap_counters WHERE (scope, scope_id) = ($1, $2)', [scope, id]);
  tx.send('INSERT INTO cap_counters SELECT * FROM cap_counts WHERE (scope, scope_id) = ($1, $2)', [scope, id]);
}

/** The counters that differ from their approved rows. One statement, so that both are of one moment. */
export function auditCaps(db: Queryable, scope: Cap['scope'], id: string): Promise<AuditRecord['caps']> {
  return db.query(
    `SELECT $1 AS scope, $2 AS id, per, key, coalesce(n.cap_limit, c.cap_limit) AS "limit",
       coalesce(c.used, 0) AS used, coalesce(n.used, 0) AS rows
     FROM (SELECT * FROM cap_counters WHERE (scope, scope_id) = ($1, $2)) c
       FULL JOIN (SELECT * FROM cap_counts WHERE (scope, scope_id) = ($1, $2)) n USING (per, key)
     WHERE coalesce(c.used, 0) <> coalesce(n.used, 0) ORDER BY per, key LIMIT 100`,
    [scope, id],
  );
}
