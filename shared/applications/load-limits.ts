import { isDeepStrictEqual } from 'node:util';
import type { Quota } from '../contract/command.js';
import type { Problem } from '../contract/problem.js';
import type { Transaction } from '../platform/db/database.js';
import type { Counter } from '../setup/caps.js';
import { keyOf, lockQuotaRows, orZero } from '../setup/quotas.js';
import { incomplete, overCap, overQuota, refuseRows } from './load-problems.js';
import type { Edit, Given, LoadPlan } from './load-rules.js';

const LOCK_CAPS = 'SELECT lock_caps(array(SELECT s FROM json_populate_recordset(NULL::capped, $1) s)) AS counters';

/** Locks the quotas and caps that a load moves, and refuses the rows that find no place. Returns the quotas after it. */
export async function takePlaces(tx: Transaction, batchId: string, rows: Given[], plan: LoadPlan): Promise<Quota[]> {
  const charges = [
    ...plan.reopened.flatMap(({ batchId, chargedGroupId: groupId }) =>
      groupId ? { batchId, groupId, row: undefined } : [],
    ),
    ...plan.created.flatMap((row) => (row.chargedGroupId ? { batchId, groupId: row.chargedGroupId, row } : [])),
  ];
  const [stored, [caps]] = await Promise.all([
    lockQuotaRows(tx, [...new Map(charges.map((charge) => [keyOf(charge), charge])).values()]),
    tx.query<{ counters: Counter[] }>(LOCK_CAPS, [JSON.stringify(capSteps(batchId, plan))]),
  ]);
  refuseRows(pastCaps(rows, caps?.counters ?? []));

  const quotas = new Map(stored.map((quota) => [keyOf(quota), quota]));
  const past: Given[] = [];
  for (const { row, ...name } of charges) {
    const quota = orZero(name, quotas.get(keyOf(name)));
    quotas.set(keyOf(name), { ...quota, used: quota.used + (row ? 1 : -1) });
    if (row && quota.used >= quota.limit) past.push(row);
  }
  const after = [...quotas.values()];
  const short = after
    .filter(({ used, limit }) => used > limit)
    .map(({ groupId, limit, used }) => ({ groupId, limit, needed: used }));
  const problems = new Map(short.map((group) => [group.groupId, overQuota(group, short)]));
  refuseRows(past.map((row) => [row, problems.get(row.chargedGroupId as string) as Problem]));
  return after;
}

/** The places under caps that a load takes (1) and gives up (-1). */
function capSteps(batchId: string, { created, reopened, kept }: LoadPlan): object[] {
  const step = ({ id, batchId, products }: Edit, side: 0 | 1): object | [] =>
    products ? { id, batch_id: batchId, seller: products[side][0], sku: products[side][1], step: side ? 1 : -1 } : [];
  const renamed = kept.filter(({ products }) => !isDeepStrictEqual(products?.[0], products?.[1]));
  return [
    ...created.flatMap(({ id, status, seller, sku }) =>
      status === 'approved' ? { id, batch_id: batchId, seller, sku, step: 1 } : [],
    ),
    ...[...reopened, ...renamed].flatMap((edit) => step(edit, 0)),
    ...renamed.flatMap((edit) => step(edit, 1)),
  ];
}

/** Under a full cap, the earlier rows get the places. A row is refused once, by the first cap that it fails. */
function pastCaps(rows: Given[], counters: Counter[]): [Given, Problem][] {
  const byId = new Map(rows.map((row) => [row.id, row]));
  const refused = new Map<Given, Problem>();
  for (const { cap, step, applicationIds, incomplete: uncounted } of counters) {
    const coming = applicationIds.map((id) => byId.get(id) as Given).sort((a, b) => b.index - a.index);
    for (const row of uncounted ? coming : coming.slice(0, Math.max(0, cap.used + step - cap.limit))) {
      if (!refused.has(row)) refused.set(row, uncounted ? incomplete(row, cap) : overCap(row, cap, step));
    }
  }
  return [...refused];
}
