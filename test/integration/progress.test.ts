import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { outcomes, seedSale, succeeds } from '../support/sale.js';
import { useSystem } from '../support/system.js';

const system = useSystem();
const inHours = (hours) => new Date(Date.now() + hours * 3_600_000).toISOString();
const NONE = { approved: 0, rejected: 0, waitlisted: 0, revoked: 0 };

async function campaign({ timeZone = 'Asia/Taipei', ...options } = {}) {
  const sale = await seedSale(system, options);
  const { channel, batch } = sale;
  await succeeds(system.operator.put(`/v1/campaigns/${channel}`, { channelId: channel, name: 'C', timeZone }));
  const slot = (id, fields) =>
    succeeds(sale.putBatch({ channelId: channel, name: 'S', campaignId: channel, ...fields }, id));
  await slot(batch, { closesAt: inHours(1) });
  const act = async (user, action, numbers, more = {}) =>
    outcomes(
      await (user ? system.as(user) : system.operator).post(`/v1/applications/${action}`, {
        applicationIds: numbers.map((n) => sale.ids[n]),
        ...more,
      }),
    );
  /** Lets time pass for what has happened so far. */
  async function pass(minutes) {
    const earlier = (column) => `${column} = ${column} - interval '${minutes} minutes'`;
    await system.sql(`UPDATE decisions SET ${earlier('decided_at')} WHERE channel_id = $1`, [channel]);
    await system.sql(
      `UPDATE applications SET ${earlier('waiting_since')}, ${earlier('waitlisted_at')} WHERE channel_id = $1`,
      [channel],
    );
  }
  const read = () => succeeds(system.operator.get(`/v1/campaigns/${channel}/progress`));
  return { ...sale, slot, act, pass, read };
}

test('an unknown campaign is named, and a reviewer may not look', async () => {
  const sale = await campaign();
  expect(await system.operator.get('/v1/campaigns/nowhere/progress')).toMatchObject({
    status: 404,
    body: { detail: expect.stringContaining('nowhere') },
  });
  expect((await system.as(sale.ann).get(`/v1/campaigns/${sale.channel}/progress`)).status).toBe(403);
});

test('each group has what waits, what is on the waiting list and what is closed, the most pressing first', async () => {
  const sale = await campaign({ limit: 1, applications: 6 });
  const [later, shut] = [`${sale.batch}-later`, `${sale.batch}-shut`];
  await sale.slot(later, { startsAt: inHours(1), endsAt: inHours(2) });
  await sale.slot(shut, {});
  await succeeds(sale.load(sale.ids.slice(0, 5).map((id) => ({ id, assignedGroupId: sale.group }))));
  const more = (into, count) =>
    Array.from({ length: count }, (_, n) => ({ id: `${into}-${n}`, title: 'T', assignedGroupId: sale.group }));
  await succeeds(sale.load(more(later, 20), later));
  await succeeds(sale.load(more(shut, 2), shut));
  await sale.slot(shut, { state: 'closed' });
  await sale.act(sale.ann, 'approve', [0, 1, 2], { waitlist: true });
  expect((await sale.read()).groups.map(({ verdict }) => verdict)).toEqual(['unknown', 'unknown']);

  await sale.pass(29);
  const { at, groups } = await sale.read();
  expect(groups).toMatchObject([
    {
      ...{ groupId: sale.group, name: 'Home', waiting: 22, waitlisted: 2, closed: 2, verdict: 'at_risk' },
      ...{ pace: { perHour: 6, minutes: 30 }, deadline: { batchId: later, due: 22 } },
    },
    { groupId: null, name: null, waiting: 1, verdict: 'unknown', pace: null, deadline: { batchId: sale.batch } },
  ]);
  expect(Math.floor((Date.parse(at) - Date.parse(groups[0].waitingSince)) / 60_000)).toBe(29);
});

