import type { JSX } from 'preact';
import type { ApplicationRecord, EventRecord } from '../../api/index.js';
import { type Read, useLoaded } from '../state/queries.js';
import { FIELDS } from '../state/reviewed.js';
import { useSession, useTexts } from '../state/session.js';
import { useView } from '../state/view.js';
import type { Sale } from '../state/world.js';
import { before, Differences } from './differences.js';
import { reviewTexts } from './texts.js';

const isEdit = ({ type, data: { previous = {} } }: EventRecord): boolean =>
  type !== 'application.erased' && [...FIELDS, 'attributes'].some((field) => field in previous);
const isErasure = ({ type }: EventRecord): boolean => type === 'application.erased';

/** The events that led from the revision `since` to the row's. */
function useLaterEvents({ id, revision }: ApplicationRecord, since: number): Read<EventRecord[]> {
  const { api } = useSession();
  return useLoaded(
    ['later', id, revision, since],
    async (signal) => {
      const later: EventRecord[] = [];
      for await (const { items } of api.events({ applicationId: id }, { signal }))
        later.push(...items.filter(({ data }) => (data.previous?.revision ?? 0) >= since));
      return later;
    },
    { pinned: true, enabled: since < revision },
  );
}

/** A move, a reassignment and an erasure raise the revision too, so only the events tell whether there was an edit. */
export function EditedSince({ row }: { row: ApplicationRecord }): JSX.Element | null {
  const t = useTexts(reviewTexts);
  const { href } = useView();
  const since = row.decidedRevision ?? row.revision;
  const { data: later = [], isPending } = useLaterEvents(row, since);
  const edited = later.some(isEdit);
  // A change that is too large for its event, or whose event is gone, may have been an edit.
  const unknown = later.length < row.revision - since || later.some(({ data }) => data.truncated);
  if (isPending || later.some(isErasure) || !(edited || unknown)) return null;
  return (
    <a class="outcome open" href={href({ open: row.id })}>
      {edited ? t.editedSince : t.sinceDecision}
    </a>
  );
}

/** What has changed since a revision of which the page has no copy, as after a reload. */
export function ChangedSince(props: {
  row: ApplicationRecord;
  revision: number;
  sale: Pick<Sale, 'groups' | 'batches'>;
}): JSX.Element | null {
  const later = useLaterEvents(props.row, props.revision).data ?? [];
  if (!later[0] || later.some(isErasure)) return null;
  return <Differences was={before(later[0])} is={props.row} sale={props.sale} />;
}
