import { isDone, isRefusal, type Result } from '../../../shared/contract/command.js';
import type { ApplicationRecord } from '../../api/index.js';
import { useLoaded } from '../state/queries.js';
import { useSession } from '../state/session.js';
import { piecesOf, sendPiece } from './pieces.js';
import { useRequests } from './use-requests.js';
import { lacksRoom } from './waiting.js';

const POLL_MS = 5_000;

/** What the user's latest request left to say about a row. */
export interface RowNote {
  result: Result | undefined;
  /** The revision that the request named. */
  seen: number | undefined;
}

/** These tell of the application's past. Every other refusal tells of a state of things, which may end. */
const isLasting = ({ outcome }: Result): boolean => !isRefusal(outcome) || outcome === 'changed';

/** A refusal stays on its row only while a dry run of the same order still meets it. */
export function useRowNotes(shown: ApplicationRecord[]): Map<string, RowNote> {
  const { api } = useSession();
  const notes = [...useRequests().notes];
  const rows = new Map(shown.map((row) => [row.id, row]));
  const results = new Map(
    notes
      .flatMap(([, note]) => note.results ?? [])
      .filter(({ applicationId }) => rows.has(applicationId))
      .map((result) => [result.applicationId, result]),
  );
  const passing = [...results.values()].filter((each) => !isLasting(each)).map(({ applicationId }) => applicationId);
  const orders = notes.flatMap(([, { refused }]) => refused ?? []);

  const again = useLoaded(
    ['refusals', notes.map(([key, { working }]) => [key, working]), passing],
    async (signal) => {
      const still: Result[] = [];
      for (const order of orders) {
        for (const piece of piecesOf({ ...order, ticks: order.ticks.filter(([id]) => passing.includes(id)) })) {
          const now = await sendPiece(api, order, piece, { dryRun: true, signal });
          // After one that fits, a lack of room may be the dry run's own doing.
          const fits = now.findIndex(({ outcome }) => isDone(outcome));
          still.push(...now.filter((each, index) => fits < 0 || index < fits || !lacksRoom(each)));
        }
      }
      return still;
    },
    { enabled: passing.length > 0, pollMs: POLL_MS },
  );

  function current(result: Result): Result | undefined {
    const { applicationId, outcome } = result;
    const { status, waitlistedAt } = rows.get(applicationId) as ApplicationRecord;
    if (isDone(outcome) || (outcome.startsWith('already_') && outcome !== `already_${status}`)) return;
    if (lacksRoom(result) && waitlistedAt) return;
    if (isLasting(result)) return result;
    if (again.error) return;
    return again.data?.find((each) => each.applicationId === applicationId && each.outcome === outcome);
  }
  const seen = new Map(orders.flatMap(({ ticks }) => ticks.filter(([id]) => rows.has(id)).map(([id, at]) => [id, at])));
  return new Map([...results].map(([id, result]) => [id, { result: current(result), seen: seen.get(id) }]));
}
