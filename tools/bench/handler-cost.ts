import { type Figure, interleaved, ratio } from './figures.js';
import type { Rig } from './rig.js';
import { REVIEWER } from './sale.js';

const MB = 1_000_000;

/** One bulk request of 1,000 beside one single approval, through the bundled handlers. */
export async function measureBulk(rig: Rig): Promise<Figure[]> {
  const repeats = 25;
  const { sale, far, spawn } = await rig.newSale();
  await sale.stock(repeats * 1_001);
  const { call, stop } = await spawn(['approve-single', 'approve-batch'], far);

  const times = await interleaved(
    repeats,
    () => call(REVIEWER, 'POST', '/v1/applications/approve', { applicationIds: sale.take(1_000) }),
    () => call(REVIEWER, 'POST', `/v1/applications/${sale.take()}/approve`),
  );
  await Promise.all([sale.confirm(repeats * 1_001), stop()]);
  return [ratio('A bulk request of 1,000 against a single approval', times, 'ms', { atMost: 5 })];
}

/** One process serves 100,000 single approvals, with its logs and metrics on. */
export async function measureMemory(rig: Rig): Promise<Figure[]> {
  const { sale, near, spawn } = await rig.newSale();
  await sale.stock(100_000);
  const { call, memory, stop } = await spawn(['approve-single'], { ...near, DATABASE_POOL_SIZE: '10' });

  async function memoryAfter(approvals: number): ReturnType<typeof memory> {
    let left = approvals;
    const keepApproving = async (): Promise<void> => {
      while (left-- > 0) await call(REVIEWER, 'POST', `/v1/applications/${sale.take()}/approve`);
    };
    await Promise.all(Array.from({ length: 50 }, keepApproving));
    await sale.confirm(approvals);
    return memory();
  }

  const [early, late] = [await memoryAfter(10_000), await memoryAfter(90_000)];
  await stop();
  return (['heap', 'resident'] as const).map((kind) => {
    const what = `A handler's ${kind} memory after 100,000 approvals against 10,000`;
    return ratio(what, [late[kind] / MB, early[kind] / MB], 'MB', { atMost: 1.5 });
  });
}
