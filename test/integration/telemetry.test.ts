import middy from '@middy/core';
import { expect, onTestFinished, test, vi } from 'vitest';
import { connectReview, quotaLock, readReviewConfig } from '../../shared/index.js';
import { lambdaContext } from '../support/events.js';
import { seedSale } from '../support/sale.js';
import { realServers, useSystem } from '../support/system.js';

const system = useSystem();

test.runIf(realServers)(
  "each function's lines and metrics carry the id of the invocation that wrote them",
  async () => {
    const sale = await seedSale(system);
    const [a, b, c] = sale.ids;
    // With nothing at Solr's address, a search has something to log.
    const solr = await system.tapUpstash();
    await solr.stop();
    const lambda = await system.spawn({ SOLR_URL: `${solr.url}/solr/checklock` });
    const ann = lambda.as(sale.ann);

    await ann.approve(a);
    await ann.approveAll([b]);
    await lambda.deliver([{ requestId: 'r', userId: sale.ann, applicationIds: [c] }, 'not JSON']);
    // A search skips a Solr that is far behind, as this one is by now on a slow machine.
    await system.sql('DELETE FROM index_queue');
    await ann.get(`/v1/batches/${sale.batch}/applications?q=item`);
    await lambda.invoke('sweep', {});

    // The test's host numbers its invocations from 0.
    const idsOf = (matches) => [
      ...new Set(lambda.logs().flatMap((line) => (matches(line) ? line.function_request_id : []))),
    ];
    await expect.poll(() => idsOf((line) => 'CounterMismatches' in line)).toEqual(['4']);
    await expect.poll(() => idsOf((line) => line.message === 'search fell back to PostgreSQL')).toEqual(['3']);
    expect(idsOf((line) => line.message === 'message failed')).toEqual(['2']);
    expect(idsOf((line) => line.message === 'decided')).toEqual(['0', '1', '2']);
    expect(idsOf((line) => 'Outcome.approved' in line)).toEqual(['0', '1', '2']);
    expect(idsOf(() => true).sort()).toEqual(['0', '1', '2', '3', '4']);
    expect(lambda.output.join()).not.toContain('No application metrics');
  },
);

test('a failure that is answered with a problem is counted in its own invocation', async () => {
  const postgres = await system.tapPostgres();
  await postgres.stop();
  const lambda = await system.spawn({ DATABASE_URL: postgres.url });

  expect((await lambda.operator.get('/v1/channels')).status).toBe(503);
  await expect(lambda.invoke('sweep', {})).rejects.toThrow();
  await expect
    .poll(lambda.logs)
    .toContainEqual(expect.objectContaining({ FailedRequests: 1, function_request_id: '0' }));
  await expect
    .poll(lambda.logs)
    .toContainEqual(expect.objectContaining({ message: 'request failed', function_request_id: '0' }));
});

const ENDINGS = {
  answers: (handler) => handler.handler(async () => 'done'),
  throws: (handler) => handler.handler(() => Promise.reject(new Error('no'))),
  'answers early': (handler) => handler.before(() => 'early'),
  'answers from onError': (handler) => handler.onError(() => 'sorry').handler(() => Promise.reject(new Error('no'))),
};

/** One approval through a handler that has `quotaLock` and nothing else of ours. */
async function approveInOwnHandler(review, ending, afterDeciding = () => {}) {
  const sale = await seedSale(system);
  const command = { actor: { userId: sale.ann }, requestId: 'own', action: 'approve', applicationIds: [sale.ids[0]] };
  const submit = (_event, decide) => decide(command).then(afterDeciding);
  const context = lambdaContext();
  await ending(middy().use(quotaLock({ review, submit })))({}, context).catch(() => {});
  return context.awsRequestId;
}

test.each(Object.keys(ENDINGS))("quotaLock writes its metrics in a user's handler that %s", async (ending) => {
  vi.stubEnv('POWERTOOLS_METRICS_DISABLED', 'false');
  const review = connectReview(readReviewConfig(system.settings));
  vi.unstubAllEnvs();
  const written = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  onTestFinished(() => written.mockRestore());

  const id = await approveInOwnHandler(review, ENDINGS[ending]);

  expect(written.mock.calls.map(([line]) => JSON.parse(line))).toMatchObject([
    { 'Outcome.approved': 1, function_request_id: id },
  ]);
});

test.each([
  ['returns', () => {}],
  ['throws', () => Promise.reject(new Error('no'))],
])("quotaLock flushes a user's own Telemetry, when submit %s", async (_, afterDeciding) => {
  const [held, flushed] = [[], []];
  const telemetry = {
    info() {},
    warn() {},
    error() {},
    measure: (name) => held.push(name),
    flush: () => flushed.push(held.splice(0)),
  };

  await approveInOwnHandler(
    connectReview(readReviewConfig(system.settings), telemetry),
    ENDINGS.answers,
    afterDeciding,
  );

  expect(flushed[0]).toContain('Outcome.approved');
  expect(held).toEqual([]);
});
