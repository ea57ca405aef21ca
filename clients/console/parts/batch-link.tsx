import type { JSX } from 'preact';
import { ApiError } from '../../api/index.js';
import { batchLabel } from '../state/batch-label.js';
import { useAll, useRead } from '../state/queries.js';
import { useTexts } from '../state/session.js';
import { hrefOf } from '../state/view.js';
import { WITH_ARCHIVED } from '../state/world.js';

/** Names a batch, with its date and its campaign, and leads to its review. */
export function BatchLink({ id }: { id: string }): JSX.Element {
  const t = useTexts();
  const { data: batch, error } = useRead('getBatch', { id });
  const campaigns = useAll('listCampaigns', WITH_ARCHIVED).data;
  const campaign = campaigns?.find((each) => each.id === batch?.campaignId);
  const gone = error instanceof ApiError && error.problem?.code === 'not_found';
  return (
    <span class="about">
      {gone ? (
        `${t.batch} ${id} · ${t.outcomes.not_found}`
      ) : (
        <a href={hrefOf({ view: 'review', batch: id, archived: batch?.archived ? 'true' : '' })}>
          <bdi>{batch && campaigns ? batchLabel(batch, campaigns, t.locale) : id}</bdi>
        </a>
      )}{' '}
      <bdi>{campaign?.name}</bdi>
    </span>
  );
}
