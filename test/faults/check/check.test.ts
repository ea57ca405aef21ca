import { expect, test } from 'vitest';
import { check } from './check.js';
import {
  accepts,
  applicationRow,
  approvalRows,
  approve,
  batchRow,
  catches,
  changeBy,
  decisionRow,
  jobRow,
  load,
  memberRow,
  quotaRow,
  result,
  Story,
} from './story.js';

const kinds = (history) => [...new Set(check(history).map(({ kind }) => kind))];
const refused = (...results) => ({ end: 'refused', results }) as const;
const TIMED_OUT = refused(result('a', 'lock_timeout'));
const UNAVAILABLE = { end: 'refused', code: 'unavailable' } as const;
const KILLED = { end: 'unknown', code: 'killed' } as const;
const A_APPROVED = { results: [result('a', 'approved', 1)] };

const IN_FRIDAY = { user: 'operator', batchId: 'friday' };
const setLimit = (limit) => ({ kind: 'quota', ...IN_FRIDAY, groupId: 'home', limit }) as const;
const close = { kind: 'batch', ...IN_FRIDAY, channelId: 'flash', state: 'closed' } as const;
const move = { kind: 'join', user: 'operator', groupId: 'toys', channelId: 'flash', member: 'ann' } as const;
const transfer = { ...IN_FRIDAY, kind: 'transfer', fromGroupId: 'home', toGroupId: 'toys', amount: 1 };
const transferRows = (times) => [quotaRow(0, 2 - times), quotaRow(0, times, 'toys'), changeBy('operator')];
const job = { ...approve('k', 'a'), kind: 'job' } as const;
const cancel = { kind: 'cancel', user: 'ann', key: 'k' } as const;
const threeResults = [result('a', 'approved', 1), result('b', 'approved', 2), result('c', 'quota_exceeded', 2)];

const RETITLE = { ...load({ id: 'a', title: 'Toaster' }), user: 'operator' };
const RETITLED = { title: 'Toaster', revision: 2 };
const retitled = (s, status = 'pending', writes = []) =>
  s.change(RETITLE, [applicationRow('a', status, RETITLED), ...writes]);
const seeing = (seen) => ({ ...approve('k', 'a'), ...seen });
const closed = (s) => s.change(close, [batchRow('closed')]);

accepts({
  'a quota that is filled by earlier items of the same request': (s) =>
    s.stores(approve('k', 'a', 'b', 'c'), threeResults, [applicationRow('a'), applicationRow('b'), quotaRow(2)]),
  'an atomic request that fails whole': (s) =>
    s.stores({ ...approve('k', 'a', 'b', 'c'), atomic: true }, [
      result('a', 'aborted'),
      result('b', 'aborted'),
      result('c', 'quota_exceeded', 0),
    ]),
  'a dry run': (s) => s.call({ ...approve('k', 'a', 'b', 'c'), dryRun: true }, { results: threeResults }),
  'an unknown call that commits late and is replayed': (s) =>
    s
      .call(approve('k', 'a'), KILLED)
      .commit(approvalRows('k', 'a', 1))
      .call(approve('k', 'a'), { ...A_APPROVED, replayed: true }),
  'an unknown call that never commits': (s) => s.call(approve('k', 'a'), KILLED),
  'a timeout and then a retry that is decided': (s) => s.call(approve('k', 'a'), TIMED_OUT).approved('k', 'a', 1),
  'a transfer that is sent twice': (s) => s.call(transfer, {}, transferRows(1)).call(transfer, { replayed: true }),
  'a stale revision that is refused': (s) =>
    retitled(s).stores(seeing({ revisions: { a: 1 } }), [result('a', 'changed')]),
  'an edit that reopens, with its refund': (s) => retitled(s.approved('k', 'a', 1), 'pending', [quotaRow(0)]),
  'a job that ends': (s) =>
    s
      .call(job, {}, [jobRow('queued')])
      .commit(approvalRows('k', 'a', 1))
      .commit([jobRow('done', { approved: 1 })]),
  'a job that is cancelled': (s) => s.call(job, {}, [jobRow('queued')]).call(cancel, {}, [jobRow('cancelled')]),
});

