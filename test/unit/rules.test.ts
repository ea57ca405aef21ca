import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { decideRound } from '../../shared/approvals/round.js';
import { ACTIONS, isRefusal, STATUSES } from '../../shared/contract/command.js';

const SEED = Number(process.env.SEED ?? 20_261_111);
const check = (property) => fc.assert(property, { seed: SEED, numRuns: 1_000 });

const GROUPS = [
  { id: 'top', subtree: ['top', 'home', 'toys'] },
  { id: 'home', subtree: ['home'] },
  { id: 'toys', subtree: ['toys'] },
];
const GROUP_OF = { head: 'top', ann: 'home', bob: 'home', cat: 'toys' };
const IDS = ['a', 'b', 'c', 'd', 'e', 'f'];

const application = (id, fields = {}) => ({
  id,
  batchId: 'friday',
  revision: 1,
  status: 'pending',
  assignedGroupId: null,
  chargedGroupId: null,
  decidedGroupId: null,
  decidedAt: null,
  ...fields,
});

function stateOf({ applications = [application('a')], open = true, flashSale = true, spare = 1, limited = 'home' }) {
  const used = (groupId) => applications.filter(({ chargedGroupId }) => chargedGroupId === groupId).length;
  return {
    nowMs: 0,
    applications,
    batches: [{ id: 'friday', channelId: 'flash', open, flashSale }],
    groups: GROUPS,
    members: Object.entries(GROUP_OF).map(([userId, groupId]) => ({ userId, groupId, channelId: 'flash' })),
    quotas: [{ groupId: limited, batchId: 'friday', limit: used(limited) + spare, used: used(limited) }],
    counters: [],
    requests: [],
    decisions: [],
    abandonedAttempts: [],
  };
}

const taskOf = ({ userId = 'ann', requestId = 'r', ...fields }) => ({
  attempt: `try-${requestId}`,
  requestId,
  fingerprint: requestId,
  actor: { userId, operator: userId === 'olivia' },
  action: 'approve',
  applicationIds: ['a'],
  channelIds: ['flash'],
  reason: null,
  deadlineMs: 1,
  atomic: false,
  dryRun: false,
  job: false,
  ...fields,
});

test('a task sees the places under a cap that earlier tasks of its round took, but not those of a dry run', () => {
  const cap = { scope: 'batch', id: 'friday', per: 'total', limit: 1, used: 0 };
  const state = stateOf({ applications: IDS.map((id) => application(id)), spare: 9 });
  const tasks = ['a', 'b', 'c'].map((id) => taskOf({ requestId: id, applicationIds: [id], dryRun: id === 'a' }));
  const { verdicts } = decideRound({ ...state, counters: [{ cap, applicationIds: IDS }] }, tasks);
  expect(verdicts.map(({ results }) => results[0].outcome)).toEqual(['approved', 'approved', 'cap_exceeded']);
});

/** The state as the database would give it after saving. */
function saved(state, { decisions, applications, quotas }) {
  const name = (task) => ({ userId: task.actor.userId, requestId: task.requestId });
  return {
    ...state,
    applications: state.applications.map((old) => applications.find(({ next }) => next.id === old.id)?.next ?? old),
    quotas: state.quotas.map((old) => quotas.find(({ groupId }) => groupId === old.groupId) ?? old),
    requests: [...state.requests, ...decisions.map(({ task }) => ({ ...name(task), fingerprint: task.fingerprint }))],
    decisions: [
      ...state.decisions,
      ...decisions.map(({ task, result }) => ({ ...name(task), attempt: task.attempt, ...result })),
    ],
  };
}

const approvedByHome = { status: 'approved', chargedGroupId: 'home', decidedGroupId: 'home' };

