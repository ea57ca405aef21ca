import type { RequestName } from '../contract/command.js';
import { JOB_ERRORS } from '../jobs/errors.js';
import { type Chunk, noteProgress } from '../jobs/progress.js';
import { decideChunk, Obstacle, type Turn } from '../jobs/worker.js';
import { gaveUpOnLock } from '../platform/db/database.js';
import type { Services } from '../services.js';
import { indexVisibly } from '../solr/indexing.js';
import { blank, claimChunk } from './applications.js';
import { finish } from './finish.js';
import { forgetFormer, nextFormer, scrubHistory } from './history.js';

/** One step of an erasure. What is left to do is read from the tables each time, so any worker can take the next. */
export const eraseTurn: Turn = async (worker, job, chunk) => {
  const { services } = worker;
  try {
    if (!chunk.command) return void (await advance(services, job, chunk));
    const command = { ...chunk.command, action: 'withdraw' as const };
    return await decideChunk(worker, job, { ...chunk, command }, async () => {
      await blank(services.db, command);
      await services.publisherQueue?.wake();
    });
  } catch (error) {
    if (gaveUpOnLock(error)) return 'rows_busy';
    throw error;
  }
};

async function advance(services: Services, job: RequestName, { position, sellerKey: key }: Chunk): Promise<void> {
  const { db } = services;
  if (key === null) return finish(db, job, key);
  if (await claimChunk(db, job, position, key)) return;

  const former = await nextFormer(db, key);
  if (former.length === 0) return finish(db, job, key);
  await scrubHistory(db, { userId: job.userId, operator: true }, key, former);
  await services.publisherQueue?.wake();
  const ids = former.map(({ id }) => id);
  await indexVisibly(services, ids).catch((cause) => {
    throw new Obstacle(JOB_ERRORS.solr_unavailable, { cause });
  });
  await forgetFormer(db, key, former);
  await noteProgress(db, job);
}
