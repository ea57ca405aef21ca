import fc from 'fast-check';
import { expect, test } from 'vitest';
import { outcomes, succeeds } from '../support/sale.js';
import { useSystem } from '../support/system.js';

const SEED = Number(process.env.SEED ?? Math.floor(Math.random() * 2 ** 31));
const SEQUENCES = 100;
/** Shrinking a failure ends here, so that it is reported before the test times out. */
const TIME_LIMIT_MS = 540_000;

// The world is small, so that steps often meet on one group and batch.
const BATCHES = ['friday', 'sunday'];
const ITEMS = [0, 1, 2];

const batch = fc.constantFrom('friday', ...BATCHES);
const group = fc.constantFrom('home', 'home', 'toys');
const items = fc.subarray(ITEMS, { minLength: 1 });
const step = (weight, act, fields) => ({
  weight,
  arbitrary: fc.record({ act: fc.constant(act), ...fields }, { noNullPrototype: true }),
});

const sequence = fc.array(
  fc.oneof(
    step(2, 'setState', { batch, state: fc.constantFrom('open', 'open', 'closed') }),
    step(5, 'setLimit', { batch, group, limit: fc.constantFrom(1, 2, 0) }),
    step(2, 'removeQuota', { batch, group }),
    step(2, 'transfer', { batch, group, amount: fc.constantFrom(1, 2) }),
    step(3, 'setParent', { group: fc.constantFrom('child', 'toys'), parent: fc.constantFrom('home', 'home', null) }),
    step(2, 'setKind', { kind: fc.constantFrom('regular', 'flash_sale') }),
    step(1, 'move', { group }),
    step(1, 'loadHistory', { batch, group }),
    step(6, 'approve', { batch, items }),
    step(2, 'revoke', { batch, items }),
  ),
  { minLength: 1, maxLength: 30, size: 'max' },
);

const system = useSystem();
const seen = new Set();
let worlds = 0;

/** A channel of its own with one reviewer, and a model that says how each request must be answered. */
class World {
  prefix = `w${++worlds}-`;
  id = (name) => this.prefix + name;
  channelId = this.id('channel');
  kind = 'flash_sale';
  memberOf = 'home';
  parents = new Map();
  states = new Map();
  /** By `batch/group`, for the quotas that are stored. */
  limits = new Map();
  /** Each approved application, with the quota that it is charged to, or null. */
  approved = new Map();

  used = (quota) => [...this.approved.values()].filter((charged) => charged === quota).length;
  room = (quota) => (this.limits.get(quota) ?? 0) - this.used(quota);
  isLeaf = (group) => ![...this.parents.values()].includes(group);
  quotaUrl = (batch, group) => `/v1/batches/${this.id(batch)}/quotas/${this.id(group)}`;
  load = (batch, applications) => system.operator.post(`/v1/batches/${this.id(batch)}/applications`, { applications });

  async allowedIf(allowed, request, refusal = 'quota_in_use') {
    const { status, body } = await request;
    expect(status < 300 ? 'done' : body.code).toBe(allowed ? 'done' : refusal);
    return allowed;
  }

  async take({ act, ...fields }) {
    // A batch is created when it is first needed, so perhaps after the tree has changed.
    if (fields.batch && !this.states.has(fields.batch)) {
      await this.setState({ batch: fields.batch, state: 'open' });
      const applications = ITEMS.map((item) => ({ id: this.id(fields.batch + item), title: 'Kettle' }));
      await succeeds(this.load(fields.batch, applications));
    }
    await this[act](fields);
    const stored = await system.sql(
      `SELECT replace(batch_id || '/' || group_id, $1, '') AS quota, quota_limit AS "limit", used,
         (SELECT count(*)::integer FROM applications WHERE (batch_id, charged_group_id) = (q.batch_id, group_id)) AS rows
       FROM quotas q WHERE starts_with(batch_id, $1)`,
      [this.prefix],
    );
    expect(new Map(stored.map(({ quota, limit }) => [quota, limit]))).toEqual(this.limits);
    for (const { quota, limit, used, rows } of stored) {
      expect(rows, quota).toBeLessThanOrEqual(limit);
      expect([used, rows], quota).toEqual([this.used(quota), this.used(quota)]);
    }
  }

  async setState({ batch, state }) {
    await succeeds(
      system.operator.put(`/v1/batches/${this.id(batch)}`, { channelId: this.channelId, name: batch, state }),
    );
    this.states.set(batch, state);
  }

  async setLimit({ batch, group, limit }) {
    const [quota, request] = [`${batch}/${group}`, system.operator.put(this.quotaUrl(batch, group), { limit })];
    if (await this.allowedIf(limit >= this.used(quota), request)) this.limits.set(quota, limit);
  }

