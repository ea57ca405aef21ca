import type { JSX } from 'preact';
import type { ImportResult, RowChange } from '../../sheets/import/importing.js';
import { groupLabels } from '../groups/label.js';
import { nameIn } from '../groups/refusals.js';
import { valueInWords } from '../sheets/field-words.js';
import { batchLabel } from '../state/batch-label.js';
import { useSession, useTexts } from '../state/session.js';
import type { World } from '../state/world.js';
import type { Run } from './import-state.js';
import { useLabel } from './labels.js';
import { importTexts } from './texts.js';

type Line = { what: string; old?: string; value: string };

/** The rows that a dry run would store, each with the values that it replaces. */
export function Changes({ run, result, world }: { run: Run; result: ImportResult; world: World }): JSX.Element | null {
  const t = useTexts(importTexts);
  const { language } = useSession();
  const label = useLabel(run.task.kind);
  const { changes = [], created, updated } = result;
  if (changes.length === 0) return null;

  const { batches, all } = world;
  const groupLabel = groupLabels(all.groups);
  function show(field: string, value: unknown): string {
    const text = String(value ?? '');
    if (text === '') return t.noValue;
    if (['assignedGroupId', 'chargedGroupId', 'parentId'].includes(field)) return groupLabel(text);
    if (field === 'campaignId') return nameIn(all.campaigns, text);
    const batch = field === 'batchId' && batches.find(({ id }) => id === text);
    return batch ? batchLabel(batch, all.campaigns, t.locale) : valueInWords(field, text, language);
  }
  function describe({ name, before, after }: RowChange['fields'][number], isNew: boolean): Line[] {
    if (name !== 'userId')
      return [{ what: label(name), old: isNew ? undefined : show(name, before), value: show(name, after) }];
    // Of members, it has only those who leave and those who join.
    const sides = [
      [t.leaving, before],
      [t.joining, after],
    ] as const;
    return sides.flatMap(([what, users]) => (users ? { what, value: String(users) } : []));
  }
  const more = created + updated - changes.length;
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and so must take the keyboard */}
      <section class="listed" aria-label={t.whatChanges} tabIndex={0}>
        <table class="row-changes">
          <thead>
            <tr>
              <th class="number">{t.row}</th>
              <th>{t.name}</th>
              <th>{t.whatChanges}</th>
            </tr>
          </thead>
          <tbody>
            {changes.map(({ line, id, name, created, reopens, fields }) => (
              <tr key={`${line}/${id}`}>
                <td class="number">{line}</td>
                <td>
                  <bdi>{name ?? id}</bdi>
                  {name && name !== id && (
                    <small>
                      <bdi>{id}</bdi>
                    </small>
                  )}
                </td>
                <td>
                  {created && <span class="badge approved">{t.counts.created}</span>}
                  {reopens && <span class="badge pending">{t.reopens}</span>}
                  {fields
                    .flatMap((field) => describe(field, created))
                    .map(({ what, old, value }) => (
                      <div key={what}>
                        <bdi class="muted">{what}</bdi>{' '}
                        {old && (
                          <>
                            <bdi>{old}</bdi> →{' '}
                          </>
                        )}
                        <strong>
                          <bdi>{value}</bdi>
                        </strong>
                      </div>
                    ))}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      {more > 0 && <p class="muted">{t.moreFaults(more)}</p>}
    </>
  );
}
