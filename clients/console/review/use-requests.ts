import { createContext } from 'preact';
import { useContext, useLayoutEffect, useState } from 'preact/hooks';
import { isCorrection, isRefusal, isUndecided, type Result } from '../../../shared/contract/command.js';
import { LIMITS } from '../../../shared/contract/fields.js';
import type { ApiError } from '../../api/index.js';
import { reread } from '../state/queries.js';
import { useSession } from '../state/session.js';
import { keep, readKept, type Update, useKept } from '../state/use-kept.js';
import { bodyOf, type Order, piecesOf, sendPiece } from './pieces.js';
import type { Tick } from './use-selection.js';

export interface Request extends Order {
  /** Names it to its user, who may meet it again in another view. */
  what: string;
}

/** A request that has no final answer. It is kept in the tab under its key, so that no retry acts twice. */
export interface Unfinished extends Request {
  key: string;
  /** Some try may have been applied. A later "nothing changed" does not undo that. */
  mayHaveApplied: boolean;
}

/** What the latest try came to. It is a note, and never an application's status. */
export interface Note {
  working?: boolean;
  results?: Result[];
  /** The order that has had its final answer, if its rest can go on the waiting list. */
  listable?: Order;
  /** The request, with the ticks that were refused. */
  refused?: Request;
  error?: string;
}

export interface Requests {
  unfinished: Unfinished[];
  /** By key, the newest last. */
  notes: Map<string, Note>;
  /** With `from`, it takes its ticks out of that selection, and gives them back if it is refused as a whole. */
  decide(request: Request, from?: Update<Tick[]>): Promise<void>;
  /** The reason of a refused request for all of these, so that it need not be typed again. */
  reasonFor(action: Order['action'], ticks: Tick[]): string | undefined;
  retry(request: Unfinished): void;
  dismiss(key: string): void;
  /** Jobs that were begun in this tab, and are shown until they are dismissed. */
  jobIds: string[];
  /** By job, what it was sent, if its rest can go on the waiting list. */
  listable: Record<string, Order | undefined>;
  follow(jobId: string): void;
}

export const RequestsContext = createContext<Requests>(undefined as never);
export const useRequests = (): Requests => useContext(RequestsContext);

const listableOf = (order: Order): Order | undefined =>
  order.action === 'approve' && !order.waitlist ? order : undefined;

const idsOf = (ticks: Tick[]): Set<string> => new Set(ticks.map(([id]) => id));
function without(ticks: Tick[], others: Tick[]): Tick[] {
  const ids = idsOf(others);
  return ticks.filter(([id]) => !ids.has(id));
}

/** Of a note, only a refusal outlives a reload, since it leaves something to do. */
function useNotes(name: string): [Map<string, Note>, Update<Map<string, Note>>] {
  const [notes, setNotes] = useState(() => new Map(readKept<[string, Note][]>(name, 'sessionStorage')));
  useLayoutEffect(() => {
    const refusals = [...notes].filter(([, { refused, results }]) => refused && results?.length);
    keep(name, refusals, 'sessionStorage');
  }, [notes]);
  return [notes, setNotes];
}

