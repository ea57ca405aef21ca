import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { groupLabels } from '../groups/label.js';
import { useRefusals } from '../groups/refusals.js';
import { type Branch, groupOptions } from '../groups/tree.js';
import { ChangeDialog } from '../parts/change-dialog.js';
import { WHOLE_NUMBER } from '../parts/fields.js';
import type { Change } from '../state/changes.js';
import { useSession, useTexts } from '../state/session.js';
import type { Sale } from '../state/world.js';
import type { Use } from './quota-row.js';
import { quotaTexts } from './texts.js';

interface TransferProps {
  sale: Sale;
  fromGroupId: string;
  branches: Branch[];
  quotaOf(groupId: string): Use;
  isExempt(groupId: string): boolean;
  onClose(): void;
}

export function Transfer({ sale, fromGroupId, branches, quotaOf, isExempt, onClose }: TransferProps): JSX.Element {
  const t = useTexts(quotaTexts);
  const { api } = useSession();
  const refuse = useRefusals(sale);
  const [toGroupId, setToGroupId] = useState('');
  const [from, to] = [quotaOf(fromGroupId), quotaOf(toGroupId)];
  const labelOf = groupLabels(sale.groups);
  const [fromName, toName] = [labelOf(fromGroupId), labelOf(toGroupId)];

  function changeOf(form: FormData): Change {
    const body = { fromGroupId, toGroupId, amount: Number(form.get('amount')) };
    async function send(key: string): Promise<string> {
      await api.call('transferQuota', { id: sale.batch.id, body, key }).catch(refuse);
      return t.transferred(body.amount, fromName, toName);
    }
    return { what: t.transferOf(body.amount, fromName, toName), send };
  }

  return (
    <ChangeDialog title={t.transferFrom(fromName)} verb={t.transfer} changeOf={changeOf} onClose={onClose}>
      <p>
        <strong>{t.unused(from.limit - from.used)}</strong> · {t.used(from.used, from.limit)} ·{' '}
        {t.pending(from.pending)}
      </p>
      <label>
        {t.to}
        <select name="to" required value={toGroupId} onChange={(event) => setToGroupId(event.currentTarget.value)}>
          <option value="" />
          {groupOptions(branches.filter(({ group }) => group.id !== fromGroupId))}
        </select>
        {toGroupId && (
          <small>
            {toName} · {isExempt(toGroupId) ? t.exemptSoFar : t.used(to.used, to.limit)} · {t.pending(to.pending)}
          </small>
        )}
      </label>
      <label>
        {t.amount}
        <input {...WHOLE_NUMBER} pattern="[1-9][0-9]{0,8}" title={t.atLeastOne} name="amount" required />
      </label>
    </ChangeDialog>
  );
}
