import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { ApiError, type GroupRecord, unlessNotFound } from '../../api/index.js';
import { groupLabels } from '../groups/label.js';
import { useRefusals } from '../groups/refusals.js';
import { ChangeDialog } from '../parts/change-dialog.js';
import { useSession, useTexts } from '../state/session.js';
import type { Sale } from '../state/world.js';
import { quotaTexts } from './texts.js';

export function RemoveQuota(props: { sale: Sale; group: GroupRecord; limit: number; onClose(): void }): JSX.Element {
  const { sale, group, onClose } = props;
  const t = useTexts(quotaTexts);
  const { api } = useSession();
  const refuse = useRefusals(sale);
  const [ifLimit, setIfLimit] = useState(props.limit);
  const label = groupLabels(sale.groups)(group.id);
  const what = t.removeQuotaOf(label);

  async function send(): Promise<undefined> {
    await api
      .call('deleteQuota', { id: sale.batch.id, groupId: group.id, query: { ifLimit: String(ifLimit) } })
      .catch(unlessNotFound)
      .catch((error: unknown) => {
        const { code, quota } = (error instanceof ApiError && error.problem) || {};
        if (code === 'quota_changed' && quota) setIfLimit(quota.limit);
        if (code === 'quota_in_use' && quota) throw new Error(t.usedSoKept(label, quota.used));
        refuse(error);
      });
  }
  return (
    <ChangeDialog title={what} verb={t.remove} danger changeOf={() => ({ what, send })} onClose={onClose}>
      <p>
        {t.limitIs(ifLimit)} {group.needsQuota ? t.thenNone : t.thenExempt}
      </p>
    </ChangeDialog>
  );
}
