import type { Cap } from '../../../shared/contract/command.js';
import type { Row } from '../history.js';
import { keyOf, type Tables } from './tables.js';
import type { Report } from './violation.js';

// The caps of docs/rules.md, counted from the applications and never from the product's counters.

/** A cap, for one seller or product. It is `lacking` if the application does not have the field that it counts by. */
type Place = Pick<Cap, 'scope' | 'id' | 'per' | 'limit'> & { name: string; lacking: boolean };
export type Count = Place & { holders: string[] };
/** Rows by id, to be counted in place of the stored ones. */
export type Drafts = Partial<Record<'applications' | 'batches' | 'campaigns', Map<string, Row>>>;

export const CAP_COLUMNS = { total: 'cap_total', perSeller: 'cap_per_seller', perProduct: 'cap_per_product' };
const LIMIT_IN = { total: 'cap_total', seller: 'cap_per_seller', product: 'cap_per_product' };
const TABLE_OF = { batch: 'batches', campaign: 'campaigns' } as const;

/** How sellers and SKUs are compared. Empty if there is none. */
export const folded = (text: string | null | undefined): string =>
  (text ?? '')
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .replace(/\s+/g, ' ')
    .trim();

/** The caps that bear on an application. Each is named as its counter row is. */
function placesOf(row: Row, tables: Tables, drafts: Drafts): Place[] {
  const [seller, sku] = [folded(row.seller), folded(row.sku)];
  const get = (table: keyof Drafts, id: string) => drafts[table]?.get(id) ?? tables.get(table, id);
  const batch = get('batches', row.batch_id);
  const owners = { batch, campaign: get('campaigns', batch?.campaign_id) };
  const keys = { total: '', seller: seller || null, product: sku ? `${seller}\t${sku}`.trimStart() : null };
  const places: Place[] = [];
  for (const scope of ['batch', 'campaign'] as const) {
    for (const per of ['total', 'seller', 'product'] as const) {
      const { id, [LIMIT_IN[per]]: limit = null } = owners[scope] ?? {};
      if (limit === null) continue;
      places.push({ scope, id, per, limit, lacking: keys[per] === null, name: `${scope}/${id}/${per}/${keys[per]}` });
    }
  }
  return places;
}

/** Every cap that has a holder, by name. */
function countCaps(tables: Tables, drafts: Drafts): Map<string, Count> {
  const counts = new Map<string, Count>();
  for (const [id, row] of new Map([...tables.approved, ...(drafts.applications ?? [])])) {
    for (const place of row.status === 'approved' ? placesOf(row, tables, drafts) : []) {
      if (!place.lacking && !counts.get(place.name)?.holders.push(id))
        counts.set(place.name, { ...place, holders: [id] });
    }
  }
  return counts;
}

export function capsOf(application: Row, tables: Tables, drafts: Drafts): Count[] {
  const places = placesOf(application, tables, drafts);
  const counts = places.length > 0 ? countCaps(tables, drafts) : undefined;
  return places.map((place) => counts?.get(place.name) ?? { ...place, holders: [] });
}

export const capsLacking = (application: Row, tables: Tables): Place[] =>
  placesOf(application, tables, {}).filter(({ lacking }) => lacking);

export const capsPassed = (tables: Tables, drafts: Drafts): Count[] =>
  [...countCaps(tables, drafts).values()].filter(({ holders, limit }) => holders.length > limit);

/** The same cap as it now stands in the tables, with these drafts. */
export const recounted = (count: Count, tables: Tables, drafts: Drafts = {}): Count => ({
  ...count,
  holders: countCaps(tables, drafts).get(count.name)?.holders ?? [],
});

/** As a refusal shows it. Any holder may be named, so it is the one that was `told`, if that is a holder. */
export function asShown({ scope, id, per, limit, holders }: Count, told: Cap | undefined): Cap {
  const applicationId = holders.find((holder) => holder === told?.applicationId) ?? holders[0];
  return { scope, id, per, limit, used: holders.length, ...(per === 'product' && applicationId && { applicationId }) };
}

export const capInWords = ({ scope, id, per, used, limit, applicationId }: Cap): string =>
  `${scope} ${id} per ${per} ${used} of ${limit}${applicationId ? `, held by ${applicationId}` : ''}`;

export const namesOneOf = (told: Cap | undefined, counts: Count[]): boolean =>
  told !== undefined && counts.some((count) => capInWords(asShown(count, told)) === capInWords(told));

/** No cap is passed, and each counter has its cap's limit, its number of approvals and, for a product, their ids. */
export function judgeCaps(tables: Tables, blame: Report): void {
  const counts = countCaps(tables, {});
  for (const { name, holders, limit } of counts.values()) {
    if (holders.length > limit) blame('cap passed', `${name} has ${holders.length} approvals and a cap of ${limit}`);
    if (!tables.get('cap_counters', name)) blame('counter differs from rows', `${name} has no counter`);
  }
  for (const row of tables.all('cap_counters')) {
    const name = keyOf('cap_counters', row);
    const holders = counts.get(name)?.holders ?? [];
    const limit = tables.get(TABLE_OF[row.scope as Cap['scope']], row.scope_id)?.[LIMIT_IN[row.per as Cap['per']]];
    const found = `${row.used} of ${row.cap_limit} [${row.holders.toSorted()}]`;
    const wanted = `${holders.length} of ${limit} [${row.per === 'product' ? holders.toSorted() : ''}]`;
    if (found !== wanted) blame('counter differs from rows', `${name} counts ${found}, and has ${wanted}`);
  }
}
