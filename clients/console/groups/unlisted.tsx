import type { JSX } from 'preact';
import type { ApplicationRecord } from '../../api/index.js';
import { ReadState } from '../parts/read-state.js';
import { waitingTexts } from '../review/waiting-texts.js';
import { useAll } from '../state/queries.js';
import { useTexts } from '../state/session.js';

interface Props {
  channelId?: string;
  campaignId?: string;
  batchId?: string;
  goes?(entry: ApplicationRecord): boolean;
}

/** Warns of the entries that a change takes off the waiting list. */
export function Unlisted({ goes = () => true, ...where }: Props): JSX.Element {
  const t = useTexts(waitingTexts);
  const entries = useAll('findApplications', { query: { ...where, waitlisted: 'true' } });
  const count = entries.data?.filter(goes).length;
  return (
    <>
      <ReadState reads={[entries]} />
      {count ? <p class="notice">{t.onLeaving(count)}</p> : null}
    </>
  );
}
