import { QueryClient, type QueryFilters, type UseQueryResult, useQuery } from '@tanstack/preact-query';
import type { Input, Item, ListId, OperationId, Reply } from '../../api/index.js';
import { useSession } from './session.js';

// All that the page knows of the server is here. Nothing is kept once no view shows it, so a view never opens on an
// old copy. A failure is shown at once, with a button, and is not hidden behind retries.
export const queries = new QueryClient({
  defaultOptions: {
    queries: { retry: false, gcTime: 0, networkMode: 'always' },
    mutations: { gcTime: Infinity, networkMode: 'always' },
  },
});

/** A poll that hangs leaves old figures looking current, so it counts as failed sooner than other calls. */
const POLL_TIMEOUT_MS = 10_000;

export type Read<Data> = UseQueryResult<Data>;

export interface ReadOptions<Data> {
  /** Reads again this often, while the tab is in view. */
  pollMs?: number | ((data: Data | undefined) => number);
  enabled?: boolean;
  /** Keeps its data when the tab returns or something is changed, for a list whose rows must not jump. */
  pinned?: boolean;
  /** Never reads again by itself. */
  once?: boolean;
}

/** Any read. `key` must hold all that it depends on. */
export function useLoaded<Data>(
  key: unknown[],
  load: (signal: AbortSignal) => Promise<Data>,
  options: ReadOptions<NoInfer<Data>> = {},
): Read<Data> {
  const { pollMs, enabled, once, pinned = once } = options;
  return useQuery({
    queryKey: key,
    queryFn({ signal }) {
      const isPoll = pollMs && queries.getQueryData(key) !== undefined;
      return load(isPoll ? AbortSignal.any([signal, AbortSignal.timeout(POLL_TIMEOUT_MS)]) : signal);
    },
    refetchInterval: ({ state }) => (typeof pollMs === 'function' ? pollMs(state.data) : pollMs),
    refetchOnWindowFocus: !pinned,
    refetchOnReconnect: !pinned,
    enabled,
    meta: { pinned, once },
  });
}

export function useRead<Id extends OperationId>(
  id: Id,
  input: Input<Id>,
  options?: ReadOptions<Reply<Id>>,
): Read<Reply<Id>> {
  const { api } = useSession();
  return useLoaded([id, input], (signal) => api.call(id, { ...input, signal }), options);
}

/** Every page of a list. */
export function useAll<Id extends ListId>(
  id: Id,
  input: Input<Id>,
  options?: ReadOptions<Item<Id>[]>,
): Read<Item<Id>[]> {
  const { api } = useSession();
  return useLoaded([id, input, 'all'], (signal) => api.all(id, { ...input, signal }), options);
}

/** Reads again all that is shown. A read under way is dropped first, since it may have been answered before the change. */
export async function reread({ pinnedToo = false } = {}): Promise<void> {
  const filter: QueryFilters = { predicate: ({ meta }) => !meta?.once && (pinnedToo || !meta?.pinned) };
  await queries.cancelQueries(filter);
  await queries.invalidateQueries(filter);
}
