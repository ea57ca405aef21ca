import fc from 'fast-check';
import { expect, test } from 'vitest';
import { succeeds } from '../support/sale.js';
import { useSystem } from '../support/system.js';

const SEED = Number(process.env.SEED ?? Math.floor(Math.random() * 2 ** 31));
const SEQUENCES = 150;
/** Shrinking a failure ends here, so that it is reported before the test times out. */
const TIME_LIMIT_MS = 75_000;

// The world is small, so that steps often meet on one group and batch.
const BATCHES = ['friday', 'sunday'];
const HOMES = { ann: 'home', bob: 'toys' };
const ITEMS = [0, 1, 2, 3];

const batch = fc.constantFrom(...BATCHES);
const user = fc.constantFrom(...Object.keys(HOMES));
const group = fc.constantFrom('home', 'toys');
const state = fc.constantFrom('closed', 'open');
const limit = fc.constantFrom(1, 2, 0);
const items = fc.subarray(ITEMS, { minLength: 1 });
const step = (weight, act, fields) => ({
  weight,
  arbitrary: fc.record({ act: fc.constant(act), ...fields }, { noNullPrototype: true }),
});

const sequence = fc.array(
  fc.oneof(
    step(3, 'setState', { batch, state }),
    step(5, 'setLimit', { batch, group, limit }),
    step(2, 'transfer', { batch, from: group, amount: fc.constantFrom(1, 2) }),
    step(3, 'setParent', { group: fc.constantFrom('child', 'toys', 'home'), parent: fc.option(group, { freq: 3 }) }),
    step(2, 'setKind', { kind: fc.constantFrom('regular', 'flash_sale') }),
    step(1, 'move', { user, group }),
    step(1, 'loadHistory', { batch, group }),
    step(2, 'approve', { batch, user, items }),
    step(1, 'revoke', { batch, user, items }),
  ),
  { minLength: 1, maxLength: 24, size: 'max' },
);

const system = useSystem();
const seen = new Set();
let worlds = 0;

/**
 * A channel of its own, and a model that knows only which requests succeeded. It does not say which should be refused:
 * whatever was allowed, a limit that has bound a group holds until it is brought to 0.
 */
class World {
  prefix = `w${++worlds}-`;
  channelId = this.id('channel');
  kind = 'flash_sale';
  parents = new Map();
  members = new Map();
  batches = new Set();
  loaded = 0;
  quotas = BATCHES.flatMap((batch) =>
    Object.values(HOMES).map((group) => ({ batch, group, limit: 0, bound: false, approved: new Set() })),
  );

  id(name) {
    return this.prefix + name;
  }

  quota(batch, group) {
    return this.quotas.find((quota) => quota.batch === batch && quota.group === group);
  }

  async allowed(request) {
    const { status, body } = await request;
    if (status >= 300) expect(status, JSON.stringify(body)).toBe(409);
    seen.add(body?.code);
    return status < 300;
  }

  async start() {
    await this.setKind({ kind: 'flash_sale' });
    for (const [user, group] of Object.entries(HOMES)) {
      const body = { channelId: this.channelId, name: group, members: [this.id(user)] };
      await succeeds(system.operator.put(`/v1/groups/${this.id(group)}`, body));
      this.members.set(user, group);
    }
  }

  async take({ act, ...fields }) {
    await this[act](fields);
    for (const quota of this.quotas) {
      const binds = this.kind === 'flash_sale' && ![...this.parents.values()].includes(quota.group);
      quota.bound = quota.limit > 0 && (quota.bound || binds);
      expect(quota.approved.size, `approvals of ${quota.group} in ${quota.batch}`).toBeLessThanOrEqual(quota.limit);
    }
  }

  /** The first one for a batch creates it. */
  async setState({ batch, state }) {
    const body = { channelId: this.channelId, name: batch, state };
    if (!(await this.allowed(system.operator.put(`/v1/batches/${this.id(batch)}`, body)))) return;
    if (this.batches.has(batch)) return;
    this.batches.add(batch);
    const applications = ITEMS.map((item) => ({ id: this.id(batch + item), title: 'Kettle' }));
    await succeeds(this.load(batch, applications));
  }

