import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ReceiveMessageCommand } from '@aws-sdk/client-sqs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { sqsClient } from '../../tools/local/queue.js';
import { Teardown } from '../../tools/local/teardown.js';
import { check } from '../faults/check/check.js';
import { wasTooNew } from '../faults/history.js';
import { startServers } from '../faults/rig/servers.js';
import { runSeed } from '../faults/run-seed.js';
import { neverStruck } from '../faults/storm.js';
import { clientOf, OPERATOR } from '../support/client.js';
import { httpEvent, parseReply } from '../support/events.js';
import { startFunctionProcess } from '../support/function-process.js';
import { buildRelease, isInClone, PREVIOUS_RELEASE } from '../support/previous-release.js';
import { seedSale, succeeds } from '../support/sale.js';
import { realServers, useSystem } from '../support/system.js';

describe.runIf(realServers && isInClone(PREVIOUS_RELEASE))(`${PREVIOUS_RELEASE} beside this release`, () => {
  const system = useSystem();
  const teardown = new Teardown();
  let previous: Record<string, string>;
  let old: ReturnType<typeof clientOf>;
  beforeAll(async () => {
    const folder = await mkdtemp(join(tmpdir(), 'checklock-previous-'));
    teardown.add({ stop: () => rm(folder, { recursive: true, force: true }) });
    previous = await buildRelease(PREVIOUS_RELEASE, folder);
    const { migrate: _, console: __, ...bundles } = previous;
    old = clientOf(teardown.add(await startFunctionProcess(bundles, system.settings)).invoke, system.issuer);
  });
  afterAll(() => teardown.run());

  /** Its replies lack the new fields, so they are not held to this release's OpenAPI document. */
  async function sendOld(user, method, url, body?) {
    const token = await system.issuer.sign(user, { operator: user === OPERATOR });
    const { name, event } = httpEvent(method, url, { token, body });
    return parseReply(await old.invoke(name, event));
  }
  const loadOld = ({ batch }, applications) =>
    sendOld(OPERATOR, 'POST', `/v1/batches/${batch}/applications`, { applications });
  async function takeMessages() {
    const sqs = sqsClient(system.queue.url);
    const receive = new ReceiveMessageCommand({ QueueUrl: system.queue.url, MaxNumberOfMessages: 10 });
    const { Messages = [] } = await sqs.send(receive).finally(() => sqs.destroy());
    return Messages.map(({ Body }) => JSON.parse(Body as string));
  }
  const read = (id) => succeeds(system.operator.get(`/v1/applications/${id}`));
  const review = ({ batch, channel }, reviewedFields) =>
    succeeds(system.operator.put(`/v1/batches/${batch}`, { channelId: channel, name: 'Friday', reviewedFields }));

  test('its worker leaves a job with revisions alone, and the sweep gets it finished', async () => {
    const { ann, ids, stored } = await seedSale(system);
    const [fresh, stale] = ids;
    const input = { action: 'approve', applicationIds: [fresh, stale], revisions: { [fresh]: 1, [stale]: 2 } };
    await succeeds(system.as(ann).post('/v1/jobs', input, { key: 'seen' }));
    const job = () => succeeds(system.as(ann).get('/v1/jobs/seen'));

    const first = await takeMessages();
    expect(first).toHaveLength(1);
    expect(await old.deliver(first)).toEqual([]);
    expect(await job()).toMatchObject({ state: 'queued' });
    expect(await stored()).toEqual({ used: 0, approved: [] });

    await system.sql('UPDATE jobs SET due_at = now()');
    await old.invoke('sweep', {});
    expect(await system.deliver(await takeMessages())).toEqual([]);
    expect(await job()).toMatchObject({ state: 'done', counts: { approved: 1, changed: 1 } });
    expect(await stored()).toEqual({ used: 1, approved: [fresh] });
  });

  test('it refuses a request that names a revision, and hands such a message back', async () => {
    const { ann, ids, stored } = await seedSale(system);
    const list = { applicationIds: [ids[0]], revisions: { [ids[0]]: 2 } };
    const replies = [
      await sendOld(ann, 'POST', `/v1/applications/${ids[0]}/approve`, { revision: 2 }),
      await sendOld(ann, 'POST', `/v1/applications/${ids[0]}/reject`, { revision: 2 }),
      await sendOld(ann, 'POST', '/v1/applications/approve', list),
      await sendOld(ann, 'POST', '/v1/jobs', { action: 'approve', ...list }),
    ];

    expect(replies.map(({ status }) => status)).toEqual([400, 400, 400, 400]);
    expect(await old.deliver([{ userId: ann, requestId: 'message', action: 'approve', ...list }])).toHaveLength(1);
    expect(await stored()).toEqual({ used: 0, approved: [] });
  });

  test('its edits raise the revision, and its decisions note it', async () => {
    const sale = await seedSale(system);
    const [id] = sale.ids;
    for (const title of ['Kettle', 'Kettle']) await succeeds(loadOld(sale, [{ id, title }]));

    const stale = await system.as(sale.ann).post(`/v1/applications/${id}/approve`, { revision: 1 });
    expect(stale.body.outcome).toBe('changed');
    await succeeds(sendOld(sale.ann, 'POST', `/v1/applications/${id}/approve`));
    expect(await read(id)).toMatchObject({ revision: 2, decidedRevision: 2 });
  });

  test('each of its changes has an event', async () => {
    const sale = await seedSale(system);
    const { cursor } = await succeeds(system.operator.get('/v1/events?after=latest'));
    await succeeds(loadOld(sale, [{ id: 'late', title: 'Kettle' }]));
    await succeeds(loadOld(sale, [{ id: 'late', title: 'Toaster' }]));
    for (const action of ['approve', 'revoke'])
      await succeeds(sendOld(sale.ann, 'POST', `/v1/applications/late/${action}`));
    await succeeds(sendOld(OPERATOR, 'DELETE', `/v1/applications/${sale.ids[0]}`));
    await succeeds(
      sendOld(OPERATOR, 'PUT', `/v1/batches/${sale.batch}`, {
        channelId: sale.channel,
        name: 'Friday',
        state: 'closed',
      }),
    );

    const { items } = await succeeds(system.operator.get(`/v1/events?after=${cursor}`));
    expect(items.map(({ type }) => type)).toEqual([
      ...['submitted', 'updated', 'approved', 'revoked', 'deleted'].map((verb) => `application.${verb}`),
      'batch.closed',
    ]);
    expect(items[1].data.previous).toEqual({ title: 'Kettle', revision: 1 });
    expect(items[2].data.userId).toBe(sale.ann);
  });

  test("it cannot edit a decided application's reviewed field, but can edit another", async () => {
    const sale = await seedSale(system);
    const [id, pending] = sale.ids;
    await review(sale, ['title']);
    await succeeds(system.as(sale.ann).approve(id));
    const before = [await read(id), await read(pending)];

    const refused = await loadOld(sale, [
      { id: pending, title: 'Kettle' },
      { id, title: 'Toaster' },
    ]);
    expect(refused.status).toBe(500);
    expect([await read(id), await read(pending)]).toEqual(before);
    await succeeds(loadOld(sale, [{ id, title: before[0].title, sku: 'K-1' }]));
    expect(await read(id)).toMatchObject({ status: 'approved', sku: 'K-1', revision: 2, decidedRevision: 1 });
  });

  test.each([
    ['batch', 'total'],
    ['batch', 'perSeller'],
    ['batch', 'perProduct'],
    ['campaign', 'perSeller'],
    ['campaign', 'perProduct'],
  ])("it cannot approve past a %s's %s cap, and its revoking frees the place", async (scope, name) => {
    const sale = await seedSale(system);
    const [first, second] = sale.ids;
    const campaignId = `${sale.batch}-season`;
    const capsOn = (where) => (where === scope ? { [name]: 1 } : null);
    await succeeds(sale.load(sale.ids.map((id) => ({ id, title: 'Kettle', seller: 'north', sku: 'K-1' }))));
    await succeeds(
      system.operator.put(`/v1/campaigns/${campaignId}`, {
        channelId: sale.channel,
        name: 'Season',
        caps: capsOn('campaign'),
      }),
    );
    await succeeds(system.operator.put(`/v1/batches/${sale.batch}`, { campaignId, caps: capsOn('batch') }));
    const act = (action, id, user = sale.ann) => sendOld(user, 'POST', `/v1/applications/${id}/${action}`);
    const counters = () =>
      system.sql('SELECT used, holders FROM cap_counters WHERE scope_id = ANY($1)', [[sale.batch, campaignId]]);
    const heldBy = (id) => [{ used: 1, holders: name === 'perProduct' ? [id] : [] }];

    await succeeds(act('approve', first));
    for (const user of [sale.ann, sale.head, OPERATOR]) expect((await act('approve', second, user)).status).toBe(500);
    expect(await sale.stored()).toEqual({ used: 1, approved: [first] });
    expect(await counters()).toEqual(heldBy(first));

    await succeeds(act('revoke', first));
    expect(await counters()).toEqual([{ used: 0, holders: [] }]);
    await succeeds(system.as(sale.ann).approve(second));
    expect(await counters()).toEqual(heldBy(second));
  });

  test('it cannot approve after closesAt', async () => {
    const sale = await seedSale(system);
    const [early, late] = sale.ids;
    const closeIn = (ms) =>
      succeeds(system.operator.put(`/v1/batches/${sale.batch}`, { closesAt: new Date(Date.now() + ms).toISOString() }));
    const approve = (id, user) => sendOld(user, 'POST', `/v1/applications/${id}/approve`);

    await closeIn(3_600_000);
    await succeeds(approve(early, sale.ann));
    await closeIn(-1);
    for (const user of [sale.ann, sale.head, OPERATOR]) expect((await approve(late, user)).status).toBe(500);
    expect(await sale.stored()).toEqual({ used: 1, approved: [early] });
  });

  test('both serve one database and one Redis, under load and every kind of fault', async () => {
    const { history, strikes } = await runSeed(await startServers(teardown), { seed: 1, operations: 1_000, previous });

    expect(check(history)).toEqual([]);
    expect(neverStruck(strikes)).toEqual([]);
    const approvers = history.calls.filter(({ results }) => results?.some(({ outcome }) => outcome === 'approved'));
    expect(new Set(approvers.map((call) => call.previous))).toEqual(new Set([true, false]));
    expect(history.calls.some(wasTooNew)).toBe(true);
  }, 180_000);
});
