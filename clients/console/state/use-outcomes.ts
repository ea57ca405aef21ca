import { useState } from 'preact/hooks';
import type { Outcome, Result, Status } from '../../../shared/contract/command.js';
import type { ApplicationRecord } from '../../../shared/contract/records.js';
import { useSession } from './session.js';

/** The status that an outcome shows the application to have, if it shows one. */
const STATUS_AFTER: Partial<Record<Outcome, Status>> = {
  approved: 'approved',
  rejected: 'rejected',
  revoked: 'pending',
  withdrawn: 'withdrawn',
  already_approved: 'approved',
  already_rejected: 'rejected',
  already_pending: 'pending',
  already_withdrawn: 'withdrawn',
  quota_exceeded: 'pending',
};

/** An application's last result here, and the last status that is known for it since its row was loaded. */
export type RowOutcome = { result: Result; status: Status | undefined; reread?: ApplicationRecord };

export interface Outcomes {
  byId: Map<string, RowOutcome>;
  record(results: Result[], shown: ApplicationRecord[]): Promise<void>;
  forget(): void;
}

/** Rows stay where they are, each with its outcome, until the reviewer moves on. */
export function useOutcomes(): Outcomes {
  const { api } = useSession();
  const [byId, setById] = useState(new Map<string, RowOutcome>());

  async function record(results: Result[], shown: ApplicationRecord[]): Promise<void> {
    setById((earlier) => {
      const all = new Map(earlier);
      for (const result of results) {
        const status = STATUS_AFTER[result.outcome] ?? earlier.get(result.applicationId)?.status;
        all.set(result.applicationId, { ...earlier.get(result.applicationId), result, status });
      }
      return all;
    });

    // These refusals show that someone has decided or edited the application, but not how.
    const shownIds = new Set(shown.map(({ id }) => id));
    for (const result of results) {
      const id = result.applicationId;
      if (!['invalid_state', 'changed'].includes(result.outcome) || !shownIds.has(id)) continue;
      const reread = await api.call('getApplication', { id });
      setById((all) =>
        all.get(id)?.result === result ? new Map(all).set(id, { result, status: reread.status, reread }) : all,
      );
    }
  }

  return {
    byId,
    // If a status cannot be read, the row still shows the refusal.
    record: (results, shown) => record(results, shown).catch(() => {}),
    forget: () => setById(new Map()),
  };
}
