import type { BatchRecord, CampaignRecord } from '../../api/index.js';
import { slotTime } from './clock.js';

/** With its start, since slots share their names. */
export function batchLabel(batch: BatchRecord, campaigns: CampaignRecord[], locale: string): string {
  const campaign = campaigns.find(({ id }) => id === batch.campaignId);
  return [batch.name, slotTime(batch, campaign, locale)].filter(Boolean).join(' · ');
}
