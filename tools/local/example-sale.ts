import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { PACKAGE_ROOT } from '../build/package-root.js';
import type { ApiClient } from './api-client.js';

/** Ids from the sale in examples/. The reviewer may approve the application. */
export const EXAMPLE = {
  channelId: 'midnight-deals',
  batchId: 'double-twelve',
  reviewer: 'alice',
  applicationId: 'FS-1001',
};

type Row<Column extends string> = Record<Column, string>;

/** Loads the sale in examples/ through the HTTP API, unless it is there already. */
export async function loadExampleSale(operator: ApiClient): Promise<void> {
  const { channelId, batchId } = EXAMPLE;
  const batch = `/v1/batches/${batchId}`;
  // The applications go in last, and all or none: a load that was cut short has none, and is done again.
  const known = await operator.attempt<{ items?: unknown[] }>('GET', `${batch}/applications?limit=1`);
  if (known.body.items?.length) return;

  await operator.call('PUT', `/v1/channels/${channelId}`, { name: 'Midnight Deals', kind: 'flash_sale' });
  const memberships = readRows<'id' | 'name' | 'parentId' | 'userId'>('groups.csv');
  for (const { id, name, parentId } of new Map(memberships.map((row) => [row.id, row])).values()) {
    const members = memberships.filter((row) => row.id === id).map((row) => row.userId);
    await operator.call('PUT', `/v1/groups/${id}`, { channelId, name, parentId: parentId || undefined, members });
  }
  await operator.call('PUT', batch, { channelId, name: '12.12 midnight sale' });
  for (const { groupId, limit } of readRows<'groupId' | 'limit'>('quotas.csv')) {
    await operator.call('PUT', `${batch}/quotas/${groupId}`, { limit: Number(limit) });
  }
  const applications = readRows<'assignedGroupId' | 'price' | 'stock'>('applications.csv').map(
    ({ assignedGroupId, price, stock, ...fields }) => ({
      ...fields,
      assignedGroupId: assignedGroupId || undefined,
      attributes: { price: Number(price), stock: Number(stock) },
    }),
  );
  await operator.call('POST', `${batch}/applications`, { applications });
}

/** Each reviewer, with the name of their group. */
export function exampleMembers(): Row<'userId' | 'name'>[] {
  return readRows('groups.csv');
}

function readRows<Column extends string>(file: string): Row<Column>[] {
  return parse<Row<Column>>(readFileSync(join(PACKAGE_ROOT, 'examples', file)), { columns: true });
}
