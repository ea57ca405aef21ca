import { sqsEvent } from '../test/support/events.js';
import { type Figure, interleaved, median, ratio, timeMs } from './figures.js';
import type { Rig } from './rig.js';
import { OPERATOR, REVIEWER } from './sale.js';

export async function measureJobs(rig: Rig): Promise<Figure[]> {
  return [...(await measureLength(rig)), await measureList(rig)];
}

/** A job of 50,000 beside one of 5,000. The worker is warm, since its start would flatter the ratio. */
async function measureLength(rig: Rig): Promise<Figure[]> {
  const { sale, far, spawn } = await rig.newSale();
  await sale.stock(75_000);
  const worker = await spawn(['approve-queue'], far);
  const peakMb = async (): Promise<number> => (await worker.memory()).peak / 1e6;

  let jobs = 0;
  async function run(size: number): Promise<number> {
    const event = sqsEvent([{ requestId: `job${++jobs}`, userId: REVIEWER, applicationIds: sale.take(size) }]);
    const ms = await timeMs(() => worker.invoke('approve-queue', event, 600_000));
    await sale.confirm(size);
    return ms;
  }

  await run(5_000);
  const smallMb = await peakMb();
  await run(5_000);
  const smallMs = median([await run(5_000), await run(5_000), await run(5_000)]);
  const [largeMs, largeMb] = [await run(50_000), await peakMb()];
  await worker.stop();
  return [
    ratio('A job of 50,000 against one of 5,000, in a warm worker: time', [largeMs, smallMs], 'ms', { atMost: 11 }),
    ratio('A job of 50,000 against one of 5,000: peak memory', [largeMb, smallMb], 'MB', { atMost: 2 }),
  ];
}

/** 1,000 jobs of 500 ids that were cancelled before they began, beside as many that are done. */
async function measureList(rig: Rig): Promise<Figure> {
  const { sale, far, spawn } = await rig.newSale();
  await sale.history(10_000);
  await sale.pool.query(`
    CREATE TEMPORARY TABLE made AS
      SELECT user_id, 'job' || n AS id FROM unnest('{cancelling,finishing}'::text[]) user_id, generate_series(1, 1000) n;
    INSERT INTO requests SELECT user_id, id, '' FROM made;
    INSERT INTO jobs (user_id, id, operator, action, total, due_at) SELECT user_id, id, false, 'approve', 500, now() FROM made;
    INSERT INTO job_chunks SELECT user_id, id, 0, array(SELECT 'a' || generate_series(1, 500)) FROM made;
    UPDATE jobs SET state = 'cancelled' WHERE user_id = 'cancelling';
    UPDATE jobs SET state = 'done', position = total, counts = '{"approved": 500}' WHERE user_id = 'finishing';
    ANALYZE`);
  const api = await spawn(['api'], far);
  const list = (userId: string) => () => api.call(OPERATOR, 'GET', `/v1/jobs?userId=${userId}&limit=1000`);
  const times = await interleaved(15, list('cancelling'), list('finishing'));
  await api.stop();
  return ratio('A list of 1,000 cancelled jobs against one of finished jobs', times, 'ms', { atMost: 1.5 });
}
