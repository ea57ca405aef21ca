import type { Result } from '../../../shared/contract/command.js';
import { type Commit, type History, isFill, isOperator, type Row } from '../history.js';
import { decidedMs } from './closing.js';
import { rowsOf } from './ledger.js';
import { changesReviewed } from './loading.js';
import { inWords, Model, resultOf } from './model.js';
import { isPast, type Tables } from './tables.js';
import type { Report } from './violation.js';

// The waiting list, from docs/rules.md and not from the product's code.

interface Mark {
  user: string;
  groupId: string | undefined;
  /** The revision that its reviewer saw, carried forward by edits of fields that are not reviewed. */
  revision: number;
  /** As they were first stored. */
  place: number;
  stamp: string;
  /** Its reviewer could not have approved it at some moment, so a fill may drop it. */
  hopeless?: boolean;
  /** A cap by seller or product may have blocked it when a fill looked, and not those behind it. */
  mayBePassed?: boolean;
}

const DECIDING = ['approved', 'rejected', 'withdrawn', 'revoked'];
const LIMITED = ['quota_exceeded', 'cap_exceeded'];

const stampOf = (row: Row | undefined): string => `in place ${row?.waitlist_place} since ${row?.waitlisted_at}`;

/** Keeps its own marks, from the decisions and the changes, and holds the stored ones against them. */
export class WaitingLists {
  private readonly marks = new Map<string, Mark>();
  /** Those that were taken off, until the application is listed again. */
  private readonly former = new Map<string, Mark & { why: string }>();
  /** Taken off by the commit at hand, which may have failed to write their rows. */
  private readonly justOff: string[] = [];
  /** What happened, one name for each time. */
  readonly met: string[] = [];

  /** The decisions that one fill stored. `tables` stand as before the commit. */
  judgeFill(rows: Row[], tables: Tables, model: Model, blame: Report): void {
    for (const row of rows) {
      const stored = resultOf(row);
      const { applicationId: id } = stored;
      const what = `a fill by ${row.user_id} stored ${inWords(stored)}`;
      if (stored.outcome !== 'approved') {
        blame('fill stored a refusal', what);
        continue;
      }
      const [mark, former] = [this.marks.get(id), this.former.get(id)];
      const [seen, revision] = [(mark ?? former)?.revision, tables.get('applications', id)?.revision];
      if (seen && seen !== revision) blame('fill of an unseen revision', `${what} at ${revision}, seen at ${seen}`);
      if (mark?.user !== row.user_id)
        blame('fill without a mark', `${what}, ${former ? `taken off by ${former.why}` : 'which they did not list'}`);
      const older = mark && this.olderThatFits(id, mark, tables, model, decidedMs(row));
      if (older) blame('fill out of turn', `${what} ahead of ${older}`);

      const expected = attempt(model, id, mark ?? { user: row.user_id, groupId: undefined }, decidedMs(row));
      if (inWords(expected) === inWords(stored)) continue;
      const kind = LIMITED.includes(expected.outcome) ? 'fill past a limit' : 'outcome against the rules';
      blame(kind, `${what} in place of ${inWords(expected)}`);
    }
  }

  /** Follows a commit. `tables` stand as before it, and `model` has made its decisions. */
  follow(commit: Commit, tables: Tables, model: Model): void {
    const written = new Map(rowsOf(commit, 'applications').map((row) => [row.id as string, row]));
    for (const decision of rowsOf(commit, 'decisions')) {
      const { application_id: id, outcome, user_id: user } = decision;
      if (DECIDING.includes(outcome)) this.takeOff(id, isFill(decision) ? 'a fill' : `being ${outcome}`);
      const listed = model.changed.get(id);
      if (outcome !== 'waitlisted' || this.marks.has(id) || listed?.waitlisted_by !== user) continue;
      const groupId = listed?.waitlisted_group_id ?? undefined;
      const row = written.get(id);
      this.marks.set(id, {
        user,
        groupId,
        revision: listed?.revision,
        place: row?.waitlist_place,
        stamp: stampOf(row),
      });
      this.former.delete(id);
      this.met.push('listed', `listed at a full ${decision.cap ? 'cap' : 'quota'}`);
      if (isOperator(user) && groupId) this.met.push('listed by an operator for a group');
    }
    for (const [id, is] of written) {
      const [mark, was] = [this.marks.get(id), tables.get('applications', id)];
      if (!mark || !was || was.revision === is.revision) continue;
      if (was.batch_id !== is.batch_id) this.takeOff(id, 'a move');
      else if (was.assigned_group_id !== is.assigned_group_id) this.takeOff(id, 'a reassignment');
      else if (changesReviewed(tables, was, is)) this.takeOff(id, 'an edit');
      else {
        mark.revision = is.revision;
        this.met.push('kept through an edit');
      }
    }
    for (const row of rowsOf(commit, 'batches')) {
      // A closing by the clock takes effect, at the latest, when the batch is next written.
      const states = [row, tables.get('batches', row.id) ?? row];
      const closed = states.some((one) => one.state !== 'open' || one.archived || isPast(one, commit.beganMs));
      for (const [id, mark] of this.marks) {
        if (tables.get('applications', id)?.batch_id !== row.id) continue;
        if (closed || row.logged_as_past) this.takeOff(id, 'a closing');
        else if (states.some((one) => isPast(one, commit.atMs))) mark.hopeless = true;
      }
    }
  }

