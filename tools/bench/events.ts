import { type Figure, interleaved, ratio } from './figures.js';
import { JOB_REPEATS, warmWorker } from './jobs.js';
import type { Handlers, Rig } from './rig.js';
import { BATCH, OPERATOR } from './sale.js';
import { CALLERS, crowdRates } from './variants.js';

const WITHOUT_EVENTS = 'ALTER TABLE applications DISABLE TRIGGER log_updates';
const FILTERS = [
  '',
  `batchId=${BATCH}`,
  'applicationId=a7',
  'channelId=channel',
  'type=application.approved',
  'type=batch.closed',
];

/** What writing events costs, and how reading them grows. */
export async function measureEvents(rig: Rig): Promise<Figure[]> {
  const crowd = await crowdRates(rig, 'SELECT', WITHOUT_EVENTS);
  const [logged, silent] = [await warmWorker(rig, 50_000), await warmWorker(rig, 50_000, WITHOUT_EVENTS)];
  const job = await interleaved(JOB_REPEATS, silent.run, logged.run);
  await Promise.all([logged.finish(), silent.finish()]);
  return [
    ratio(`Throughput with events against without, ${CALLERS} calling`, crowd, 'a second', { atLeast: 0.8 }),
    ratio('The same for a job of 50,000', job, 'ms without and with', { atLeast: 0.8 }),
    await worstPage(rig),
  ];
}

async function worstPage(rig: Rig): Promise<Figure> {
  const [small, large] = [await logOf(rig, 60_000), await logOf(rig, 600_000)];
  const pages: Figure[] = [];
  for (const filter of FILTERS) {
    const page = (api: Handlers) => () => api.call(OPERATOR, 'GET', `/v1/events?${filter}`);
    const what = `600,000 events against 60,000: the worst page of ${FILTERS.length} filters, \`?${filter}\``;
    pages.push(ratio(what, await interleaved(21, page(large), page(small)), 'ms', { atMost: 1.5 }));
  }
  await Promise.all([small.stop(), large.stop()]);
  return pages.reduce((worst, page) => (page.value > worst.value ? page : worst));
}

async function logOf(rig: Rig, events: number): Promise<Handlers> {
  const { sale, far, spawn } = await rig.newSale();
  await sale.load(events);
  const api = await spawn(['api'], far);
  while ((await api.call<{ more: boolean }>(OPERATOR, 'GET', '/v1/events?after=latest')).more);
  await sale.pool.query('VACUUM ANALYZE');
  return api;
}
