import { describe, expect, test } from 'vitest';
import { OPERATIONS } from '../../shared/contract/operations.js';
import { outcomes, seedSale, succeeds } from '../support/sale.js';
import { useSystem } from '../support/system.js';

const system = useSystem();

const [ALL, READER, SUBMITTER, BOTH, NEITHER] = [
  ['none', 'reader', 'submitter'],
  ['reader'],
  ['submitter'],
  ['reader', 'submitter'],
  [],
];
const channel = (sale) => ({ id: sale.channel });
const group = (sale) => ({ id: sale.group });
const batch = (sale, body?) => ({ id: sale.batch, groupId: sale.group, body });
const pending = (sale) => ({ id: sale.ids[1] });
const approved = (sale) => ({ id: sale.ids[0] });
const many = (index) => (sale) => ({ body: { applicationIds: [sale.ids[index]] } });
const job = (sale) => ({ id: 'j', query: `userId=${sale.ann}` });
const nothing = () => ({});

/** Who may, besides an operator, when they are in no group; and a request that works for an operator. */
const TABLE = {
  getMe: [ALL, nothing],
  getHealth: [ALL, nothing],
  getOpenApi: [ALL, nothing],
  putChannel: [NEITHER, (sale) => ({ ...channel(sale), body: { name: 'New', kind: 'flash_sale' } })],
  deleteChannel: [NEITHER, (sale) => ({ id: `${sale.channel}-spare` })],
  deleteGroup: [NEITHER, (sale) => ({ id: sale.other })],
  deleteCampaign: [NEITHER, channel],
  deleteBatch: [NEITHER, (sale) => ({ id: `${sale.batch}-spare` })],
  shiftCampaign: [NEITHER, (sale) => ({ ...channel(sale), body: { to: '2099-02-01' } })],
  getChannel: [READER, channel],
  listChannels: [READER, nothing],
  putGroup: [NEITHER, (sale) => ({ ...group(sale), body: { channelId: sale.channel, name: 'New' } })],
  getGroup: [READER, group],
  listGroups: [READER, nothing],
  getTreeEffects: [NEITHER, (sale) => ({ query: `action=delete&groupId=${sale.group}` })],
  joinGroup: [NEITHER, (sale) => ({ ...group(sale), query: `userId=${sale.bob}` })],
  leaveGroup: [NEITHER, (sale) => ({ ...group(sale), query: `userId=${sale.bob}` })],
  putCampaign: [NEITHER, (sale) => ({ ...channel(sale), body: { channelId: sale.channel, name: 'New' } })],
  getCampaign: [BOTH, channel],
  getCampaignSummary: [BOTH, channel],
  getCampaignProgress: [READER, channel],
  listAttributes: [READER, channel],
  listCampaigns: [BOTH, nothing],
  putQuotas: [NEITHER, (sale) => ({ body: { quotas: [{ batchId: sale.batch, groupId: sale.group, limit: 5 }] } })],
  findApplications: [BOTH, nothing],
  countApplications: [BOTH, (sale) => ({ query: `batchId=${sale.batch}` })],
  moveApplication: [NEITHER, (sale) => ({ ...pending(sale), body: { batchId: sale.batch } })],
  rejectRemaining: [NEITHER, (sale) => batch(sale, { reason: 'Sold out' })],
  putBatch: [NEITHER, (sale) => batch(sale, { channelId: sale.channel, name: 'New' })],
  getBatch: [BOTH, batch],
  listBatches: [BOTH, nothing],
  putQuota: [NEITHER, (sale) => batch(sale, { limit: 5 })],
  deleteQuota: [NEITHER, (sale) => ({ id: sale.batch, groupId: sale.other })],
  listQuotas: [READER, batch],
  transferQuota: [NEITHER, (sale) => batch(sale, { fromGroupId: sale.group, toGroupId: sale.other, amount: 1 })],
  auditBatch: [READER, batch],
  repairBatch: [NEITHER, batch],
  listChanges: [READER, nothing],
  loadApplications: [SUBMITTER, (sale) => batch(sale, { applications: [{ id: sale.ids[0], title: 'New' }] })],
  listApplications: [BOTH, batch],
  getApplication: [BOTH, pending],
  deleteApplication: [NEITHER, pending],
  moveMany: [NEITHER, (sale) => ({ body: { applicationIds: sale.ids, batchId: sale.batch } })],
  deleteMany: [NEITHER, many(1)],
  restoreMany: [NEITHER, many(1)],
  approve: [NEITHER, pending],
  approveMany: [NEITHER, many(1)],
  reject: [NEITHER, pending],
  rejectMany: [NEITHER, many(1)],
  revoke: [NEITHER, approved],
  revokeMany: [NEITHER, many(0)],
  withdraw: [SUBMITTER, approved],
  withdrawMany: [SUBMITTER, many(0)],
  listDecisions: [READER, (sale) => ({ query: `applicationId=${sale.ids[0]}` })],
  listDeals: [BOTH, nothing],
  listEvents: [BOTH, nothing],
  getPublisher: [READER, nothing],
  // Anyone may ask. The test below has what the job then does.
  createJob: [ALL, (sale) => ({ body: { action: 'approve', applicationIds: sale.ids } })],
  eraseSeller: [NEITHER, () => ({ body: { seller: 'Nobody' } })],
  listJobs: [READER, job],
  getJob: [READER, job],
  listJobResults: [READER, job],
  retryJob: [NEITHER, job],
  cancelJob: [NEITHER, job],
  reindex: [NEITHER, nothing],
  getIndex: [READER, nothing],
};