catches({
  overshoot: {
    'that a later change of the limit hides': (s) =>
      s
        .approved('k1', 'a', 1)
        .approved('k2', 'b', 2)
        .approved('k3', 'c', 3)
        .change(setLimit(3), [quotaRow(3, 3)]),
    'by a limit set below what is used': (s) => s.approved('k', 'a', 1).change(setLimit(0), [quotaRow(1, 0)]),
  },
  'counter differs from rows': {
    'after a double charge': (s) => s.stores(approve('k', 'a'), A_APPROVED.results, [applicationRow('a'), quotaRow(2)]),
    'after a reopening without its refund': (s) => retitled(s.approved('k', 'a', 1)),
    'after no charge': (s) => s.stores(approve('k', 'a'), A_APPROVED.results, [applicationRow('a')]),
  },
  'answer not stored': {
    'at all': (s) => s.call(approve('k', 'a'), A_APPROVED),
    'until after it was given': (s) => s.call(approve('k', 'a'), A_APPROVED).commit(approvalRows('k', 'a', 1)),
    'in the application': (s) => s.stores(approve('k', 'a'), A_APPROVED.results),
    'for a transfer': (s) => s.call(transfer, {}),
  },
  'changed after "nothing changed"': {
    'during a lock_timeout': (s) => s.call(approve('k', 'a'), TIMED_OUT, approvalRows('k', 'a', 1)),
    'long after a lock_timeout': (s) => s.call(approve('k', 'a'), TIMED_OUT).commit(approvalRows('k', 'a', 1)),
    'while the retry of a lock_timeout runs': (s) =>
      s
        .call(approve('k', 'a'), TIMED_OUT)
        .call(approve('k', 'a'), { ...A_APPROVED, replayed: true }, approvalRows('k', 'a', 1)),
    'after unavailable': (s) => s.call(approve('k', 'a'), UNAVAILABLE, approvalRows('k', 'a', 1)),
    'in a dry run': (s) =>
      s.call({ ...approve('k', 'a'), kind: 'bulk', dryRun: true }, A_APPROVED, approvalRows('k', 'a', 1)),
    'in the set-up': (s) => s.call(close, UNAVAILABLE, [batchRow('closed'), changeBy('operator')]),
    'as a job': (s) => s.call(job, UNAVAILABLE, [jobRow('queued')]).call(cancel, {}, [jobRow('cancelled')]),
    'by a cancel': (s) => s.call(job, {}, [jobRow('queued')]).call(cancel, UNAVAILABLE, [jobRow('cancelled')]),
  },
  'quota_exceeded with room left': {
    'on its own': (s) => s.approved('k1', 'a', 1).stores(approve('k2', 'b'), [result('b', 'quota_exceeded', 2)]),
    'counting a later item of its request': (s) =>
      s
        .approved('k1', 'a', 1)
        .stores(
          approve('k2', 'b', 'c'),
          [result('b', 'quota_exceeded', 2), result('c', 'approved', 2)],
          [applicationRow('c'), quotaRow(2)],
        ),
  },
  'outcome against the rules': {
    'after a batch was closed': (s) => closed(s).approved('k', 'a', 1),
    'after its reviewer was moved': (s) => s.change(move, [memberRow('toys')]).approved('k', 'a', 1),
    'for half an atomic request': (s) =>
      s.call({ ...approve('k', 'a', 'b'), atomic: true }, KILLED, approvalRows('k', 'a', 1)),
    'as changed for what was not': (s) => s.stores(seeing({ revisions: { a: 1 } }), [result('a', 'changed')]),
    'by a reopening in a closed batch': (s) => retitled(closed(s.approved('k', 'a', 1)), 'pending', [quotaRow(0)]),
    'as not_found for what was loaded': (s) => s.stores(approve('k', 'a'), [result('a', 'not_found')]),
  },
  'two outcomes for one request': {
    'in the answers': (s) =>
      s.approved('k', 'a', 1).call(approve('k', 'a'), { results: [result('a', 'already_approved')] }),
    'in the database': (s) =>
      s.approved('k', 'a', 1).call(approve('k', 'a'), KILLED, [decisionRow('k', result('a', 'already_approved'))]),
    'under a reused key': (s) => s.approved('k', 'a', 1).approved('k', 'b', 2),
    'for a transfer': (s) => s.call(transfer, KILLED, transferRows(1)).call(transfer, {}, transferRows(2)),
  },
  'write that nobody asked for': {
    'to an application': (s) => s.commit([applicationRow('a', 'rejected')]),
    'as an edit that keeps its revision': (s) =>
      s.change(RETITLE, [applicationRow('a', 'pending', { title: 'Toaster' })]),
    'as a reviewed edit that stays approved': (s) => retitled(s.approved('k', 'a', 1), 'approved'),
    'as a closing that clears the reviewed fields': (s) => s.change(close, [batchRow('closed', [])]),
    'to a limit': (s) => s.commit([quotaRow(0, 5)]),
    'to a batch': (s) => s.commit([batchRow('closed')]),
    'as a decision': (s) => s.commit([decisionRow('k', result('a', 'forbidden'))]),
    'as half a transfer': (s) => s.call(transfer, {}, [quotaRow(0, 1), changeBy('operator')]),
  },
  'untrue answer': {
    'that a batch is closed, before it is': (s) => s.call(close, {}).commit([batchRow('closed'), changeBy('operator')]),
    'that a quota is in use': (s) => s.refuse(setLimit(1), 'quota_in_use'),
    'from a dry run': (s) =>
      s.call({ ...approve('k', 'a'), kind: 'bulk', dryRun: true }, { results: [result('a', 'quota_exceeded', 2)] }),
    'that an edit is too late, in an open batch': (s) => s.approved('k', 'a', 1).refuse(RETITLE, 'batch_closed'),
    'that a message became a job': (s) => s.call({ ...job, kind: 'message' }, {}),
    'that a key was reused': (s) => s.refuse(approve('k', 'a'), 'idempotency_key_reused'),
  },
  'decided on another revision': {
    'after an edit': (s) =>
      retitled(s).stores(seeing({ revisions: { a: 1 } }), A_APPROVED.results, [
        applicationRow('a', 'approved', { ...RETITLED, decided_revision: 2 }),
        quotaRow(1),
      ]),
    'in another batch': (s) => s.call(seeing({ batchId: 'sunday' }), A_APPROVED, approvalRows('k', 'a', 1)),
    'by a job': (s) =>
      s.call({ ...job, revisions: { a: 2 } }, {}, [jobRow('queued')]).commit(approvalRows('k', 'a', 1)),
  },
  'decided in a stopped job': {
    'after its cancel': (s) =>
      s
        .call(job, {}, [jobRow('queued')])
        .call(cancel, {}, [jobRow('cancelled')])
        .commit(approvalRows('k', 'a', 1)),
  },
  'job not finished': {
    'and still running': (s) => s.call(job, {}, [jobRow('queued')]).commit([jobRow('running')]),
    'but called done': (s) => s.call(job, {}, [jobRow('queued')]).commit([jobRow('done', { approved: 1 })]),
  },
  'slow recovery': {
    'with a timeout one lease after the last fault': (s) => s.recovered().call(approve('k', 'a'), TIMED_OUT),
    'with the database still away, though a rival is served': (s) =>
      s.recovered().granted().call(approve('k', 'a'), UNAVAILABLE).approved('rival', 'b', 1),
    'with an answer that takes another lease': (s) =>
      s.recovered().call(approve('k', 'a'), { ...A_APPROVED, answeredMs: 20_000 }, approvalRows('k', 'a', 1)),
  },
  'unexpected reply': {
    'of 500': (s) => s.call(approve('k', 'a'), { end: 'unknown', code: 'internal_error' }),
    'that never comes': (s) => s.call(approve('k', 'a'), { end: 'unknown', code: 'hung' }),
    'with a result missing': (s) => s.call(approve('k', 'a', 'b'), A_APPROVED, approvalRows('k', 'a', 1)),
  },
});

