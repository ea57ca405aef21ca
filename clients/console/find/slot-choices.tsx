import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { isDone, type Result } from '../../../shared/contract/command.js';
import { ApiError, type ApplicationRecord, type BatchRecord, type Client } from '../../api/index.js';
import { OutcomeText } from '../parts/outcome.js';
import { type Read, useLoaded, useRead } from '../state/queries.js';
import { useSession, useTexts } from '../state/session.js';
import type { World } from '../state/world.js';
import { Slot } from './slot.js';
import { findTexts } from './texts.js';

/**
 * What keeps an application from being approved in a batch. Any but an approved one moves past every cap, so for a
 * pending one the server is asked whether it would take an approved twin there.
 */
async function denialOf(
  api: Client,
  row: ApplicationRecord,
  batchId: string,
  signal: AbortSignal,
): Promise<Result | null> {
  const { id, title, seller, sku, status } = row;
  if (status === 'approved') {
    const { results } = await api.call('moveMany', { body: { applicationIds: [id], batchId, dryRun: true }, signal });
    return results.find(({ outcome }) => !isDone(outcome)) ?? null;
  }
  if (status !== 'pending') return null;
  const applications = [{ id: crypto.randomUUID(), title, seller, sku, status: 'approved' as const }];
  return api.call('loadApplications', { id: batchId, body: { applications, dryRun: true }, signal }).then(
    () => null,
    (error) => {
      if (!(error instanceof ApiError && error.refused)) throw error;
      const { code, cap } = error.problem ?? {};
      return code === 'cap_exceeded' || code === 'incomplete'
        ? { applicationId: id, outcome: code, quota: null, cap }
        : null;
    },
  );
}

export function useDenial(row: ApplicationRecord | undefined, batchId: string | undefined): Read<Result | null> {
  const { api } = useSession();
  return useLoaded(
    ['denial', row, batchId],
    (signal) => denialOf(api, row as ApplicationRecord, batchId as string, signal),
    { enabled: Boolean(row && batchId) },
  );
}

interface Props {
  batch: BatchRecord;
  world: World;
  /** The application, if only one is to move. */
  only: ApplicationRecord | undefined;
  here: boolean;
  chosen: boolean;
  onChoose(): void;
}

/** Asks about its batch only once it is scrolled into view, since a channel may have hundreds. */
export function SlotChoice({ batch, world, only, here, chosen, onChoose }: Props): JSX.Element {
  const t = useTexts(findTexts);
  const label = useRef<HTMLLabelElement>(null);
  const [seen, setSeen] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => entries.some((each) => each.isIntersecting) && setSeen(true),
    );
    observer.observe(label.current as Element);
    return () => observer.disconnect();
  }, []);
  const summary = useRead('getBatch', { id: batch.id }, { enabled: seen }).data;
  const denial = useDenial(only, seen && !here ? batch.id : undefined).data;
  const barred = here || Boolean(denial);
  useLayoutEffect(() => {
    // A field that is disabled loses the focus, and the keyboard its place.
    if (barred && label.current?.contains(document.activeElement))
      label.current.closest('form')?.querySelector<HTMLElement>(':enabled')?.focus();
  }, [barred]);

  const all = summary?.groups.filter(({ enforced }) => enforced) ?? [];
  const own = all.find(({ groupId }) => groupId === only?.assignedGroupId);
  const sum = (field: 'used' | 'limit'): number => (own ? [own] : all).reduce((soFar, each) => soFar + each[field], 0);
  return (
    <label ref={label}>
      <input type="radio" name="slot" disabled={barred} checked={chosen} onChange={onChoose} />
      <span>
        <Slot batch={batch} world={world} />
        <small>{world.campaigns.find(({ id }) => id === batch.campaignId)?.name}</small>
        {denial && <OutcomeText result={denial} />}
      </span>
      <span class="number">
        {summary && <span>{all.length > 0 ? t.used(sum('used'), sum('limit')) : t.noQuotas}</span>}
        <small>{own && world.all.groups.find(({ id }) => id === own.groupId)?.name}</small>
        <small>{here ? t.here : summary && t.waiting(summary.counts.pending)}</small>
      </span>
    </label>
  );
}
