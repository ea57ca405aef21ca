import { countOutcomes, isDone, type Quota, type Result } from '../../../shared/contract/command.js';
import { LIMITS } from '../../../shared/contract/fields.js';
import { pause } from '../../api/send.js';
import { useLoaded } from '../state/queries.js';
import { useSession } from '../state/session.js';
import { revisionsOf, type Tick } from './use-selection.js';
import { tellWaiting } from './waiting.js';

const TICKING_PAUSE_MS = 250;
const POLL_MS = 10_000;

export interface Forecast {
  /** How many would be approved now. Missing while it is being read, or if that failed. */
  fit?: number;
  /** Too many for a dry run, so caps and colleagues' decisions may still make it fewer. */
  atMost?: boolean;
  /** Why the rest would not. */
  reasons: Record<string, number>;
  /** Those that would not, as the dry run names them. */
  unfit?: Result[];
  failed?: boolean;
}

/** What approving the selection would come to. `quota` is missing for the exempt. */
export function useForecast(batchId: string, ticks: Tick[], quota: Quota | undefined, enabled: boolean): Forecast {
  const { api } = useSession();
  const short = ticks.length <= LIMITS.bulkIds;
  const dry = useLoaded(
    ['forecast', batchId, short && ticks, quota],
    async (signal) => {
      await pause(TICKING_PAUSE_MS, signal);
      const body = { applicationIds: ticks.map(([id]) => id), revisions: revisionsOf(ticks), batchId, dryRun: true };
      return (await api.call('approveMany', { body, signal })).results;
    },
    { enabled: enabled && short && ticks.length > 0, pollMs: POLL_MS },
  );
  if (!enabled || (short && (dry.error || !dry.data))) return { reasons: {}, failed: enabled && Boolean(dry.error) };

  const { approved = 0, ...reasons } = countOutcomes(
    dry.data
      ? tellWaiting(dry.data, ticks)
      : (ticks.map(([, , obstacle]) => ({ outcome: obstacle ?? 'approved' })) as Result[]),
  );
  const over = short || !quota ? 0 : Math.max(0, approved - (quota.limit - quota.used));
  const unfit = dry.data?.filter(({ outcome }) => !isDone(outcome));
  return {
    fit: approved - over,
    atMost: !short,
    unfit,
    reasons: over > 0 ? { ...reasons, quota_exceeded: over } : reasons,
  };
}