const renumbered = (events) => events.map((event, n) => ({ ...event, id: `e${n}`, sequence: String(n + 1) }));
const [LOG, COPY, STRAY] = ['log differs from changes', 'copy differs', 'published what is not logged'];
/** Its log ends with the approval of `a`, and then its reopening. */
const reopenedHistory = () => retitled(new Story().approved('k', 'a', 1), 'pending', [quotaRow(0)]).history();

test('expects an event for each change', () => {
  expect(reopenedHistory().followed.map(({ type }) => type)).toEqual([
    'batch.created',
    ...['submitted', 'submitted', 'submitted', 'approved', 'reopened'].map((verb) => `application.${verb}`),
  ]);
});

test.each([
  ['the last event missed', (log) => log.slice(0, -1), [LOG, COPY]],
  ["a batch's event missed", (log) => renumbered(log.slice(1)), [LOG, COPY]],
  ['an event missed that a later one covers', (log) => renumbered(log.toSpliced(-2, 1)), [LOG]],
  ['an event written twice', (log) => renumbered([...log, log.at(-1)]), [LOG]],
  ['two events swapped', (log) => renumbered([...log.slice(0, -2), log.at(-1), log.at(-2)]), [LOG, COPY]],
  ['a gap', (log) => log.with(-1, { ...log.at(-1), sequence: '99' }), [LOG]],
  ['an id used twice', (log) => log.with(-1, { ...log.at(-1), id: log[0].id }), [LOG, STRAY]],
  ['the wrong type', (log) => log.with(-1, { ...log.at(-1), type: 'application.revoked' }), [LOG]],
  ['stale data', (log) => log.with(-1, { ...log.at(-1), data: log.at(-2).data }), [LOG, COPY]],
])('catches a log with %s', (_name, spoil, expected) => {
  const history = reopenedHistory();
  const followed = spoil(history.followed);
  expect(kinds({ ...history, followed, published: followed })).toEqual(expected);
});

