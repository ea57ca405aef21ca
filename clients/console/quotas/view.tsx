import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Status } from '../../../shared/contract/command.js';
import type { GroupRecord } from '../../api/index.js';
import { groupTexts } from '../groups/texts.js';
import { TreeBar, useTree } from '../groups/tree.js';
import { ClosingDialog } from '../overview/closing.js';
import { Button, Empty, figure, submitting } from '../parts/basics.js';
import { InDock } from '../parts/dock.js';
import { ReadState } from '../parts/read-state.js';
import { BROWSER_ZONE } from '../state/clock.js';
import { useRead } from '../state/queries.js';
import { useTexts } from '../state/session.js';
import type { Sale } from '../state/world.js';
import { CopyQuotas } from './copy.js';
import { copyTexts } from './copy-texts.js';
import { QuotaRow, type Use, UseCells } from './quota-row.js';
import { RemoveQuota } from './remove-quota.js';
import { quotaTexts } from './texts.js';
import { Transfer } from './transfer.js';
import { faultOf, useEdits } from './use-edits.js';

const POLL_MS = 5_000;
const NO_QUOTA: Use = { used: 0, limit: 0, pending: 0 };

export function Quotas({ sale }: { sale: Sale }): JSX.Element {
  const t = { ...useTexts(groupTexts), ...useTexts(quotaTexts) };
  const { copyToOthers } = useTexts(copyTexts);
  const { batch, campaign, groups, me } = sale;
  const read = useRead('getBatch', { id: batch.id }, { pollMs: POLL_MS });
  const tree = useTree(groups);
  const edits = useEdits(sale, read);
  const [act, setAct] = useState<'close' | 'reopen'>();
  const [copying, setCopying] = useState(false);
  const [giver, setGiver] = useState<string>();
  const [removing, setRemoving] = useState<GroupRecord>();
  const summary = read.data;
  if (!summary) return <ReadState reads={[read]} />;

  const quotas = new Map([...summary.groups, ...summary.groupsWithoutQuota].map((quota) => [quota.groupId, quota]));
  const quotaOf = (groupId: string): Use => quotas.get(groupId) ?? NO_QUOTA;
  const stored = new Set(summary.groups.map(({ groupId }) => groupId));
  // The summary leaves out a group that has neither a quota nor pending applications here.
  const binds = ({ id, needsQuota }: GroupRecord): boolean => quotas.get(id)?.enforced ?? needsQuota;
  function totalOf(some: GroupRecord[]): Use {
    const sum = (part: keyof Use): number => some.reduce((all, { id }) => all + quotaOf(id)[part], 0);
    return { used: sum('used'), limit: sum('limit'), pending: sum('pending') };
  }
  const figures: [string, number][] = [
    ...(Object.entries(summary.counts) as [Status, number][]).map(([status, count]): [string, number] => [
      t.statuses[status],
      count,
    ]),
    [t.uncharged, summary.uncharged],
  ];
  const hasOthers =
    !batch.archived && sale.batches.some(({ id, campaignId }) => campaignId === campaign?.id && id !== batch.id);
  const { drafts } = edits;
  const [invalid] = [...drafts].flatMap(([groupId, { text }]) => faultOf(text, quotaOf(groupId).used, t) || []);
  const hidden = drafts.size - tree.shown.filter(({ group }) => drafts.has(group.id)).length;
  const added = [...drafts].reduce((sum, [groupId, { text }]) => sum + Number(text) - quotaOf(groupId).limit, 0);

  return (
    <>
      <ReadState reads={[read]} />
      <dl class="card quota-figures">
        {figures.map(([label, count]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>
              {figure(count, t.locale)}{' '}
              {label === t.statuses.pending && summary.waitlisted > 0 && (
                <small>{t.ofThemWaiting(summary.waitlisted)}</small>
              )}
            </dd>
          </div>
        ))}
      </dl>
      <section class="card" aria-label={t.groupUse}>
        <TreeBar tree={tree}>
          {me.operator && hasOthers && (
            <Button disabled={stored.size === 0 || drafts.size > 0} onClick={() => setCopying(true)}>
              {copyToOthers}
            </Button>
          )}
          {me.operator && (
            <Button onClick={() => setAct(batch.state === 'open' ? 'close' : 'reopen')}>
              {batch.state === 'open' ? t.closeBatch : t.openBatch}
            </Button>
          )}
        </TreeBar>
        {tree.shown.length === 0 && <Empty title={groups.length === 0 ? t.noGroups : t.noMatch} />}
        <form
          id="limits"
          noValidate
          hidden={tree.shown.length === 0}
          onSubmit={submitting(() => drafts.size > 0 && !invalid && edits.save())}
        >
          <table class="quota-tree">
            <thead>
              <tr>
                <th>{t.group}</th>
                <th>{t.use}</th>
                <th class="number">{t.assignedPending}</th>
                {me.operator && (
                  <>
                    <th class="number">{t.limit}</th>
                    <td />
                  </>
                )}
              </tr>
            </thead>
            <tbody>
              {tree.shown.map((branch) => (
                <QuotaRow
                  key={branch.group.id}
                  tree={tree}
                  branch={branch}
                  own={quotaOf(branch.group.id)}
                  total={totalOf([branch.group, ...branch.below])}
                  stored={stored.has(branch.group.id)}
                  binds={binds(branch.group)}
                  edits={me.operator ? edits : undefined}
                  onTransfer={() => setGiver(branch.group.id)}
                  onRemove={() => setRemoving(branch.group)}
                />
              ))}
            </tbody>
            <tfoot>
              <tr class="subtotal">
                <th scope="row">{t.allGroups}</th>
                <UseCells use={totalOf(groups)} />
                {me.operator && <td colSpan={2} />}
              </tr>
            </tfoot>
          </table>
          <ul class="quota-key">
            {Object.entries(t.key).map(([kind, meaning]) => (
              <li key={kind} class={`is-${kind}`}>
                {meaning}
              </li>
            ))}
            {summary.waitlisted > 0 && <li>{t.pendingIncludes}</li>}
          </ul>
        </form>
      </section>
      {drafts.size > 0 && (
        <InDock>
          <div class="actions">
            <strong>{t.unsaved(drafts.size)}</strong>
            <span class={invalid ? 'outcome refused' : 'muted'}>{invalid ?? t.netChange(added)}</span>
            {hidden > 0 && <span class="muted">{t.notShown(hidden)}</span>}
            <span class="verbs group-verbs">
              <Button onClick={edits.discard}>{t.discard}</Button>
              <button type="submit" form="limits" class="primary" disabled={Boolean(invalid)}>
                {t.save}
              </button>
            </span>
          </div>
        </InDock>
      )}
      {copying && campaign && (
        <CopyQuotas sale={sale} campaign={campaign} branches={tree.branches} onClose={() => setCopying(false)} />
      )}
      {giver && (
        <Transfer
          sale={sale}
          fromGroupId={giver}
          branches={tree.branches}
          quotaOf={quotaOf}
          isExempt={(id) => !groups.some((group) => group.id === id && binds(group))}
          onClose={() => setGiver(undefined)}
        />
      )}
      {removing && (
        <RemoveQuota
          sale={sale}
          group={removing}
          limit={quotaOf(removing.id).limit}
          onClose={() => setRemoving(undefined)}
        />
      )}
      {act && (
        <ClosingDialog
          act={act}
          name={batch.name}
          slots={[summary]}
          timeZone={sale.campaign?.timeZone ?? BROWSER_ZONE}
          onClose={() => setAct(undefined)}
        />
      )}
    </>
  );
}
