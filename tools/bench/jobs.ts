import { sqsEvent } from '../../test/support/events.js';
import { type Figure, interleaved, ratio } from './figures.js';
import type { Rig } from './rig.js';
import { OPERATOR, REVIEWER } from './sale.js';

export const JOB_REPEATS = 3;

interface Worker {
  run(): Promise<unknown>;
  /** The peak memory of its first job. */
  firstMb: number;
  finish(): Promise<unknown>;
}

export async function measureJobs(rig: Rig): Promise<Figure[]> {
  return [...(await measureLength(rig)), await measureList(rig)];
}

/** A job of 50,000 beside one of 5,000. Time is taken in warm workers, since start-up would hide the difference. */
async function measureLength(rig: Rig): Promise<Figure[]> {
  const [large, small] = [await warmWorker(rig, 50_000), await warmWorker(rig, 5_000)];
  const times = await interleaved(JOB_REPEATS, large.run, small.run);
  await Promise.all([large.finish(), small.finish()]);
  return [
    ratio('A job of 50,000 against one of 5,000, in a warm worker: time', times, 'ms', { atMost: 11 }),
    ratio('A job of 50,000 against one of 5,000: peak memory', [large.firstMb, small.firstMb], 'MB', { atMost: 2 }),
  ];
}

/** A worker that has done one job of `size`. It has its own database, so that long jobs cannot slow the short ones. */
export async function warmWorker(rig: Rig, size: number, prepare = 'SELECT'): Promise<Worker> {
  const { sale, far, spawn } = await rig.newSale();
  await sale.stock(size * (JOB_REPEATS + 1));
  // The worst case: statistics that never learn of the job's decisions.
  await sale.pool.query('ALTER TABLE decisions SET (autovacuum_enabled = false)');
  await sale.pool.query(prepare);
  const worker = await spawn(['approve-queue'], far);
  let jobs = 0;
  function run(): Promise<unknown> {
    const event = sqsEvent([{ requestId: `job${++jobs}`, userId: REVIEWER, applicationIds: sale.take(size) }]);
    return worker.invoke('approve-queue', event, 600_000);
  }

  await run();
  const { peak } = await worker.memory();
  return { run, firstMb: peak / 1e6, finish: () => Promise.all([worker.stop(), sale.confirm(jobs * size)]) };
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
