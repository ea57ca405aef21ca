import type { Commit, Row } from '../history.js';
import { type Ledger, requestOf, rowsOf } from './ledger.js';
import { closesMs, isPast, type Tables } from './tables.js';
import type { Report } from './violation.js';

const BARRED = ['approved', 'rejected', 'revoked'];

export const decidedMs = (decision: Row): number => Date.parse(decision.decided_at);

/** A decision counts by its own time, which must lie within its transaction. So must a closing that is logged. */
export function judgeClosing(commit: Commit, tables: Tables, ledger: Ledger, blame: Report): void {
  const { beganMs, atMs } = commit;
  for (const row of rowsOf(commit, 'decisions')) {
    const what = `${requestOf(row)} stored ${row.outcome} for ${row.application_id} as of ${row.decided_at}`;
    if (!(decidedMs(row) >= Math.floor(beganMs) && decidedMs(row) <= atMs))
      blame('outcome against the rules', `${what}, outside its transaction`);
    if (!BARRED.includes(row.outcome) || ledger.firstDeciding(requestOf(row))?.request.evenIfClosed) continue;
    const batch = tables.get('batches', tables.get('applications', row.application_id)?.batch_id);
    if (isPast(batch, decidedMs(row))) blame('decided after closing', `${what}, and it closes at ${closesMs(batch)}`);
  }
  for (const row of rowsOf(commit, 'batches')) {
    if (row.logged_as_past ? !isPast(row, atMs) : isPast(row, beganMs))
      blame('log differs from changes', `${row.id} closes at ${closesMs(row)}, and is logged otherwise`);
  }
}
