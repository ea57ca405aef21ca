import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { type Client, unlessNotFound } from '../../clients/api/index.js';
import { PACKAGE_ROOT } from '../build/package-root.js';

/** Ids from the sale in examples/. The reviewer may approve the application. */
export const EXAMPLE = {
  channelId: 'midnight-deals',
  batchId: 'double-twelve',
  reviewer: 'alice',
  applicationId: 'FS-1001',
};

type Row<Column extends string> = Record<Column, string>;

/** Loads the sale in examples/ through the HTTP API, unless it is there already. */
export async function loadExampleSale(operator: Client): Promise<void> {
  const { channelId, batchId } = EXAMPLE;
  // The applications go in last, and all or none: a load that was cut short has none, and is done again.
  const known = await operator.call('listApplications', { id: batchId, query: { limit: 1 } }).catch(unlessNotFound);
  if (known?.items.length) return;

  await operator.call('putChannel', { id: channelId, body: { name: 'Midnight Deals', kind: 'flash_sale' } });
  const memberships = readRows<'id' | 'name' | 'parentId' | 'userId'>('groups.csv');
  for (const { id, name, parentId } of new Map(memberships.map((row) => [row.id, row])).values()) {
    const members = memberships.filter((row) => row.id === id).map((row) => row.userId);
    await operator.call('putGroup', { id, body: { channelId, name, parentId: parentId || undefined, members } });
  }
  const reviewedFields = ['title', 'sku', 'seller', 'attributes.price'];
  await operator.call('putBatch', { id: batchId, body: { channelId, name: '12.12 midnight sale', reviewedFields } });
  for (const { groupId, limit } of readRows<'groupId' | 'limit'>('quotas.csv')) {
    await operator.call('putQuota', { id: batchId, groupId, body: { limit: Number(limit) } });
  }
  const applications = readRows<'id' | 'title' | 'assignedGroupId' | 'price' | 'stock'>('applications.csv').map(
    ({ assignedGroupId, price, stock, ...fields }) => ({
      ...fields,
      assignedGroupId: assignedGroupId || undefined,
      attributes: { price: Number(price), stock: Number(stock) },
    }),
  );
  await operator.call('loadApplications', { id: batchId, body: { applications } });
}

/** Each reviewer, with the name of their group. */
export function exampleMembers(): Row<'userId' | 'name'>[] {
  return readRows('groups.csv');
}

function readRows<Column extends string>(file: string): Row<Column>[] {
  return parse<Row<Column>>(readFileSync(join(PACKAGE_ROOT, 'examples', file)), { columns: true });
}
