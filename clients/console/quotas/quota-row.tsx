import type { JSX } from 'preact';
import { type Branch, type Tree, Twig } from '../groups/tree.js';
import { Bar, Button, figure } from '../parts/basics.js';
import { WHOLE_NUMBER } from '../parts/fields.js';
import { useTexts } from '../state/session.js';
import { quotaTexts } from './texts.js';
import { baseOf, type Edits, faultOf } from './use-edits.js';

export interface Use {
  used: number;
  limit: number;
  pending: number;
}

/** Where the quota `binds`, what is pending beyond its unused places is marked. */
export function UseCells({ use: { used, limit, pending }, binds }: { use: Use; binds?: boolean }): JSX.Element {
  const t = useTexts(quotaTexts);
  const short = binds ? pending - (limit - used) : 0;
  return (
    <>
      <td>
        <div class="quota-use">
          <Bar label={t.used(used, limit)} value={used} max={limit} coming={pending} />
          <span class="muted">{t.used(used, limit)}</span>
        </div>
      </td>
      <td class="number">
        {short > 0 && <span class="badge pending">{t.short(short)}</span>} {figure(pending, t.locale)}
      </td>
    </>
  );
}

interface Props {
  tree: Tree;
  branch: Branch;
  own: Use;
  /** Of the group and all below it. */
  total: Use;
  /** The group has a quota of its own in this batch. */
  stored: boolean;
  binds: boolean;
  /** Missing for a reader. */
  edits: Edits | undefined;
  onTransfer(): void;
  onRemove(): void;
}

export function QuotaRow({ tree, branch, own, total, stored, binds, edits, onTransfer, onRemove }: Props): JSX.Element {
  const t = useTexts(quotaTexts);
  const { id, needsQuota } = branch.group;
  const { name, label } = branch;
  const limit = stored ? own.limit : null;
  const leaf = branch.below.length === 0;
  const draft = edits?.drafts.get(id);
  const overtaken = draft && baseOf(draft, limit) !== limit && Number(draft.text) !== limit;
  const fault = draft && faultOf(draft.text, own.used, t);
  function type(text: string): void {
    // While a save is under way, the limit that is shown is about to be replaced.
    const unchanged = text === String(limit ?? '') && !draft?.sent;
    edits?.put(id, unchanged ? undefined : { from: limit, ...draft, text });
  }

  return (
    <tr class={leaf ? 'quota' : 'quota subtotal'}>
      <th scope="row">
        <Twig tree={tree} branch={branch}>
          <div>
            <bdi>{name}</bdi> {!binds && <span class="badge">{t.notEnforced}</span>}
            {!leaf && stored && <small>{t.ownLimit(own.used, own.limit)}</small>}
            {fault && <small class="outcome refused">{fault}</small>}
            {overtaken && (
              <small class="outcome open">
                {t.overtaken(draft.from, limit)}{' '}
                <Button onClick={() => edits?.put(id, { ...draft, from: limit })}>{t.keepMine}</Button>{' '}
                <Button onClick={() => edits?.put(id, undefined)}>{t.useTheirs(limit)}</Button>
              </small>
            )}
          </div>
        </Twig>
      </th>
      <UseCells use={total} binds={leaf && binds} />
      {edits && (
        <>
          <td class={draft ? 'number unsaved' : 'number'}>
            <input
              {...WHOLE_NUMBER}
              aria-label={t.limitOf(label)}
              aria-invalid={Boolean(fault)}
              placeholder={needsQuota ? '0' : '–'}
              value={draft?.text ?? limit ?? ''}
              onInput={(event) => type(event.currentTarget.value)}
            />
          </td>
          <td class="number">
            {own.limit > own.used && (
              <Button kind="quiet" label={t.transferFrom(label)} onClick={onTransfer}>
                {t.transfer}
              </Button>
            )}{' '}
            {stored && own.used === 0 && (
              <Button kind="quiet" label={t.removeQuotaOf(label)} onClick={onRemove}>
                {t.remove}
              </Button>
            )}
          </td>
        </>
      )}
    </tr>
  );
}