/** Held above the views, so that a request outlives a change of batch or view. */
export function useRequestState(userId: string): Requests {
  const { api } = useSession();
  const [unfinished, setUnfinished] = useKept<Unfinished[]>(`requests.${userId}`, []);
  const [jobIds, setJobIds] = useKept<string[]>(`jobs.${userId}`, []);
  const [listable, setListable] = useKept<Requests['listable']>(`listable.${userId}`, {});
  const [notes, setNotes] = useNotes(`notes.${userId}`);
  const [unsaid, setUnsaid] = useKept<Order | null>(`unsaid.${userId}`, null);
  const note = (key: string, next: Note): void => setNotes((all) => new Map(all).set(key, next));
  const store = (key: string, request?: Unfinished): void =>
    setUnfinished((all) => [...all.filter((other) => other.key !== key), ...(request ? [request] : [])]);
  const follow = (id: string): void => setJobIds((ids) => [...new Set([...ids, id])]);

  /** Adds to `results` piece by piece, so that a failure keeps what the pieces before it came to. */
  async function call(request: Unfinished, results: Result[], jobs: string[]): Promise<undefined> {
    const { action, batchId } = request;
    for (const [index, piece] of piecesOf(request, isCorrection(action) ? LIMITS.bulkIds : LIMITS.jobIds).entries()) {
      const key = index === 0 ? request.key : `${request.key}-${index}`;
      if (isCorrection(action) || piece.length <= LIMITS.bulkIds)
        results.push(...(await sendPiece(api, request, piece, { key })));
      else {
        const { id } = await api.call('createJob', { body: { action, batchId, ...bodyOf(request, piece) }, key });
        jobs.push(id);
        follow(id);
        setListable((all) => ({ ...all, [id]: listableOf({ ...request, ticks: piece }) }));
      }
    }
  }

  async function send(request: Unfinished, from?: Update<Tick[]>): Promise<void> {
    const { key, action, reason, ticks } = request;
    // Stored as in doubt, in case the page goes before the answer comes.
    store(key, { ...request, mayHaveApplied: true });
    note(key, { working: true });
    const results: Result[] = [];
    const jobs: string[] = [];
    const error = await call(request, results, jobs).catch((failure: ApiError) => failure);
    const mayHaveApplied =
      request.mayHaveApplied ||
      Boolean(error?.mayHaveApplied) ||
      results.some(({ outcome }) => outcome === 'outcome_unknown');
    const begun = results.length + jobs.length > 0;
    // After an expiry the user is promised their selection, so it goes back there and does not wait for a retry.
    const expired = error?.status === 401 && Boolean(from) && !begun;
    const refused = (Boolean(error?.refused) || expired) && !mayHaveApplied;
    const denied = new Set(results.filter(({ outcome }) => isRefusal(outcome)).map((each) => each.applicationId));
    const left = { ...request, ticks: refused && !begun ? ticks : ticks.filter(([id]) => denied.has(id)) };
    const final = error ? refused : !results.some(({ outcome }) => isUndecided(outcome));
    const inDoubt = (result: Result): Result =>
      mayHaveApplied && isUndecided(result.outcome) ? { ...result, outcome: 'outcome_unknown' } : result;
    store(key, final ? undefined : { ...request, mayHaveApplied });
    note(key, {
      results: results.map(inDoubt),
      error: mayHaveApplied ? undefined : error?.message,
      listable: final ? listableOf(left) : undefined,
      refused: left.ticks.length > 0 ? left : undefined,
    });
    setUnsaid((earlier) => {
      if (reason && left.ticks.length > 0) return { action, reason, ticks: left.ticks };
      return earlier?.action === action && without(earlier.ticks, ticks).length === 0 ? null : earlier;
    });
    if (refused && !begun) from?.((since) => [...ticks, ...without(since, ticks)]);
    void reread();
  }

  return {
    unfinished,
    notes,
    jobIds,
    listable,
    follow,
    decide(request, from) {
      from?.((all) => without(all, request.ticks));
      // Outcomes give way, since the rows show them. Nothing else tells of an error, so it stays until that is sent again.
      const stays = ([key, { error, refused }]: [string, Note]): boolean =>
        (Boolean(error) && refused?.what !== request.what) || unfinished.some((other) => other.key === key);
      setNotes((all) => new Map([...all].filter(stays)));
      return send({ ...request, key: crypto.randomUUID(), mayHaveApplied: false }, from);
    },
    reasonFor: (action, ticks) =>
      unsaid?.action === action && without(ticks, unsaid.ticks).length === 0 ? unsaid.reason : undefined,
    retry: (request) => void send(request),
    dismiss(key) {
      store(key);
      setNotes((all) => new Map([...all].filter(([other]) => other !== key)));
      setJobIds((ids) => ids.filter((id) => id !== key));
      setListable(({ [key]: _, ...others }) => others);
      void reread();
    },
  };
}