  async removeQuota({ batch, group }) {
    const [quota, request] = [`${batch}/${group}`, system.operator.send('DELETE', this.quotaUrl(batch, group))];
    if ((await this.allowedIf(this.used(quota) === 0, request)) && this.limits.delete(quota)) seen.add('removed');
  }

  async transfer({ batch, group, amount }) {
    const other = group === 'home' ? 'toys' : 'home';
    const [from, to] = [`${batch}/${group}`, `${batch}/${other}`];
    const body = { fromGroupId: this.id(group), toGroupId: this.id(other), amount };
    const request = system.operator.post(`/v1/batches/${this.id(batch)}/quota-transfers`, body);
    if (!(await this.allowedIf(this.room(from) >= amount, request))) return;
    this.limits.set(from, this.limits.get(from) - amount).set(to, (this.limits.get(to) ?? 0) + amount);
  }

  /** The first one for a group creates it. */
  async setParent({ group, parent }) {
    const body = { channelId: this.channelId, name: group, parentId: parent && this.id(parent) };
    await succeeds(system.operator.put(`/v1/groups/${this.id(group)}`, body));
    if (this.isLeaf(parent) && BATCHES.some((batch) => this.used(`${batch}/${parent}`)))
      seen.add('split with approvals');
    this.parents.set(group, parent);
  }

  async setKind({ kind }) {
    await succeeds(system.operator.put(`/v1/channels/${this.channelId}`, { name: 'Flash', kind }));
    this.kind = kind;
  }

  async move({ group }) {
    await succeeds(system.operator.put(`/v1/groups/${this.id(group)}/members?userId=${this.id('ann')}`));
    this.memberOf = group;
  }

  async loadHistory({ batch, group }) {
    const [id, quota] = [this.id(crypto.randomUUID()), `${batch}/${group}`];
    const request = this.load(batch, [{ id, title: 'Wok', status: 'approved', chargedGroupId: this.id(group) }]);
    if (await this.allowedIf(this.room(quota) > 0, request, 'quota_exceeded')) this.approved.set(id, quota);
  }

  async decide(user, action, { batch, items }, model) {
    const applicationIds = items.map((item) => this.id(batch + item));
    expect(outcomes(await user.post(`/v1/applications/${action}`, { applicationIds }))).toEqual(
      applicationIds.map(model),
    );
  }

  approve(fields) {
    const quota = `${fields.batch}/${this.memberOf}`;
    const role = this.kind === 'regular' ? 'regular' : this.isLeaf(this.memberOf) ? 'leaf' : 'parent';
    const charged = this.limits.has(quota) || role === 'leaf';
    return this.decide(system.as(this.id('ann')), 'approve', fields, (id) => {
      if (this.approved.has(id)) return 'already_approved';
      if (this.states.get(fields.batch) === 'closed') return 'batch_closed';
      const outcome = charged && this.room(quota) === 0 ? 'quota_exceeded' : 'approved';
      if (outcome === 'approved') this.approved.set(id, charged ? quota : null);
      seen.add(`${role} ${this.limits.has(quota) ? 'with' : 'without'} a quota: ${outcome}`);
      return outcome;
    });
  }

  revoke(fields) {
    return this.decide(system.operator, 'revoke', fields, (id) => {
      if (!this.approved.has(id)) return 'already_pending';
      if (this.states.get(fields.batch) === 'closed') return 'batch_closed';
      this.approved.delete(id);
      return 'revoked';
    });
  }
}

const START = [
  { act: 'setKind', kind: 'flash_sale' },
  ...['home', 'toys'].map((group) => ({ act: 'setParent', group, parent: null })),
  { act: 'move', group: 'home' },
];
/** Tries to use whatever gap a sequence has left: splits `home`, and has it approve all that it can. */
const END = [
  { act: 'setParent', group: 'child', parent: 'home' },
  { act: 'move', group: 'home' },
  { act: 'setState', batch: 'friday', state: 'open' },
  { act: 'approve', batch: 'friday', items: ITEMS },
];

test(`a stored quota binds, in any order of set-up changes and decisions (SEED=${SEED})`, async () => {
  await fc.assert(
    fc.asyncProperty(sequence, async (steps) => {
      const world = new World();
      for (const next of [...START, ...steps, ...END]) await world.take(next);
    }),
    { seed: SEED, numRuns: SEQUENCES, interruptAfterTimeLimit: TIME_LIMIT_MS, markInterruptAsFailure: true },
  );

  expect([...seen]).toEqual(
    expect.arrayContaining([
      ...['leaf', 'parent', 'regular'].flatMap((role) => [
        `${role} with a quota: approved`,
        `${role} with a quota: quota_exceeded`,
        `${role} without a quota: ${role === 'leaf' ? 'quota_exceeded' : 'approved'}`,
      ]),
      'removed',
      'split with approvals',
    ]),
  );
}, 600_000);
