import type { JSX } from 'preact';
import { type Branch, type Tree, Twig } from '../groups/tree.js';
import { Bar, Button, figure, WHOLE_NUMBER } from '../parts/basics.js';
import { useTexts } from '../state/session.js';
import { quotaTexts } from '../text/quota.js';
import { type Edits, isLimit } from './use-edits.js';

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
  flashSale: boolean;
  /** Missing for a reader. */
  edits: Edits | undefined;
  onTransfer(): void;
}

export function QuotaRow({ tree, branch, own, total, flashSale, edits, onTransfer }: Props): JSX.Element {
  const t = useTexts(quotaTexts);
  const { id, name } = branch.group;
  const leaf = branch.below.length === 0;
  const draft = edits?.drafts.get(id);
  const overtaken = draft && draft.from !== own.limit && Number(draft.text) !== own.limit;
  const fault = draft && (!isLimit(draft.text) ? t.notALimit : Number(draft.text) < own.used && t.belowUsed(own.used));
  function type(text: string): void {
    edits?.put(id, text === String(own.limit) ? undefined : { text, from: draft?.from ?? own.limit });
  }

  return (
    <tr class={leaf ? 'quota' : 'quota subtotal'}>
      <th scope="row">
        <Twig tree={tree} branch={branch}>
          <div>
            <bdi>{name}</bdi> {!(leaf && flashSale) && <span class="badge">{t.notEnforced}</span>}
            {!leaf && own.limit > 0 && <small>{t.ownLimit(own.used, own.limit)}</small>}
            {fault && <small class="outcome refused">{fault}</small>}
            {overtaken && (
              <small class="outcome open">
                {t.overtaken(draft.from, own.limit)}{' '}
                <Button onClick={() => edits?.put(id, { ...draft, from: own.limit })}>{t.keepMine}</Button>{' '}
                <Button onClick={() => edits?.put(id, undefined)}>{t.useTheirs(own.limit)}</Button>
              </small>
            )}
          </div>
        </Twig>
      </th>
      <UseCells use={total} binds={leaf && flashSale} />
      {edits && (
        <>
          <td class={draft ? 'number unsaved' : 'number'}>
            {(leaf || own.limit > 0 || draft) && (
              <input
                {...WHOLE_NUMBER}
                aria-label={t.limitOf(name)}
                aria-invalid={Boolean(fault)}
                value={draft?.text ?? own.limit}
                onInput={(event) => type(event.currentTarget.value)}
              />
            )}
          </td>
          <td class="number">
            {own.limit > own.used && (
              <button type="button" class="quiet" aria-label={t.transferFrom(name)} onClick={onTransfer}>
                {t.transfer}
              </button>
            )}
          </td>
        </>
      )}
    </tr>
  );
}
