import type { Cap } from '../../shared/contract/command.js';
import type { ApplicationRecord, BatchRecord, CampaignRecord } from '../api/index.js';

type Product = Partial<Pick<ApplicationRecord, 'seller' | 'sku'>>;
type Capped = Pick<BatchRecord | CampaignRecord, 'id' | 'caps'>;

export const hasCaps = (capped: Capped | undefined): boolean =>
  Object.values(capped?.caps ?? {}).some((limit) => limit !== null);

/** Counts approved applications under caps as the API does, for a file that takes more than one request. */
export class CapCounts {
  private readonly counters = new Map<string, Cap>();

  /** Takes a place (1) or gives one up (-1), and returns the counters that have moved. */
  add(scope: Cap['scope'], { id, caps }: Capped, { seller, sku }: Product, step = 1): Cap[] {
    const kinds = [
      ['total', 'total' in caps ? caps.total : null, []],
      ['seller', caps.perSeller, [seller]],
      ['product', caps.perProduct, [seller, sku]],
    ] as const;
    return kinds.flatMap(([per, limit, parts]) => {
      if (limit === null || parts.some((part) => !part)) return [];
      const key = JSON.stringify([scope, id, ...parts]);
      const counter = this.counters.get(key) ?? { scope, id, per, limit, used: 0 };
      this.counters.set(key, counter);
      counter.used += step;
      return counter;
    });
  }
}

export const isOver = ({ used, limit }: Cap): boolean => used > limit;