  async setLimit({ batch, group, limit }) {
    const url = `/v1/batches/${this.id(batch)}/quotas/${this.id(group)}`;
    if (await this.allowed(system.operator.put(url, { limit }))) this.quota(batch, group).limit = limit;
  }

  async transfer({ batch, from, amount }) {
    const to = from === 'home' ? 'toys' : 'home';
    const body = { fromGroupId: this.id(from), toGroupId: this.id(to), amount };
    if (!(await this.allowed(system.operator.post(`/v1/batches/${this.id(batch)}/quota-transfers`, body)))) return;
    this.quota(batch, from).limit -= amount;
    this.quota(batch, to).limit += amount;
  }

  /** The first one for `child` creates it. */
  async setParent({ group, parent }) {
    const body = { channelId: this.channelId, name: group, parentId: parent && this.id(parent) };
    if (await this.allowed(system.operator.put(`/v1/groups/${this.id(group)}`, body))) this.parents.set(group, parent);
  }

  async setKind({ kind }) {
    if (await this.allowed(system.operator.put(`/v1/channels/${this.channelId}`, { name: 'Flash', kind })))
      this.kind = kind;
  }

  async move({ user, group }) {
    await succeeds(system.operator.put(`/v1/groups/${this.id(group)}/members/${this.id(user)}`));
    this.members.set(user, group);
  }

  load(batch, applications) {
    return system.operator.post(`/v1/batches/${this.id(batch)}/applications`, { applications });
  }

  async loadHistory({ batch, group }) {
    const id = this.id(`old${++this.loaded}`);
    const old = { id, title: 'Wok', status: 'approved', chargedGroupId: this.id(group) };
    if (await this.allowed(this.load(batch, [old]))) this.quota(batch, group).approved.add(id);
  }

  async decide(action, { batch, user, items }, outcome) {
    const applicationIds = items.map((item) => this.id(batch + item));
    const { results } = await succeeds(system.as(this.id(user)).post(`/v1/applications/${action}`, { applicationIds }));
    for (const result of results) seen.add(result.outcome);
    return results.filter((result) => result.outcome === outcome);
  }

  async approve(fields) {
    const quota = this.quota(fields.batch, this.members.get(fields.user));
    for (const { applicationId, quota: charged } of await this.decide('approve', fields, 'approved')) {
      seen.add(quota.bound ? 'approved while bound' : 'approved while free');
      if (quota.bound) expect(charged?.groupId, `the group charged for ${applicationId}`).toBe(this.id(quota.group));
      if (charged) quota.approved.add(applicationId);
    }
  }

  async revoke(fields) {
    for (const { applicationId } of await this.decide('revoke', fields, 'revoked'))
      for (const { approved } of this.quotas) approved.delete(applicationId);
  }

  /** Tries to use whatever gap the sequence has left: opens each batch, and has each bound group approve all it can. */
  async exploit() {
    for (const { batch, group } of this.quotas.filter(({ bound }) => bound)) {
      await this.take({ act: 'setState', batch, state: 'open' });
      if (this.members.get('ann') !== group) await this.take({ act: 'move', user: 'ann', group });
      await this.take({ act: 'approve', batch, user: 'ann', items: group === 'home' ? ITEMS.slice(1) : ITEMS });
    }
  }
}

test(`no order of set-up changes and approvals gets round a quota (SEED=${SEED})`, async () => {
  console.info(`Repeat this run with SEED=${SEED}`);
  await fc.assert(
    fc.asyncProperty(fc.record({ friday: state, sunday: state }), sequence, async (firstStates, steps) => {
      const world = new World();
      await world.start();
      for (const next of steps) {
        // A batch is created when it is first needed, so perhaps after the tree has changed.
        if (next.batch && !world.batches.has(next.batch))
          await world.take({ act: 'setState', batch: next.batch, state: firstStates[next.batch] });
        await world.take(next);
      }
      await world.exploit();
    }),
    { seed: SEED, numRuns: SEQUENCES, interruptAfterTimeLimit: TIME_LIMIT_MS },
  );

  // Refusing everything would also let nobody round a quota.
  expect([...seen]).toEqual(expect.arrayContaining(['approved while bound', 'quota_exceeded', 'quota_exemption']));
});
