import { expect, test } from 'vitest';
import { KEY_LOCKING } from '../../shared/lock/lock-store.js';
import { seedSale } from '../support/sale.js';
import { useSystem } from '../support/system.js';

const system = useSystem();

test.each([
  ['takes', undefined, [true, true, true, true]],
  ['refuses', 'ERR Unexpected flag in script shebang: allow-key-locking', [true, false, false, false, false]],
])('with a server that %s key locking, approvals hold the lock', async (_, refusal, flagged) => {
  const sale = await seedSale(system);
  const tap = await system.tapUpstash();
  const sent = [];
  tap.handle = (_kind, forward, body) => {
    const [command, script] = JSON.parse(body);
    // As a server that has cached nothing, so that each script is sent in full.
    if (command === 'evalsha') return Response.json({ error: 'NOSCRIPT No matching script.' }, { status: 400 });
    sent.push(script.startsWith(`${KEY_LOCKING}\n`));
    return refusal && sent.at(-1) ? Response.json({ error: refusal }, { status: 400 }) : forward();
  };
  const ann = (await system.deploy({ UPSTASH_REDIS_REST_URL: tap.url, LOCK_REQUIRED: 'true' })).as(sale.ann);

  for (const id of sale.ids.slice(0, 2)) expect((await ann.approve(id)).body.outcome).toBe('approved');
  expect(sent).toEqual(flagged);
});

test.each(['pat?x', 'pat%3Fx', 'pat%', 'a/../pat', '..', 'pat+1 &userId=pat'])(
  'the member %j joins and leaves by the query, and pat stays',
  async (userId) => {
    const sale = await seedSale(system);
    const members = async () => (await system.operator.get(`/v1/groups/${sale.group}`)).body.members;
    const url = (userId) => `/v1/groups/${sale.group}/members?${new URLSearchParams({ userId })}`;
    await system.operator.put(url('pat'));
    const before = await members();

    await system.operator.put(url(userId));
    expect((await members()).sort()).toEqual([...before, userId].sort());
    await system.operator.delete(url(userId));
    expect(await members()).toEqual(before);
  },
);
