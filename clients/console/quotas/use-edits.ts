import { useEffect } from 'preact/hooks';
import { LIMITS } from '../../../shared/contract/fields.js';
import type { SummaryRecord } from '../../api/index.js';
import { useRefusals } from '../groups/refusals.js';
import { change } from '../state/changes.js';
import { queries, type Read } from '../state/queries.js';
import { useSession, useTexts } from '../state/session.js';
import { useKept } from '../state/use-kept.js';
import type { Sale } from '../state/world.js';
import { quotaTexts } from './texts.js';

/** What is being typed, and the limit that it began from, or null if none was stored. */
export interface Draft {
  text: string;
  from: number | null;
  /** What the user has saved since, while the page has yet to read what came of it. */
  sent?: number[];
}

type Entry = [groupId: string, draft: Draft];

export interface Edits {
  drafts: Map<string, Draft>;
  put(groupId: string, draft: Draft | undefined): void;
  discard(): void;
  save(): void;
}

const isLimit = (text: string): boolean => /^\d+$/.test(text) && Number(text) <= LIMITS.quota;

/** Why a typed limit cannot be saved. */
export const faultOf = (text: string, used: number, t: typeof quotaTexts.en): string | false =>
  isLimit(text) ? Number(text) < used && t.belowUsed(used) : t.notALimit;

/** The limit that a draft may replace: the user's own save is no conflict, and a colleague's is. */
export const baseOf = ({ from, sent }: Draft, limit: number | null): number | null =>
  limit !== null && sent?.includes(limit) ? limit : from;

const limitIn = (quotas: { groupId: string; limit: number }[], id: string): number | null =>
  quotas.find(({ groupId }) => groupId === id)?.limit ?? null;

/** The edits are kept in the tab, so that a look at another view loses none. */
export function useEdits(sale: Sale, { data, dataUpdatedAt }: Read<SummaryRecord>): Edits {
  const t = useTexts(quotaTexts);
  const { api } = useSession();
  const refuse = useRefusals(sale);
  const { id: batchId, name } = sale.batch;
  const [kept, setKept] = useKept<Entry[]>(`limits.${sale.me.userId}.${batchId}`, []);

  // Only a read that follows every save tells what came of them. It does so even if a reply was lost.
  useEffect(() => {
    if (!data || kept.length === 0 || queries.isMutating() || queries.isFetching({ queryKey: ['getBatch'] })) return;
    setKept((all) =>
      all.flatMap(([groupId, draft]): Entry[] => {
        const { text } = draft;
        const limit = limitIn(data.groups, groupId);
        const isStored = isLimit(text) ? Number(text) === limit : text === '' && limit === null;
        return isStored ? [] : [[groupId, { text, from: baseOf(draft, limit) }]];
      }),
    );
  }, [dataUpdatedAt]);

  function put(groupId: string, draft: Draft | undefined): void {
    setKept((all) => {
      const others = all.filter(([id]) => id !== groupId);
      return draft ? [...others, [groupId, draft]] : others;
    });
  }

  function save(): void {
    async function send(): Promise<string> {
      // This runs after the saves before it, any of which may or may not have been stored.
      const stored = kept.some(([, { sent }]) => sent) ? await api.all('listQuotas', { id: batchId }) : [];
      const quotas = kept.map(([groupId, draft]) => ({
        batchId,
        groupId,
        limit: Number(draft.text),
        ifLimit: baseOf(draft, limitIn(stored, groupId)),
      }));
      await api.call('putQuotas', { body: { quotas } });
      return t.limitsSaved(quotas.length);
    }
    setKept(kept.map(([groupId, draft]) => [groupId, { ...draft, sent: [...(draft.sent ?? []), Number(draft.text)] }]));
    void change({ what: t.saveLimitsIn(kept.length, name), send: () => send().catch(refuse) });
  }

  return { drafts: new Map(kept), put, discard: () => setKept([]), save };
}
