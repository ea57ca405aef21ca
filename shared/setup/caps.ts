import type { Cap } from '../contract/command.js';
import type { AuditRecord } from '../contract/records.js';
import type { Queryable, Transaction } from '../platform/db/database.js';
import { capBelowUse } from './problems.js';

/** One cap's counter, as `lock_caps` returns it. */
export interface Counter {
  cap: Cap;
  /** Those of the given applications that count under it, or are to. */
  applicationIds: string[];
  /** They lack the field that the cap counts by, so no counter is stored for them. */
  incomplete: boolean;
  /** The sum of their steps. */
  step: number;
}

/** Caps after a PUT: one that is left out stays, and null removes it, or all of them. */
export function mergeCaps<Caps extends object>(none: Caps, stored?: Caps, given?: Partial<Caps> | null): Caps {
  return given === null ? none : { ...none, ...stored, ...given };
}

/**
 * Counts afresh after caps, or a campaign's batches, have changed. The caller has locked out decisions and loads.
 * A counter that is over its limit already may stay so, if it gets no worse.
 */
export async function recount(tx: Transaction, scope: Cap['scope'], id: string): Promise<void> {
  const [over] = await tx.query<Cap & { holder: string | null; seller: string | null }>(
    `SELECT scope, scope_id AS id, per, cap_limit AS "limit", used, holders[1] AS holder, (
       SELECT seller FROM batch_caps c JOIN applications USING (batch_id)
       WHERE (c.scope, c.scope_id, c.per, n.per) = ($1, $2, 'seller', 'seller') AND match_key(seller) = n.key LIMIT 1) AS seller
     FROM cap_counts n WHERE (scope, scope_id) = ($1, $2) AND used > cap_limit AND NOT EXISTS (
       SELECT FROM cap_counters was WHERE (was.scope, was.scope_id, was.per, was.key) = ($1, $2, n.per, n.key COLLATE "C")
         AND was.used >= n.used AND was.cap_limit <= n.cap_limit)
     ORDER BY used DESC LIMIT 1`,
    [scope, id],
  );
  if (over) {
    const { holder, seller, ...cap } = over;
    throw capBelowUse(holder ? { ...cap, applicationId: holder } : cap, seller ?? undefined);
  }
  tx.send('DELETE FROM cap_counters WHERE (scope, scope_id) = ($1, $2)', [scope, id]);
  tx.send('INSERT INTO cap_counters SELECT * FROM cap_counts WHERE (scope, scope_id) = ($1, $2)', [scope, id]);
}

/** The counters that differ from their approved rows, and then those over their limit. One statement, so that both are of one moment. */
export function auditCaps(db: Queryable, scope: Cap['scope'], id: string): Promise<AuditRecord['caps']> {
  return db.query(
    `SELECT $1 AS scope, $2 AS id, per, key, coalesce(n.cap_limit, c.cap_limit) AS "limit",
       coalesce(c.used, 0) AS used, coalesce(n.used, 0) AS rows
     FROM (SELECT * FROM cap_counters WHERE (scope, scope_id) = ($1, $2)) c
       FULL JOIN (SELECT * FROM cap_counts WHERE (scope, scope_id) = ($1, $2)) n USING (per, key)
     WHERE coalesce(c.used, 0) <> coalesce(n.used, 0) OR n.used > n.cap_limit
     ORDER BY (c.used = n.used) IS TRUE, per, key LIMIT 100`,
    [scope, id],
  );
}
