import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { parse } from 'csv-parse/sync';
import { type Client, unlessNotFound } from '../../clients/api/index.js';
import { PACKAGE_ROOT } from '../build/package-root.js';

/** Ids from the sale in examples/. The reviewer may approve the application. */
export const EXAMPLE = {
  channelId: 'midnight-deals',
  campaignId: 'twelve-twelve',
  batchId: 'double-twelve',
  reviewer: 'alice',
  applicationId: 'FS-1001',
};

/** The campaign's slots, by their hour on 12 December. */
const SLOTS = [
  { id: EXAMPLE.batchId, name: '12.12 midnight sale', hour: 0 },
  { id: 'double-twelve-noon', name: '12.12 noon sale', hour: 12 },
  { id: 'double-twelve-evening', name: '12.12 evening sale', hour: 20 },
];
const HOUR_MS = 3_600_000;

type Times = Record<'startsAt' | 'endsAt' | 'closesAt', string | null>;
type Row<Column extends string> = Record<Column, string>;

/** Loads the sale in examples/ through the HTTP API, or keeps the one that is there from running out. */
export async function loadExampleSale(operator: Client, nowMs: number = Date.now()): Promise<void> {
  const { channelId, campaignId, batchId } = EXAMPLE;
  // Of the next 12 December that is at least a month away.
  const year = new Date(nowMs + 50 * 24 * HOUR_MS).getUTCFullYear();
  // The applications go in last, and all or none: a load that was cut short has none, and is done again.
  const known = await operator.call('listApplications', { id: batchId, query: { limit: 1 } }).catch(unlessNotFound);
  if (known?.items.length) return postpone(operator, year);

  await operator.call('putChannel', { id: channelId, body: { name: 'Midnight Deals', kind: 'flash_sale' } });
  const memberships = readRows<'id' | 'name' | 'parentId' | 'userId'>('groups.csv');
  for (const { id, name, parentId } of new Map(memberships.map((row) => [row.id, row])).values()) {
    const members = memberships.filter((row) => row.id === id).map((row) => row.userId);
    await operator.call('putGroup', { id, body: { channelId, name, parentId: parentId || undefined, members } });
  }
  const campaign = { channelId, name: '12.12', timeZone: 'Asia/Taipei', caps: { perProduct: 1 } };
  await operator.call('putCampaign', { id: campaignId, body: campaign });
  for (const slot of SLOTS) {
    const body = { channelId, campaignId, name: slot.name, ...timesOf(slot, year) };
    await operator.call('putBatch', { id: slot.id, body });
  }
  const limits = readRows<'groupId' | 'limit'>('quotas.csv');
  const quotas = SLOTS.flatMap(({ id }) =>
    limits.map(({ groupId, limit }) => ({ batchId: id, groupId, limit: Number(limit) })),
  );
  await operator.call('putQuotas', { body: { quotas } });
  const applications = readRows<'id' | 'title' | 'assignedGroupId' | 'price' | 'stock'>('applications.csv').map(
    ({ assignedGroupId, price, stock, ...fields }) => ({
      ...fields,
      assignedGroupId: assignedGroupId || undefined,
      attributes: { price: Number(price), stock: Number(stock) },
    }),
  );
  // Sellers try for the later slots with some of the same products, which the cap lets into only one.
  for (const [slot, { id }] of [...SLOTS.entries()].slice(1)) {
    const again = applications
      .filter((_, row) => row % 3 === slot - 1)
      .map((row) => ({ ...row, id: row.id.replace('FS-1', `FS-${slot + 1}`) }));
    await operator.call('loadApplications', { id, body: { applications: again } });
  }
  await operator.call('loadApplications', { id: batchId, body: { applications } });
}

/** Reviewing goes on in the first slot until it ends, and stops in the others a day before the sale. */
function timesOf({ id, hour }: (typeof SLOTS)[number], year: number): Times {
  const at = (hours: number): string =>
    new Date(Date.parse(`${year}-12-12T00:00:00+08:00`) + hours * HOUR_MS).toISOString();
  return { startsAt: at(hour), endsAt: at(hour + 2), closesAt: id === EXAMPLE.batchId ? null : at(-24) };
}

/** Moves the slots of an earlier year to this one. Times that the user has changed are left alone. */
async function postpone(operator: Client, year: number): Promise<void> {
  for (const batch of await operator.all('listBatches', { query: { channelId: EXAMPLE.channelId } })) {
    const slot = SLOTS.find(({ id }) => id === batch.id);
    const itsYear = batch.startsAt ? new Date(batch.startsAt).getUTCFullYear() : year;
    if (!slot || itsYear >= year) continue;
    const { startsAt, endsAt, closesAt } = batch;
    if (!isDeepStrictEqual({ startsAt, endsAt, closesAt }, timesOf(slot, itsYear))) continue;
    await operator.call('putBatch', { id: slot.id, body: timesOf(slot, year) });
  }
}

/** Each reviewer, with the name of their group. */
export function exampleMembers(): Row<'userId' | 'name'>[] {
  return readRows('groups.csv');
}

function readRows<Column extends string>(file: string): Row<Column>[] {
  return parse<Row<Column>>(readFileSync(join(PACKAGE_ROOT, 'examples', file)), { columns: true });
}