test.each([
  ['repeats and reorders', (log) => [...log.toReversed(), ...log], []],
  ['skips one event', (log) => log.toSpliced(2, 1), ['event not published']],
  ['stops before the last', (log) => log.slice(0, -1), ['event not published']],
  ['alters one', (log) => log.with(-1, { ...log.at(-1), data: {} }), [STRAY]],
  ['invents one', (log) => [...log, { ...log[0], id: 'other' }], [STRAY]],
])('judges a publisher that %s', (_name, publish, expected) => {
  const history = reopenedHistory();
  expect(kinds({ ...history, published: publish(history.followed) })).toEqual(expected);
});

test('judges the final tables even if the witness saw nothing wrong', () => {
  const quotas = [{ batchId: 'friday', groupId: 'home', limit: 2, used: 2, rows: 3 }];
  expect(kinds({ ...new Story().history(), quotas })).toEqual(['overshoot', 'counter differs from rows']);
});

const rivalApproves = (s) => s.granted().approved('rival', 'b', 1);
const alreadyApproved = (s) => s.stores(approve('again', 'b'), [result('b', 'already_approved')]);

test.each(
  Object.entries({
    'within the wait': (s) => s.timedOut('k', rivalApproves),
    'from before the wait until after it': (s) => s.granted().timedOut('k').approved('rival', 'b', 1),
  }),
)('excuses a timeout if a rival held the lock %s', (_name, tell) => {
  expect(kinds(tell(new Story().recovered()).history())).toEqual([]);
});

test.each(
  Object.entries({
    'held the lock before the wait': (s) => rivalApproves(s).timedOut('k'),
    'held the lock after the wait': (s) => rivalApproves(s.timedOut('k')),
    'held another lock': (s) => s.timedOut('k', () => s.granted('Check_Lock_toys_friday').approved('rival', 'b', 1)),
    'was decided without the lock': (s) => s.timedOut('k', () => s.approved('rival', 'b', 1)),
    'took the lock and decided nothing': (s) => s.timedOut('k', () => s.granted()),
    'took the lock and outstayed its lease': (s) => s.granted().timedOut('k').after(4_000).approved('rival', 'b', 1),
    'got an answer that needs no lock': (s) => rivalApproves(s).timedOut('k', alreadyApproved),
  }),
)('does not excuse a timeout by a rival that %s', (_name, tell) => {
  expect(kinds(tell(new Story().recovered()).history())).toEqual(['slow recovery']);
});

test('catches one already_approved that is followed by 100 timeouts over 100 s', () => {
  const story = alreadyApproved(rivalApproves(new Story()).recovered());
  for (let n = 0; n < 100; n++) story.timedOut(`k${n}`, () => story.after(1_000));
  expect(check(story.history())).toMatchObject([{ kind: 'slow recovery', calls: { length: 100 } }]);
});

test('does not take a recovery that nobody tried for a good one', () => {
  expect(kinds({ ...new Story().history(), lastFaultEndedMs: 60_000 })).toEqual(['slow recovery']);
});

test('names the calls behind a violation', () => {
  const story = new Story()
    .approved('fine', 'b', 1)
    .call(approve('k', 'a'), TIMED_OUT)
    .commit(approvalRows('k', 'a', 2));
  expect(check(story.history())).toMatchObject([{ calls: [{ request: approve('k', 'a') }] }]);
});
