import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ApplicationRecord, BatchRecord, Client, SummaryRecord } from '../../api/index.js';
import { FormDialog } from '../parts/dialog.js';
import { ReadState } from '../parts/read-state.js';
import { reviewTexts } from '../review/texts.js';
import { change } from '../state/changes.js';
import { useLoaded } from '../state/queries.js';
import { useSession, useTexts } from '../state/session.js';
import type { World } from '../state/world.js';
import { Slot } from './slot.js';
import { findTexts } from './texts.js';

const POLL_MS = 10_000;

/** One request per campaign, and one for each batch that is in none. */
async function summarise(api: Client, batches: BatchRecord[], signal: AbortSignal): Promise<SummaryRecord[]> {
  const campaignIds = [...new Set(batches.flatMap(({ campaignId }) => campaignId ?? []))];
  const found = await Promise.all([
    ...campaignIds.map(async (id) => (await api.call('getCampaignSummary', { id, signal })).batches),
    ...batches.filter(({ campaignId }) => !campaignId).map(({ id }) => api.call('getBatch', { id, signal })),
  ]);
  return found.flat();
}

interface Props {
  row: ApplicationRecord;
  batches: BatchRecord[];
  world: World;
  onClose(): void;
}

export function MoveDialog({
  row: { id, title, batchId, channelId, assignedGroupId },
  batches,
  world,
  onClose,
}: Props): JSX.Element {
  const { api } = useSession();
  const t = { ...useTexts(reviewTexts), ...useTexts(findTexts) };
  const [chosenId, choose] = useState<string>();
  const slots = useLoaded(['slots', batches.map((batch) => batch.id)], (signal) => summarise(api, batches, signal), {
    pollMs: POLL_MS,
  });
  const chosen = slots.data?.find((slot) => slot.id === chosenId);
  const groups = new Map(world.groups.map((group) => [group.id, group]));
  const assignee = groups.get(assignedGroupId ?? '');

  const mayApprove = (groupId: string | null | undefined): boolean =>
    !assignedGroupId || groupId === assignedGroupId || Boolean(groupId && mayApprove(groups.get(groupId)?.parentId));
  const approvers = world.groups.filter((group) => group.channelId === channelId && mayApprove(group.id));
  const parents = new Set(approvers.map(({ parentId }) => parentId));
  function roomIn({ groups: quotas, caps, counts }: SummaryRecord): number {
    const stored = new Map(quotas.map(({ groupId, limit, used }) => [groupId, limit - used]));
    // An exempt parent is left out, as operators are: it would make every slot look unlimited.
    const places = approvers.flatMap(
      ({ id: groupId, needsQuota }) => stored.get(groupId) ?? (needsQuota ? 0 : parents.has(groupId) ? [] : Infinity),
    );
    const unused = places.length > 0 ? places.reduce((sum, left) => sum + left) : Infinity;
    return Math.min(unused, (caps.total ?? Infinity) - counts.approved);
  }
  function move(): void {
    if (!chosen) return;
    onClose();
    const send = async (): Promise<undefined> =>
      void (await api.call('moveApplication', { id, body: { batchId: chosen.id, fromBatchId: batchId } }));
    void change({ what: t.moveTo(title, chosen.name), send });
  }

  return (
    <FormDialog title={t.moveTitle(title)} verb={t.move} disabled={!chosen} onSubmit={move} onClose={onClose}>
      {assignee && <p class="muted">{t.roomFor(assignee.name)}</p>}
      <ReadState reads={[slots]} />
      <div class="slot-choices" role="radiogroup" aria-label={t.batch}>
        {slots.data?.map((slot) => {
          const room = roomIn(slot);
          return (
            <label key={slot.id}>
              <input
                type="radio"
                name="slot"
                disabled={slot.id === batchId}
                checked={slot === chosen}
                onChange={() => choose(slot.id)}
              />
              <span>
                <Slot batch={slot} world={world} />
              </span>
              <span class="number">
                <span class={room === 0 ? 'outcome open' : undefined}>
                  {room === Infinity ? t.noLimit : t.room(room)}
                </span>
                <small>
                  {slot.id === batchId ? t.here : t.batchState[slot.state]} · {t.waiting(slot.counts.pending)}
                </small>
              </span>
            </label>
          );
        })}
      </div>
      {chosen?.state === 'closed' && <p class="notice">{t.intoClosed}</p>}
    </FormDialog>
  );
}
