import { useEffect } from 'preact/hooks';
import { LIMITS } from '../../../shared/contract/fields.js';
import type { SummaryRecord } from '../../api/index.js';
import { useRefusals } from '../groups/refusals.js';
import { change } from '../state/changes.js';
import { reread } from '../state/queries.js';
import { useSession, useTexts } from '../state/session.js';
import { useKept } from '../state/use-kept.js';
import type { Sale } from '../state/world.js';
import { quotaTexts } from './texts.js';

/** What is being typed, and the limit that it began from, or null if none was stored. A poll changes neither. */
interface Draft {
  text: string;
  from: number | null;
}

type Entry = [groupId: string, draft: Draft];

export interface Edits {
  drafts: Map<string, Draft>;
  put(groupId: string, draft: Draft | undefined): void;
  discard(): void;
  save(): void;
}

export const isLimit = (text: string): boolean => /^\d+$/.test(text) && Number(text) <= LIMITS.quota;

/** The edits are kept in the tab, so that a look at another view loses none. */
export function useEdits(sale: Sale, summary: SummaryRecord | undefined): Edits {
  const t = useTexts(quotaTexts);
  const { api } = useSession();
  const refuse = useRefusals(sale);
  const { id: batchId, name } = sale.batch;
  const [kept, setKept] = useKept<Entry[]>(`limits.${sale.me.userId}.${batchId}`, []);
  const drafts = new Map(kept);
  // Once the server has the limit that was typed, the edit is saved, even if its reply was lost.
  useEffect(() => {
    const isSaved = ([id, { text }]: Entry): boolean =>
      isLimit(text) && summary?.groups.find(({ groupId }) => groupId === id)?.limit === Number(text);
    if (kept.some(isSaved)) setKept((all) => all.filter((entry) => !isSaved(entry)));
  }, [summary]);

  function put(groupId: string, draft: Draft | undefined): void {
    setKept((all) => {
      const others = all.filter(([id]) => id !== groupId);
      return draft ? [...others, [groupId, draft]] : others;
    });
  }

  function save(): void {
    const quotas = kept.map(([groupId, { text, from }]) => ({
      batchId,
      groupId,
      limit: Number(text),
      ifLimit: from,
    }));
    async function send(): Promise<string> {
      await api.call('putQuotas', { body: { quotas } }).catch(refuse);
      // Until the new limits are read, the fields go on showing what was typed.
      void reread().then(() => setKept((all) => all.flatMap(afterSave)));
      return t.limitsSaved(quotas.length);
    }
    void change({ what: t.saveLimitsIn(quotas.length, name), send });
  }

  /** What was typed since the save stays, and now begins from the limit that was saved. */
  function afterSave([groupId, draft]: Entry): Entry[] {
    const saved = drafts.get(groupId);
    if (!saved) return [[groupId, draft]];
    return saved.text === draft.text ? [] : [[groupId, { ...draft, from: Number(saved.text) }]];
  }

  return { drafts, put, discard: () => setKept([]), save };
}
