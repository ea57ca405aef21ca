import type { Call, LogEvent, Request } from './history.js';

export interface Batch {
  batchId: string;
  channelId: string;
  /** The leaves that review it. */
  groups: string[];
  /** Oldest first, from the moment that their load is sent. */
  ids: string[];
}

/** `deals` is a leaf only while `extras` is elsewhere. `shop` has no quotas, so its kind may change. */
const TREES: Record<string, Record<string, string | null>> = {
  flash: { all: null, home: 'all', toys: 'all', food: 'all', deals: 'all', extras: 'deals' },
  outlet: { depot: null, shoes: 'depot', bags: 'depot' },
  shop: { counter: null },
};
const FIRST_LIMIT = 10;
const FIRST_APPLICATIONS = 250;
/** Left alone until the faults are over, so that approving one needs the lock. */
export const KEPT_FOR_RECOVERY = 120;

/** What the standing batches begin with. `seller` and `attributes.stock` are edited too. */
export const REVIEWED = ['title', 'sku', 'attributes.price'];

/** A pattern for the locks of the batches that last the whole run, which are named after days. */
export const STANDING_LOCKS = 'Check_Lock_*day';

/** Each group has two reviewers who stay in it. */
export const reviewerOf = (groupId: string, n = 0): string => `${groupId}-${n}`;
export const keptId = (batchId: string, n: number): string => `${batchId}-kept${n % KEPT_FOR_RECOVERY}`;

/** What the clients know of the sale. It guides their choices; the checker never reads it. */
export class Sale {
  readonly batches: Batch[] = [
    { batchId: 'friday', channelId: 'flash', groups: ['home', 'toys', 'food'], ids: [] },
    { batchId: 'saturday', channelId: 'flash', groups: ['home', 'toys', 'food'], ids: [] },
    { batchId: 'sunday', channelId: 'outlet', groups: ['shoes', 'bags'], ids: [] },
    { batchId: 'weekday', channelId: 'shop', groups: ['counter'], ids: [] },
  ];
  readonly limited = this.batches.filter(({ channelId }) => channelId !== 'shop');
  private readonly lastUsed = new Map<string, number>();
  private readonly revisions = new Map<string, number>();
  private names = 0;

  name(prefix: string): string {
    return `${prefix}${++this.names}`;
  }

  groupsIn(channelId: string): string[] {
    return Object.keys(TREES[channelId] ?? {});
  }

  used(batchId: string, groupId: string): number {
    return this.lastUsed.get(`${batchId}/${groupId}`) ?? 0;
  }

  revision(id: string): number {
    return this.revisions.get(id) ?? 1;
  }

  hear({ data: { application } }: LogEvent): void {
    if (application) this.revisions.set(application.id, application.revision);
  }

  learn({ request, results = [], replayed }: Call): void {
    if (replayed || ('dryRun' in request && request.dryRun)) return;
    for (const { quota } of results) if (quota) this.lastUsed.set(`${quota.batchId}/${quota.groupId}`, quota.used);
  }

  *setUp(): Generator<Request> {
    const user = () => this.name('operator');
    for (const [channelId, tree] of Object.entries(TREES)) {
      yield { kind: 'channel', user: user(), channelId, channelKind: channelId === 'shop' ? 'regular' : 'flash_sale' };
      for (const [groupId, parentId] of Object.entries(tree)) {
        const members = [reviewerOf(groupId, 0), reviewerOf(groupId, 1)];
        yield { kind: 'group', user: user(), groupId, channelId, parentId, members };
      }
    }
    for (const batch of this.batches) {
      const { batchId, channelId, groups, ids } = batch;
      yield { kind: 'batch', user: user(), batchId, channelId, state: 'open', reviewedFields: REVIEWED };
      for (const groupId of this.limited.includes(batch) ? groups : []) {
        yield { kind: 'quota', user: user(), batchId, groupId, limit: FIRST_LIMIT };
      }
      ids.push(...Array.from({ length: FIRST_APPLICATIONS }, () => this.name('item')));
      const kept = Array.from({ length: KEPT_FOR_RECOVERY }, (_, n) => keptId(batchId, n));
      yield { kind: 'load', user: user(), batchId, applications: [...kept, ...ids].map((id) => ({ id })) };
    }
  }
}
