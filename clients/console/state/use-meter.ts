import { useEffect, useState } from 'preact/hooks';
import type { Quota } from '../../../shared/contract/command.js';
import { useSession } from './session.js';
import { MAX_BULK } from './use-deciding.js';
import { type Loaded, useLoad } from './use-load.js';

const POLL_MS = 3_000;
const TICKING_PAUSE_MS = 250;

export interface Meter {
  quota: Loaded<Quota | null>;
  /** How many of the selection would be approved now; for a long selection, only how many the quota has room for. */
  fit: number | undefined;
}

/** The group's quota as colleagues use it up, and a dry run of the selection. `groupId` is unset for the exempt. */
export function useMeter(batchId: string, groupId: string | undefined, selection: string[]): Meter {
  const { api } = useSession();
  const quota = useLoad(
    async () => {
      if (!groupId) return null;
      const quotas = await api.all('listQuotas', { id: batchId });
      return quotas.find((one) => one.groupId === groupId) ?? { groupId, batchId, limit: 0, used: 0 };
    },
    [batchId, groupId],
    POLL_MS,
  );
  const room = quota.data ? quota.data.limit - quota.data.used : undefined;

  const [fit, setFit] = useState<number>();
  useEffect(() => {
    const long = selection.length > MAX_BULK;
    setFit(long && room !== undefined ? Math.min(room, selection.length) : undefined);
    if (long || selection.length === 0) return;

    let current = true;
    const timer = setTimeout(async () => {
      const body = { applicationIds: selection, dryRun: true };
      // Without a forecast the reviewer can still act.
      const dry = await api.call('approveMany', { body }).catch(() => undefined);
      if (current) setFit(dry?.results.filter(({ outcome }) => outcome === 'approved').length);
    }, TICKING_PAUSE_MS);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [api, selection, room]);

  return { quota, fit };
}
