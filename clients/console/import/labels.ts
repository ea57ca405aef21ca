import { ATTRIBUTE_PREFIX } from '../../sheets/table/headers.js';
import { useAttributes } from '../review/differences.js';
import type { ImportKind } from '../sheets/worker.js';
import { useTexts } from '../state/session.js';
import { importTexts } from './texts.js';

/** What a field, or `attributes.NAME`, is called. */
export function useLabel(kind: ImportKind): (target: string) => string {
  const t = useTexts(importTexts);
  const attributes = useAttributes();
  const labels: Record<string, string> = { ...t.fields, ...t.columnFields, id: t.ids[kind], campaignId: t.campaign };
  return (target) =>
    target.startsWith(ATTRIBUTE_PREFIX)
      ? attributes.label(target.slice(ATTRIBUTE_PREFIX.length))
      : (labels[target] ?? target);
}