  /** `tables` stand as after the commit. */
  judgeMarks(commit: Commit, tables: Tables, blame: Report): void {
    const written = rowsOf(commit, 'applications').map(({ id }) => id as string);
    const ids = new Set([...this.marks.keys(), ...this.justOff, ...written]);
    const reshaped = rowsOf(commit, 'review_groups').length > 0;
    for (const id of ids) {
      const row = tables.get('applications', id);
      const mark = this.marks.get(id);
      if (mark && row) {
        const { user, groupId } = mark;
        if (groupId && !tables.get('review_groups', groupId)) this.takeOff(id, "its group's deletion");
        if (!isOperator(user) && tables.get('members', user, row.channel_id)?.group_id !== groupId)
          this.takeOff(id, "its reviewer's leaving");
        const batch = tables.get('batches', row.batch_id);
        mark.mayBePassed ||= (batch?.campaign_id ?? batch?.cap_per_seller ?? batch?.cap_per_product ?? null) !== null;
        mark.hopeless ||= !tables.isOpen(row.batch_id, commit.atMs);
        mark.hopeless ||= reshaped && attempt(new Model(tables), id, mark, commit.atMs).outcome === 'forbidden';
        if (mark.hopeless && !row.waitlisted_by) this.takeOff(id, 'being hopeless');
      }
      this.compare(id, row, blame);
    }
    this.justOff.length = 0;
  }

  /** Once all is over and the sweep has run, nobody who fits still waits. */
  judgeEnd({ calls }: History, tables: Tables, report: Report): void {
    const endMs = calls.reduce((ms, { answeredMs }) => Math.max(ms, answeredMs), 0);
    for (const [id, mark] of this.marks) {
      this.met.push('still waiting at the end');
      if (attempt(new Model(tables), id, mark, endMs).outcome === 'approved')
        report('place left free', `${id} fits, and still waits for ${mark.user}`);
    }
  }

  private olderThatFits(id: string, own: Mark, tables: Tables, model: Model, nowMs: number): string | undefined {
    const batchOf = (one: string) => tables.get('applications', one)?.batch_id;
    return [...this.marks].find(([other, mark]) => {
      if (mark.place >= own.place || mark.groupId !== own.groupId || batchOf(other) !== batchOf(id)) return false;
      if (mark.mayBePassed || mark.hopeless) return false;
      const trial = new Model(tables);
      trial.changed = new Map(model.changed);
      return attempt(trial, other, mark, nowMs).outcome === 'approved';
    })?.[0];
  }

  private compare(id: string, row: Row | undefined, blame: Report): void {
    const mark = this.marks.get(id);
    if (!row?.waitlisted_by && !row?.waitlist_place) {
      if (mark) blame('mark lost', `${id} should still wait for ${mark.user}`);
      this.marks.delete(id);
    } else if (!mark) {
      const why = this.former.get(id)?.why;
      blame(why ? 'mark left on' : 'write that nobody asked for', `${id} waits, ${why ? `after ${why}` : 'unasked'}`);
    } else {
      const found = [row.waitlisted_by, row.waitlisted_group_id, row.waitlisted_as_operator, stampOf(row)].join();
      const wanted = [mark.user, mark.groupId, isOperator(mark.user), mark.stamp].join();
      if (found !== wanted) blame('mark lost', `${id} has the mark ${found}, and should have ${wanted}`);
    }
  }

  private takeOff(id: string, why: string): void {
    const mark = this.marks.get(id);
    if (!mark) return;
    this.marks.delete(id);
    this.justOff.push(id);
    this.former.set(id, { ...mark, why });
    this.met.push(`taken off by ${why}`);
  }
}

/** What an ordinary approval by the mark's reviewer gives. */
function attempt(model: Model, id: string, { user, groupId }: Pick<Mark, 'user' | 'groupId'>, nowMs: number): Result {
  const occasion = { nowMs, told: [], unseen: [], overtaken: [] };
  return model.decide({ user, key: '', action: 'approve', ids: [id], groupId }, [id], occasion)[0] as Result;
}
