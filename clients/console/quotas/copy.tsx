import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { LIMITS } from '../../../shared/contract/fields.js';
import { ApiError, type CampaignRecord, type SummaryRecord } from '../../api/index.js';
import { useRefusals } from '../groups/refusals.js';
import type { Branch } from '../groups/tree.js';
import { Button, figure } from '../parts/basics.js';
import { ChangeDialog } from '../parts/change-dialog.js';
import { ReadState } from '../parts/read-state.js';
import { startOf } from '../state/clock.js';
import { useLoaded } from '../state/queries.js';
import { useSession, useTexts } from '../state/session.js';
import type { Sale } from '../state/world.js';
import { copyTexts } from './copy-texts.js';

/** One group's quota in a slot that is copied to. `from` is null if it has none there. */
interface Line {
  branch: Branch;
  from: number | null;
  to: number;
  /** Why it will not have the limit that is copied. */
  differs?: 'used' | 'kept';
}

function linesOf(source: SummaryRecord | undefined, target: SummaryRecord, branches: Branch[]): Line[] {
  const [wanted, stored] = [source, target].map((slot) => new Map(slot?.groups.map((one) => [one.groupId, one])));
  return branches.flatMap((branch): Line[] => {
    const limit = wanted?.get(branch.group.id)?.limit;
    const { limit: from = null, used = 0 } = stored?.get(branch.group.id) ?? {};
    if (branch.group.archived || from === (limit ?? null)) return [];
    if (limit === undefined) return [{ branch, from, to: from ?? 0, differs: 'kept' }];
    return [used > limit ? { branch, from, to: used, differs: 'used' } : { branch, from, to: limit }];
  });
}

const changing = (lines: Line[]): Line[] => lines.filter(({ from, to }) => from !== to);

interface Props {
  sale: Sale;
  campaign: CampaignRecord;
  branches: Branch[];
  onClose(): void;
}

export function CopyQuotas({ sale, campaign, branches, onClose }: Props): JSX.Element {
  const t = useTexts(copyTexts);
  const { api } = useSession();
  const refuse = useRefusals(sale);
  // Read once, so that no poll slips a colleague's figure into what is replaced.
  const read = useLoaded(['copy', campaign.id], () => api.call('getCampaignSummary', { id: campaign.id }), {
    once: true,
  });
  const [chosen, choose] = useState<string[]>([]);
  const batches = read.data?.batches ?? [];
  const source = batches.find(({ id }) => id === sale.batch.id);
  const slots = batches
    .filter((slot) => slot !== source)
    .map((slot) => ({ slot, lines: linesOf(source, slot, branches) }));
  const targets = slots.filter(({ slot, lines }) => chosen.includes(slot.id) && changing(lines).length > 0);
  const quotas = targets.flatMap(({ slot, lines }) =>
    changing(lines).map(({ branch, from, to }) => ({
      batchId: slot.id,
      groupId: branch.group.id,
      limit: to,
      ifLimit: from,
    })),
  );
  const heldUp = slots
    .flatMap(({ slot, lines }) => (chosen.includes(slot.id) ? lines : []))
    .filter(({ differs }) => differs === 'used').length;
  const tooMany = quotas.length > LIMITS.quotasAtOnce || targets.length > LIMITS.batchesAtOnce;
  const start = (slot: SummaryRecord): string => startOf(slot, campaign.timeZone, t.locale);
  const what = t.copyOf(sale.batch.name);

  async function send(): Promise<string> {
    await api
      .call('putQuotas', { body: { quotas } })
      .catch(refuse)
      .catch(async (error: unknown) => {
        if (error instanceof ApiError && error.refused) {
          const slot = batches.find(({ id }) => id === error.problem?.quota?.batchId);
          error.message = t.notCopied(slot && `${slot.name} ${start(slot)}`.trim(), error.message);
          await read.refetch();
        }
        throw error;
      });
    return t.copied(quotas.length, targets.length);
  }

  return (
    <ChangeDialog
      title={what}
      verb={quotas.length > 0 ? t.change(quotas.length) : t.copy}
      disabled={quotas.length === 0 || tooMany}
      changeOf={() => ({ what, send })}
      onClose={onClose}
    >
      <ReadState reads={[read]} />
      {source && (
        <>
          <p class="muted">{t.hint(start(source))}</p>
          <div class="group-verbs">
            <Button onClick={() => choose(slots.flatMap(({ slot }) => (slot.state === 'open' ? slot.id : [])))}>
              {t.chooseOpen}
            </Button>
            <Button onClick={() => choose([])}>{t.chooseNone}</Button>
          </div>
          <ul class="copy-slots">
            {slots.map(({ slot, lines }) => {
              const ticked = chosen.includes(slot.id);
              const toggle = (): void => choose(ticked ? chosen.filter((id) => id !== slot.id) : [...chosen, slot.id]);
              return (
                <li key={slot.id}>
                  <label class="check">
                    <input type="checkbox" checked={ticked} onChange={toggle} />
                    <span>
                      <bdi>{slot.name}</bdi>{' '}
                      {slot.state === 'closed' && <span class="badge">{t.batchState.closed}</span>}{' '}
                      <small>{start(slot)}</small>
                    </span>{' '}
                    <small>{t.changes(changing(lines).length)}</small>
                  </label>
                  {ticked && <Lines lines={lines} />}
                </li>
              );
            })}
          </ul>
        </>
      )}
      {heldUp > 0 && <p class="notice">{t.heldUp(heldUp)}</p>}
      {tooMany && <p class="outcome refused">{t.tooMany}</p>}
    </ChangeDialog>
  );
}

function Lines({ lines }: { lines: Line[] }): JSX.Element {
  const t = useTexts(copyTexts);
  return (
    <ul class="copy-lines">
      {lines.map(({ branch: { group, label }, from, to, differs }) => (
        <li key={group.id}>
          <bdi>{label}</bdi>{' '}
          <span class="number">
            {from !== to &&
              `${from === null ? (group.needsQuota ? t.none : t.notEnforced) : figure(from, t.locale)} → `}
            <strong>{figure(to, t.locale)}</strong>
          </span>{' '}
          {differs && <small class="outcome open">{t.differs[differs](to)}</small>}
        </li>
      ))}
    </ul>
  );
}
