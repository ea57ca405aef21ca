import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Client } from '../../api/index.js';
import { ReadState } from '../parts/read-state.js';
import { useLoaded } from '../state/queries.js';
import { useSession, useTexts } from '../state/session.js';
import type { Sale } from '../state/world.js';
import { piecesOf, sendPiece } from './pieces.js';
import { isWaiting, type Tick } from './use-selection.js';
import { waitingTexts } from './waiting-texts.js';

const hasCaps = (owner?: { caps?: object | null }): boolean =>
  Object.values(owner?.caps ?? {}).some((limit) => limit !== null);

/** Whether something waits for the quota that undoing these refunds, or may wait for their room under a cap. */
async function awaited(api: Client, { batch, campaign }: Sale, ticks: Tick[]): Promise<'quota' | 'cap' | null> {
  // A decision stays its group's to undo, also where the application is assigned to another.
  const approvals = ticks.filter(([, , obstacle]) => obstacle === 'already_approved' || obstacle === 'forbidden');
  if (approvals.length === 0) return null;
  const within = hasCaps(campaign) ? { campaignId: campaign?.id } : { batchId: batch.id };
  const entries = await api.all('findApplications', { query: { ...within, waitlisted: 'true' } });
  if (entries.length === 0) return null;

  const order = { action: 'revoke' as const, ticks: [...approvals, ...ticks.filter(isWaiting)] };
  const undone = new Map<string, string | undefined>();
  for (const piece of piecesOf(order))
    for (const { applicationId, outcome, quota } of await sendPiece(api, order, piece, { dryRun: true }))
      if (outcome === 'revoked') undone.set(applicationId, quota?.groupId);
  const staying = entries.filter(({ id }) => !undone.has(id));
  if (staying.length === 0 || !approvals.some(([id]) => undone.has(id))) return null;
  const refunded = new Set(undone.values());
  if (staying.some(({ batchId, waitlistGroupId: id }) => batchId === batch.id && id && refunded.has(id)))
    return 'quota';
  return hasCaps(batch) || hasCaps(campaign) ? 'cap' : null;
}

/** Says who would get the places. `onNone` is called if the first answer is that nobody would. */
export function Successors({ sale, ticks, onNone }: { sale: Sale; ticks: Tick[]; onNone?(): void }): JSX.Element {
  const { api } = useSession();
  const t = useTexts(waitingTexts);
  const read = useLoaded(['awaited', sale.batch.id, ticks], () => awaited(api, sale, ticks));
  useEffect(() => {
    if (read.data === null) onNone?.();
  }, [read.isPending]);
  return (
    <>
      {onNone && !read.data && !read.error && <span class="unasked" hidden />}
      <ReadState reads={[read]} />
      {read.data && <p class="notice">{t.successors[read.data]}</p>}
    </>
  );
}
