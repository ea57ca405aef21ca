import pg from 'pg';
import { beforeAll, expect, test } from 'vitest';
import { inspect, useConsole } from './console.js';

const { asReader, call, open, rig, view } = useConsole({ example: false });
const LONG = '跨境電商與品牌旗艦館聯合審核小組（北區第二組）暨家電與三C配件季節性促銷專案審核';
const inHours = (hours) => new Date(Date.now() + hours * 3_600_000).toISOString();

/** Thirty groups have each judged 30 in the last 30 hours. Group n has 3n left, with 76 hours to go. */
beforeAll(async () => {
  const channelId = 'deals';
  await call('PUT', '/v1/channels/deals', { name: 'Deals', kind: 'regular' });
  for (const [id, name] of Object.entries({ sale: 'Double Twelve', spare: 'Spring' }))
    await call('PUT', `/v1/campaigns/${id}`, { channelId, name, timeZone: 'Asia/Taipei' });
  await call('PUT', '/v1/batches/slot', { channelId, campaignId: 'sale', name: 'Slot', closesAt: inHours(76) });
  for (let group = 0; group < 30; group++) {
    const name = group % 4 === 1 ? `${LONG}${group}` : `Team ${group}`;
    await call('PUT', `/v1/groups/g${group}`, { channelId, name, members: [`user${group}`] });
    const ids = Array.from({ length: 30 + 3 * group }, (_, n) => `${group}-${n}`);
    const applications = ids.map((id) => ({ id, title: id, assignedGroupId: `g${group}` }));
    await call('POST', '/v1/batches/slot/applications', { applications });
    await call('POST', '/v1/applications/approve', { applicationIds: ids.slice(0, 20) });
    await call('POST', '/v1/applications/reject', { applicationIds: ids.slice(20, 30), reason: 'No' });
  }
  await call('POST', '/v1/batches/slot/applications', { applications: [{ id: 'loose', title: 'Loose' }] });
  const db = new pg.Client(rig.stack.settings.DATABASE_URL);
  await db.connect();
  await db.query(`
    UPDATE applications SET waiting_since = now() - interval '50 hours';
    UPDATE decisions SET decided_at = now() - (seq * 7 % 30 + 0.5) * interval '1 hour',
      user_id = 'reviewer.with.a.long.name' || floor(sqrt(seq % 49)) || '@example.com'`);
  await db.end();
});

test('a reader sees the groups at risk first, and the charts as text', async () => {
  const page = await asReader('view=progress&campaign=sale');
  await page.shows('.headline').toBe('At this pace, 4 groups miss a deadline.');
  await page.shows('.figures dd').toBe('1,306 | 0 | 0');
  await page
    .shows('.outlooks li:first-child')
    .toMatch(
      /29 At risk 87 to review longest wait 2 days 87 due by .* 1 an hour in the last 24 hours · needs 1.1\d an/,
    );
  await page.shows('[data-verdict=unknown]').toMatch(/^Unassigned Not known 1 to review.*No pace yet/);
  expect(await page.locator('.hours').getAttribute('aria-label')).toContain('900, and at most 30 in an hour');
  await page.shows('.reviewer-work li:first-child').toMatch(/name6@example.com Approved 161 Rejected 73 Last/);
  await page.getByText('All hours as a table').click();
  expect(await page.locator('details tbody tr').count()).toBe(30);

  await page.pick('spare');
  await page.shows('main').toContain('This campaign has no applications yet');
});

test('the headline does not count the unassigned as a group', async () => {
  const channelId = 'deals';
  await call('PUT', '/v1/campaigns/new', { channelId, name: 'New' });
  await call('PUT', '/v1/batches/new', { channelId, campaignId: 'new', name: 'New', closesAt: inHours(76) });
  const applications = [
    { id: 'new-0', title: 'Loose' },
    { id: 'new-1', title: 'Assigned', assignedGroupId: 'g0' },
  ];
  await call('POST', '/v1/batches/new/applications', { applications });
  const page = await view('view=progress&campaign=new');
  await page.shows('.headline').toBe('It is too early to say for 1 group and the unassigned applications.');
});

test('a reviewer is not offered it', async () => {
  const page = await open('user1');
  await page.shows('nav a').toBe('Review | Jobs');
});

test.each([
  ['en', 'light', 1280],
  ['en', 'dark', 375],
  ['zh-TW', 'dark', 1280],
  ['zh-TW', 'light', 375],
])('thirty groups with long names fit: %s, %s, %i px', async (locale, colorScheme, width) => {
  const page = await view('view=progress&campaign=sale', { locale, colorScheme, viewport: { width, height: 800 } });
  await page.locator('main summary').click();
  await inspect(page, 'details tbody tr');
});