describe('the first line that fits gives the outcome', () => {
  test.each([
    ['approve', 'stranger', { ...approvedByHome }, {}, 'forbidden', null],
    ['approve', 'cat', { assignedGroupId: 'home' }, {}, 'forbidden', null],
    ['approve', 'ann', { assignedGroupId: 'top' }, {}, 'forbidden', null],
    ['approve', 'ann', approvedByHome, { open: false }, 'already_approved', null],
    ['approve', 'olivia', { status: 'rejected' }, { open: false }, 'batch_closed', null],
    ['approve', 'ann', { status: 'rejected' }, { spare: 0 }, 'invalid_state', null],
    ['approve', 'ann', { status: 'withdrawn' }, {}, 'invalid_state', null],
    ['approve', 'olivia', { assignedGroupId: 'home' }, { spare: 0 }, 'approved', null],
    ['approve', 'cat', {}, { flashSale: false }, 'approved', null],
    ['approve', 'ann', {}, { spare: 0, flashSale: false }, 'quota_exceeded', 0],
    ['approve', 'head', {}, { limited: 'top' }, 'approved', 1],
    ['approve', 'head', {}, { spare: 0, limited: 'top' }, 'quota_exceeded', 0],
    ['approve', 'head', { assignedGroupId: 'home' }, { spare: 0 }, 'approved', null],
    ['approve', 'ann', {}, { spare: 0 }, 'quota_exceeded', 0],
    ['approve', 'cat', {}, {}, 'quota_exceeded', 0],
    ['approve', 'ann', { assignedGroupId: 'home' }, {}, 'approved', 1],
    ['reject', 'cat', {}, {}, 'rejected', null],
    ['reject', 'ann', { status: 'rejected' }, { open: false }, 'already_rejected', null],
    ['reject', 'ann', {}, { open: false }, 'batch_closed', null],
    ['reject', 'ann', approvedByHome, {}, 'invalid_state', null],
    ['revoke', 'bob', approvedByHome, {}, 'revoked', 0],
    ['revoke', 'head', approvedByHome, {}, 'revoked', 0],
    ['revoke', 'cat', approvedByHome, {}, 'forbidden', null],
    ['revoke', 'head', { status: 'approved' }, {}, 'forbidden', null],
    ['revoke', 'olivia', { status: 'approved' }, {}, 'revoked', null],
    ['revoke', 'cat', { status: 'rejected', decidedGroupId: 'toys' }, {}, 'revoked', null],
    ['revoke', 'ann', {}, {}, 'already_pending', null],
    ['revoke', 'ann', approvedByHome, { open: false }, 'batch_closed', null],
    ['revoke', 'olivia', { status: 'withdrawn' }, {}, 'invalid_state', null],
    ['withdraw', 'head', {}, {}, 'forbidden', null],
    ['withdraw', 'olivia', approvedByHome, { open: false }, 'withdrawn', 0],
    ['withdraw', 'olivia', { status: 'withdrawn' }, {}, 'already_withdrawn', null],
  ])('%s by %s of %j with %j is %s', (action, userId, fields, sale, outcome, used) => {
    const state = stateOf({ applications: [application('a', fields)], ...sale });
    const [result] = decideRound(state, [taskOf({ action, userId })]).verdicts[0].results;
    expect([result.outcome, result.quota?.used ?? null]).toEqual([outcome, used]);
  });

  test('an unknown application is not found, even by a stranger', () => {
    const { verdicts } = decideRound(stateOf({}), [taskOf({ userId: 'stranger', applicationIds: ['z'] })]);
    expect(verdicts[0].results).toEqual([{ applicationId: 'z', outcome: 'not_found', quota: null }]);
  });

  test.each([
    ['is past its deadline', { nowMs: 2 }],
    ['was abandoned', { abandonedAttempts: ['try-r'] }],
  ])('a task that %s changes nothing', (_, fields) => {
    const { verdicts, changes } = decideRound({ ...stateOf({}), ...fields }, [taskOf({})]);
    expect(verdicts).toEqual([{ results: [], replayed: false, cause: 'out_of_time' }]);
    expect(Object.values(changes).flat()).toEqual([]);
  });
});