async function isAllowed(caller, id, sale) {
  const { query, body: sent, ...params } = TABLE[id][1](sale);
  const { method, path } = OPERATIONS[id];
  const url = path.replace(/\{(\w+)\}/g, (_, name) => params[name]) + (query ? `?${query}` : '');
  const { status, body } = await caller.send(method, url, sent);
  if (status === 403 || body?.results?.[0].outcome === 'forbidden') return false;
  // Solr is off here, which only those who are let in are told.
  expect(status, JSON.stringify(body)).toSatisfy((code) => (path === '/v1/reindex' ? code === 409 : code < 300));
  return id === 'listJobResults' || body?.items?.length !== 0;
}

test('the table has every operation', () => {
  expect(Object.keys(TABLE).sort()).toEqual(Object.keys(OPERATIONS).sort());
});

test.each(Object.keys(TABLE))('%s is open to its roles, and to no other', async (id) => {
  const sale = await seedSale(system);
  await succeeds(system.operator.put(`/v1/campaigns/${sale.channel}`, { channelId: sale.channel, name: 'Season' }));
  await succeeds(system.operator.put(`/v1/channels/${sale.channel}-spare`, { name: 'Spare', kind: 'regular' }));
  const slot = { channelId: sale.channel, name: 'Spare', campaignId: sale.channel, startsAt: '2099-01-01T00:00Z' };
  await succeeds(sale.putBatch(slot, `${sale.batch}-spare`));
  await succeeds(system.as(sale.ann).approve(sale.ids[0]));
  await succeeds(
    system.as(sale.ann).post('/v1/jobs', { action: 'reject', applicationIds: [sale.ids[2]] }, { key: 'j' }),
  );

  const allowed = [];
  for (const role of ALL) {
    const caller = role === 'none' ? system.as('outsider') : system.as(`the-${role}`, role);
    if (await isAllowed(caller, id, sale)) allowed.push(role);
  }
  expect(allowed).toEqual(TABLE[id][0]);
  expect(await isAllowed(system.operator, id, sale)).toBe(true);
});

test.each([
  ['reader', 'withdraw', 'forbidden'],
  ['submitter', 'approve', 'forbidden'],
  ['submitter', 'withdraw', 'withdrawn'],
])("a %s's job to %s ends in %s", async (role, action, outcome) => {
  const { ids } = await seedSale(system);
  const caller = system.as(role, role);
  const { id } = await succeeds(caller.post('/v1/jobs', { action, applicationIds: ids }));
  await system.deliver([{ job: { userId: role, requestId: id } }]);
  expect((await caller.get(`/v1/jobs/${id}`)).body.counts).toEqual({ [outcome]: ids.length });
});

describe.each(BOTH)('a reviewer who is a %s too', (role) => {
  test('is shown so, and still approves within the quota', async () => {
    const sale = await seedSale(system, { limit: 1, applications: 2 });
    const ann = system.as(sale.ann, role);
    const flags = { operator: false, reader: false, submitter: false, [role]: true };
    expect((await ann.get('/v1/me')).body).toMatchObject({ role: 'reviewer', ...flags });
    expect(outcomes(await ann.approveAll(sale.ids))).toEqual(['approved', 'quota_exceeded']);
  });
});
