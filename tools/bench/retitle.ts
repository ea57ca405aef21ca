import type { LoadRecord } from '../../shared/contract/records.js';
import { type Figure, rounded } from './figures.js';
import type { Rig } from './rig.js';
import { BATCH, OPERATOR } from './sale.js';

const SIZE = 10_000;

/** A small load that touches large rows: each has 50 attributes of 500 characters, which the load leaves out. */
export async function measureRetitle(rig: Rig): Promise<Figure[]> {
  const { sale, far, spawn } = await rig.newSale();
  await sale.stock(SIZE);
  // Digests, because repeated text would be compressed to almost nothing.
  await sale.pool.query(`
    UPDATE applications SET attributes = (
      SELECT json_object_agg('attribute' || n, (SELECT left(string_agg(md5(n || '/' || part), ''), 500) FROM generate_series(1, 16) part))
      FROM generate_series(1, 50) n)`);
  const api = await spawn(['api'], far);
  const applications = sale.take(SIZE).map((id) => ({ id, title: `Kettle ${id}` }));

  const started = performance.now();
  const { updated } = await api.call<LoadRecord>(OPERATOR, 'POST', `/v1/batches/${BATCH}/applications`, {
    applications,
  });
  const from = `${rounded(performance.now() - started)} ms`;
  const { peak } = await api.memory();
  await api.stop();
  if (updated !== SIZE) throw new Error(`The load changed ${updated} applications, not ${SIZE}.`);
  return [{ what: 'Retitling 10,000 applications of 25 KB: peak memory in MB', value: peak / 1e6, atMost: 400, from }];
}
