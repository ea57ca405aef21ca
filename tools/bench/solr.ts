import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { coreAt } from '../../test/solr/core-at.js';
import { startSolr } from '../local/solr.js';
import { type Figure, median, ratio, timeMs } from './figures.js';
import { Load } from './load.js';
import type { Rig } from './rig.js';
import { REVIEWER } from './sale.js';

const CALLERS = 50;
const GIVE_UP_MS = 30_000;

interface Index {
  core: ReturnType<typeof coreAt>;
  /** Behind the same delay as PostgreSQL and Redis. */
  SOLR_URL: string;
}

/** What keeping Solr in step costs, and how soon it shows. */
export async function measureSolr(rig: Rig): Promise<Figure[]> {
  const solr = rig.teardown.add(await startSolr({ dataDir: join(rig.folder, 'solr') }));
  const far = Object.assign(new URL(solr.url), { port: await rig.delayed(solr.port) });
  const index = { core: coreAt(solr.url), SOLR_URL: far.href };
  await index.core.warmUp();

  const [small, large] = [await rebuildPeakMb(rig, index, 10_000), await rebuildPeakMb(rig, index, 100_000)];
  const figures = [
    await visibility(rig, index),
    await throughput(rig, index),
    ratio('Rebuilding 100,000 documents against 10,000: peak memory', [large, small], 'MB', { atMost: 2 }),
  ];
  await solr.stop();
  return figures;
}

async function visibility(rig: Rig, { core, SOLR_URL }: Index): Promise<Figure> {
  const repeats = 10;
  await core.empty();
  const { sale, far, spawn } = await rig.newSale();
  await sale.stock(repeats);
  const { call, stop } = await spawn(['approve-single'], { ...far, SOLR_URL });

  let slowestMs = 0;
  for (let approved = 1; approved <= repeats; approved++) {
    const ms = await timeMs(async () => {
      await call(REVIEWER, 'POST', `/v1/applications/${sale.take()}/approve`);
      await untilApproved(core, approved);
    });
    slowestMs = Math.max(slowestMs, ms);
  }
  await stop();
  const what = `Seconds until an approval shows in Solr, slowest of ${repeats}`;
  return { what, value: slowestMs / 1_000, atMost: 2 };
}

async function throughput(rig: Rig, { core, SOLR_URL }: Index): Promise<Figure> {
  const stage = await rig.newSale();
  const off = rig.teardown.add(new Load(rig, stage));
  const on = rig.teardown.add(new Load(rig, stage, { ...stage.far, SOLR_URL }));
  const perSecond = async (load: Load): Promise<number> => (await load.sustain('checklock', CALLERS, 2_000)).perSecond;

  // Warm up the JVM's write path. An approval that skipped Solr would look fast, so check that all were indexed.
  await core.empty();
  for (let warm = 0; warm < 4; warm++) await perSecond(on);
  await untilApproved(core, stage.sale.acknowledged);

  const runs = { on: [] as number[], off: [] as number[] };
  for (let repeat = 0; repeat < 5; repeat++) {
    runs.off.push(await perSecond(off));
    const [indexed, before] = [await core.count('status:approved'), stage.sale.acknowledged];
    runs.on.push(await perSecond(on));
    await untilApproved(core, indexed + stage.sale.acknowledged - before);
  }
  await on.stop();
  await off.stop();
  const what = `Throughput with Solr against without, ${CALLERS} calling`;
  return ratio(what, [median(runs.on), median(runs.off)], 'a second', { atLeast: 0.7 });
}

/** The sweep does the whole rebuild, in a process of its own. */
async function rebuildPeakMb(rig: Rig, { core, SOLR_URL }: Index, size: number): Promise<number> {
  const { sale, far, spawn } = await rig.newSale();
  await sale.stock(size);
  await sale.pool.query('TRUNCATE index_queue; INSERT INTO index_rebuild DEFAULT VALUES');
  await core.empty();
  const sweep = await spawn(['sweep'], { ...far, SOLR_URL });
  await sweep.invoke('sweep', {}, 600_000);
  const { peak } = await sweep.memory();
  await Promise.all([sweep.stop(), core.commit()]);

  const documents = await core.count('*:*');
  if (documents !== size) throw new Error(`The rebuild wrote ${documents} of ${size} documents.`);
  return peak / 1e6;
}

async function untilApproved(core: Index['core'], count: number): Promise<void> {
  for (const end = performance.now() + GIVE_UP_MS; (await core.count('status:approved')) !== count; await sleep(10)) {
    if (performance.now() > end) throw new Error(`Solr never showed ${count} approvals.`);
  }
}
