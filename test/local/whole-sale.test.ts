import { expect, test } from 'vitest';
import { startStack } from '../../tools/local/stack.js';
import { apiClient } from '../support/raw-api.js';
import { realServers, scratchEnv, stoppedAfterTest } from './servers.js';

test('a sale, from set-up to closing report, through HTTP alone', async () => {
  const stack = await stoppedAfterTest(startStack({ env: scratchEnv(), servers: realServers, example: false }));
  const signIn = async (userId, operator = false) => apiClient(stack.url, await stack.sign(userId, { operator }));
  const [operator, mei, tom] = [await signIn('olivia', true), await signIn('okta|mei chen'), await signIn('tom')];
  const outcomes = async (user, action, body) =>
    (await user.call('POST', `/v1/applications/${action}`, body)).results.map(({ outcome }) => outcome);
  const batch = '/v1/batches/friday';

  // The operator sets the sale up, with one approval that an older system made.
  await operator.call('PUT', '/v1/channels/flash', { name: '限時特賣', kind: 'flash_sale' });
  await operator.call('PUT', '/v1/groups/home', { channelId: 'flash', name: 'Home' });
  await operator.call('PUT', '/v1/groups/toys', { channelId: 'flash', name: 'Toys', members: ['tom'] });
  await operator.call('PUT', `/v1/groups/home/members?userId=${encodeURIComponent('okta|mei chen')}`);
  await operator.call('PUT', batch, { channelId: 'flash', name: 'Friday' });
  await operator.call('PUT', `${batch}/quotas/home`, { limit: 3 });
  await operator.call('PUT', `${batch}/quotas/toys`, { limit: 4 });
  const old = {
    id: 'old',
    title: 'Wok',
    status: 'approved',
    chargedGroupId: 'home',
    decidedAt: '2026-11-01T08:00:00+08:00',
  };
  const fresh = (assignedGroupId, ids) => ids.map((id) => ({ id, title: `不鏽鋼 ${id}`, assignedGroupId }));
  await operator.call('POST', `${batch}/applications`, {
    applications: [old, ...fresh('home', ['kettle', 'pan', 'pot', 'mug']), ...fresh('toys', ['kite', 'yoyo', 'top'])],
  });

  // Mei looks first, is refused as a whole, then takes what fits and changes her mind about one.
  const applicationIds = ['kettle', 'pan', 'pot'];
  expect(await outcomes(mei, 'approve', { applicationIds, dryRun: true })).toEqual([
    'approved',
    'approved',
    'quota_exceeded',
  ]);
  expect(await outcomes(mei, 'approve', { applicationIds, atomic: true })).toEqual([
    'aborted',
    'aborted',
    'quota_exceeded',
  ]);
  expect(await outcomes(mei, 'approve', { applicationIds: [...applicationIds, 'kite'] })).toEqual([
    'approved',
    'approved',
    'quota_exceeded',
    'forbidden',
  ]);
  expect((await mei.call('POST', '/v1/applications/pan/revoke', { reason: 'Wrong price' })).quota.used).toBe(2);
  await mei.call('POST', '/v1/applications/mug/reject', { reason: '庫存不足' });

  // Tom's list goes through the queue, and his spare place goes to Mei.
  const job = await tom.call('POST', '/v1/jobs', { action: 'approve', applicationIds: ['kite', 'yoyo', 'top'] });
  await expect
    .poll(() => tom.call('GET', `/v1/jobs/${job.id}`))
    .toMatchObject({ state: 'done', counts: { approved: 3 } });
  await operator.call('POST', `${batch}/quota-transfers`, { fromGroupId: 'toys', toGroupId: 'home', amount: 1 });
  expect(await outcomes(mei, 'approve', { applicationIds: ['pot', 'pan'] })).toEqual(['approved', 'approved']);

  // The batch closes. A seller still pulls out.
  await operator.call('PUT', batch, { channelId: 'flash', name: 'Friday', state: 'closed' });
  expect(await outcomes(tom, 'revoke', { applicationIds: ['top'] })).toEqual(['batch_closed']);
  expect(await outcomes(operator, 'withdraw', { applicationIds: ['yoyo'], reason: 'Seller left' })).toEqual([
    'withdrawn',
  ]);

  expect(await operator.call('GET', batch)).toMatchObject({
    state: 'closed',
    total: 8,
    uncharged: 0,
    counts: { pending: 0, approved: 6, rejected: 1, withdrawn: 1 },
    groups: [
      { groupId: 'home', limit: 4, used: 4 },
      { groupId: 'toys', limit: 3, used: 2 },
    ],
  });
  expect((await operator.call('GET', `${batch}/audit`)).consistent).toBe(true);
  expect(
    (await mei.call('GET', `${batch}/applications?status=rejected&q=${encodeURIComponent('鏽鋼')}`)).items,
  ).toMatchObject([{ id: 'mug', reason: '庫存不足', decidedBy: 'okta|mei chen' }]);
  const history = (await tom.call('GET', '/v1/decisions?applicationId=pan')).items;
  expect(history.map(({ outcome }) => outcome)).toEqual(['aborted', 'approved', 'revoked', 'approved']);
  expect((await operator.call('GET', '/v1/changes')).items.map(({ kind }) => kind).join(' ')).toBe(
    'channel group group member batch quota quota applications quota_transfer batch',
  );
});