test('fills, refusals, repeats, history, erasures and rejecting the rest are nobody’s work', async () => {
  const sale = await campaign({ limit: 1, applications: 5 });
  await sale.act(sale.ann, 'approve', [0, 1], { waitlist: true });
  expect(await sale.act(sale.bob, 'approve', [1], { waitlist: true })).toEqual(['waitlisted']);
  expect(await sale.act(sale.bob, 'approve', [0, 2])).toEqual(['already_approved', 'quota_exceeded']);
  await succeeds(sale.putLimit(2));
  await system.deliver([{ waitlist: true }]);
  const old = { id: `${sale.batch}-old`, title: 'T', status: 'rejected', decidedBy: 'olga', decidedAt: inHours(-0.1) };
  await succeeds(sale.load([old, { id: sale.ids[3], seller: sale.channel }]));
  for (const [path, body] of [
    ['/v1/erasures', { seller: sale.channel }],
    [`/v1/batches/${sale.batch}/reject-remaining`, { reason: 'Sold out' }],
  ]) {
    const { id, userId } = await succeeds(system.operator.post(path, body));
    await system.deliver([{ job: { userId, requestId: id } }]);
  }
  const { counts } = await succeeds(system.operator.get(`/v1/batches/${sale.batch}`));
  expect(counts).toEqual({ approved: 2, pending: 0, rejected: 3, withdrawn: 1 });

  await sale.pass(29);
  expect(await sale.read()).toMatchObject({
    groups: [{ verdict: 'nothing_waits', waitingSince: null, pace: { perHour: 4 } }],
    reviewers: [{ userId: sale.ann, ...NONE, approved: 1, waitlisted: 1 }],
    hours: [{ ...NONE, approved: 1, waitlisted: 1 }],
  });
});

test('a revoked decision stays in the history and leaves the pace', async () => {
  const sale = await campaign();
  for (const action of ['approve', 'revoke']) await sale.act(sale.ann, action, [0, 1]);
  await sale.act(sale.bob, 'reject', [0], { reason: 'No' });
  await sale.pass(29);
  expect(await sale.read()).toMatchObject({
    groups: [{ waiting: 2, pace: { perHour: 2 } }],
    reviewers: [
      { userId: sale.ann, ...NONE, approved: 2, revoked: 2 },
      { userId: sale.bob, ...NONE, rejected: 1 },
    ],
  });
});

const retitle = (sale) => succeeds(sale.load([{ id: sale.ids[0], title: 'Other' }]));
test.each([
  ['a revoke', true, 1, 'approve', (sale) => sale.act(sale.ann, 'revoke', [0])],
  ['an edit that reopens', true, 1, 'approve', retitle],
  ['a restore', true, 1, 'withdraw', (sale) => sale.act(null, 'restore', [0])],
  ['an edit that ends a listing', true, 0, 'approve', retitle],
  ['an edit while it waits', false, 1, null, retitle],
])('after %s, it waits anew: %s', async (_, anew, limit, first, then) => {
  const sale = await campaign({ limit, applications: 1 });
  if (first === 'approve') await sale.act(sale.ann, first, [0], { waitlist: true });
  if (first === 'withdraw') await sale.act(null, first, [0]);
  await sale.pass(600);
  await then(sale);
  const [{ waiting, waitingSince }] = (await sale.read()).groups;
  expect([waiting, waitingSince > inHours(-1)]).toEqual([1, anew]);
});

test.each([
  ['Asia/Kathmandu', ['05:10', '05:20', '06:10'], { '10:00:00+05:45': 1, '11:00:00+05:45': 2 }],
  ['America/New_York', ['05:10', '05:50', '06:10'], { '01:00:00-04:00': 2, '01:00:00-05:00': 1 }],
])('hours are those of the clocks in %s', async (timeZone, times, expected) => {
  const sale = await campaign({ timeZone });
  await sale.act(sale.ann, 'approve', [0, 1, 2]);
  for (const [n, time] of times.entries())
    await system.sql('UPDATE decisions SET decided_at = $2 WHERE application_id = $1', [
      sale.ids[n],
      `2025-11-02T${time}Z`,
    ]);
  expect((await sale.read()).hours).toEqual(
    Object.entries(expected).map(([hour, approved]) => ({ hour: `2025-11-02T${hour}`, ...NONE, approved })),
  );
});

test('the migration takes the time from the event log, and leaves it unknown where that has none', async () => {
  const sale = await campaign();
  await succeeds(sale.load([{ id: sale.ids[0], assignedGroupId: sale.group }]));
  for (const action of ['approve', 'revoke']) await sale.act(sale.ann, action, [0]);
  const { items } = await succeeds(system.operator.get(`/v1/events?applicationId=${sale.ids[0]}`));
  await system.sql('DELETE FROM events WHERE application_id = $1', [sale.ids[1]]);
  await system.sql(`DROP FUNCTION wait_anew CASCADE; ALTER TABLE applications DROP waiting_since;
    ${readFileSync('shared/platform/db/migrations/0022_progress.sql', 'utf8')}`);

  expect((await sale.read()).groups).toMatchObject([
    { groupId: null, waiting: 2, waitingSince: null },
    { groupId: sale.group, waiting: 1, waitingSince: items.at(-1).time },
  ]);
});