describe(`for any sale and any commands (SEED=${SEED})`, () => {
  const anyFields = fc.oneof(
    { weight: 3, arbitrary: fc.record({ assignedGroupId: fc.constantFrom(null, null, 'home', 'toys') }) },
    fc.constant(approvedByHome),
    fc.record({ status: fc.constantFrom(...STATUSES) }),
  );
  const mostly = fc.constantFrom(true, true, true, false);
  const anyState = fc
    .record({
      applications: fc.tuple(...IDS.map((id) => anyFields.map((fields) => application(id, fields)))),
      open: mostly,
      flashSale: mostly,
      spare: fc.nat(3),
    })
    .map(stateOf);
  const anyTasks = fc
    .array(
      fc.record({
        userId: fc.constantFrom('ann', 'ann', 'bob', 'cat', 'head', 'olivia', 'stranger'),
        action: fc.constantFrom('approve', 'approve', ...ACTIONS),
        applicationIds: fc.shuffledSubarray([...IDS, 'unknown'], { minLength: 1 }),
        atomic: mostly.map((yes) => !yes),
      }),
      { minLength: 1, maxLength: 8 },
    )
    .map((tasks) => tasks.map((fields, index) => taskOf({ ...fields, requestId: `r${index}` })));

  const forAll = (holds) => () => check(fc.property(anyState, anyTasks, holds));

  test(
    'no answer shows a quota exceeded, and the counter equals the rows',
    forAll((state, tasks) => {
      const { verdicts, changes } = decideRound(state, tasks);
      const after = saved(state, changes);
      const shown = verdicts.flatMap(({ results }) => results.flatMap(({ quota }) => quota ?? []));
      expect(shown.filter(({ used, limit }) => used < 0 || used > limit)).toEqual([]);
      const charged = after.applications.filter(({ chargedGroupId }) => chargedGroupId);
      expect(charged.map(({ status, chargedGroupId }) => [status, chargedGroupId])).toEqual(
        Array(after.quotas[0].used).fill(['approved', 'home']),
      );
    }),
  );

  test(
    'one round gives what one transaction per task would, and leaves its input alone',
    forAll((state, tasks) => {
      const untouched = structuredClone(state);
      let stepwise = state;
      const verdicts = tasks.map((task) => {
        const round = decideRound(stepwise, [task]);
        stepwise = saved(stepwise, round.changes);
        return round.verdicts[0];
      });
      const together = decideRound(state, tasks);
      expect(together.verdicts).toEqual(verdicts);
      expect(saved(state, together.changes)).toEqual(stepwise);
      expect(state).toEqual(untouched);
    }),
  );

  test(
    'sending everything again gives the same results and changes nothing',
    forAll((state, tasks) => {
      const first = decideRound(state, tasks);
      const retries = tasks.map((task) => ({ ...task, attempt: 'again' }));
      const second = decideRound(saved(state, first.changes), retries);
      expect(second.verdicts).toEqual(first.verdicts.map((verdict) => ({ ...verdict, replayed: true })));
      expect(Object.values(second.changes).flat()).toEqual([]);
      expect(decideRound(state, [...tasks, ...retries]).changes).toEqual(first.changes);
    }),
  );

  test(
    'an atomic task with a refusal changes no application and no quota',
    forAll((state, [task]) => {
      const { verdicts, changes } = decideRound(state, [{ ...task, atomic: true }]);
      if (verdicts[0].results.some(({ outcome }) => isRefusal(outcome))) {
        expect([...changes.applications, ...changes.quotas]).toEqual([]);
      } else expect(verdicts).toEqual(decideRound(state, [{ ...task, atomic: false }]).verdicts);
    }),
  );

  test(
    'a dry run foretells the outcomes and stores nothing',
    forAll((state, [task]) => {
      const dry = decideRound(state, [{ ...task, dryRun: true }]);
      expect(dry.verdicts).toEqual(decideRound(state, [task]).verdicts);
      expect(Object.values(dry.changes).flat()).toEqual([]);
    }),
  );

  test(
    'outside an atomic task, only a full quota is exceeded',
    forAll((state, tasks) => {
      const { verdicts } = decideRound(
        state,
        tasks.map((task) => ({ ...task, atomic: false })),
      );
      const refused = verdicts.flatMap(({ results }) => results.filter(({ outcome }) => outcome === 'quota_exceeded'));
      expect(refused.filter(({ quota }) => quota.used !== quota.limit)).toEqual([]);
    }),
  );
});
