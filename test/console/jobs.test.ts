import pg from 'pg';
import { describe, expect, test } from 'vitest';
import { ChangeRecord } from '../../shared/contract/records.js';
import { JOB_ERRORS } from '../../shared/jobs/errors.js';
import { abort, inspect, interfere, isRealApproval, loseReply, useConsole } from './console.js';
import { chooseFile } from './sheets.js';
import { newWorld, YEAR } from './world.js';

const rig = useConsole({ example: false });
const { call, open, view } = rig;
const PHONE = { viewport: { width: 375, height: 700 } };
const CHINESE = { locale: 'zh-TW', colorScheme: 'dark', ...PHONE };

async function sql(...query) {
  const database = new pg.Client(rig.rig.stack.settings.DATABASE_URL);
  await database.connect();
  return (await database.query(...query).finally(() => database.end())).rows;
}

/** Rejects what is pending in the slot, and has the job end with this error, if one is given. */
async function endedJob(slot, error?) {
  const { id } = await call('POST', `/v1/batches/${slot}/reject-remaining`, { reason: '名額已滿' });
  await expect.poll(async () => (await call('GET', `/v1/jobs/${id}`)).state).toBe('done');
  await sql(
    "UPDATE jobs SET state = CASE WHEN $2::text IS NULL THEN state ELSE 'failed' END, error = $2 WHERE id = $1",
    [id, error],
  );
}

/** The jobs of `call` are those of the user setup. */
async function asSetup(query, options?) {
  const page = await open('olivia', options);
  const authorization = `Bearer ${await rig.rig.stack.sign('setup', { operator: true })}`;
  await page
    .context()
    .route('**/v1/**', (route) => route.continue({ headers: { ...route.request().headers(), authorization } }));
  await page.visit(query);
  return page;
}

const NAMES = [
  'SKU',
  'Excel',
  'CSV',
  'TSV',
  'xlsx',
  'csv',
  'MB',
  'GMT',
  'UTC',
  'UTF',
  'Big',
  'GB',
  'Shift JIS',
  'Windows',
];

/** The words in Latin letters that the view shows or gives a screen reader, other than users' own and `typed`. */
async function englishWords(page, ...typed) {
  const own = await sql(`
    SELECT unnest(ARRAY[id, name]) AS text FROM channels UNION SELECT unnest(ARRAY[id, name]) FROM review_groups
    UNION SELECT unnest(ARRAY[id, name, time_zone]) FROM campaigns UNION SELECT unnest(ARRAY[id, name]) FROM batches
    UNION SELECT unnest(ARRAY[id, title, seller, sku]) FROM applications UNION SELECT user_id FROM members`);
  const shown = await page.evaluate(`[...document.querySelectorAll('main, main *')].flatMap((element) => [
    ...[...element.childNodes].map((node) => (node.nodeType === Node.TEXT_NODE ? node.data : '')),
    ...['aria-label', 'title', 'placeholder', 'label'].map((name) => element.getAttribute(name)),
  ]).join('\\n')`);
  const known = [...own.flatMap(({ text }) => text ?? []), 'setup', ...NAMES, ...typed].sort(
    (a, b) => b.length - a.length,
  );
  const whole = (text) => new RegExp(`(?<![A-Za-z])${text.replace(/\W/g, '\\$&')}(?![A-Za-z])`, 'g');
  return [...new Set(known.reduce((rest, text) => rest.replace(whole(text), ' '), shown).match(/[A-Za-z]{2,}/g))];
}

async function inChinese(page, ready, ...typed) {
  await inspect(page, ready);
  await expect.poll(() => englishWords(page, ...typed), { message: ready }).toEqual([]);
}

describe('jobs', () => {
  test('each names its batch with the date, leads to it, and says in Chinese why it failed', async () => {
    const { blackFriday } = await newWorld(rig);
    const [first, , , namesake] = blackFriday.slots;
    for (const error of Object.values(JOB_ERRORS))
      await endedJob(namesake, `5 workers in a row made no progress. ${error}`);
    await endedJob(first);

    const page = await asSetup('view=jobs');
    await page
      .shows('.jobs .progress:nth-child(-n+2) .about')
      .toBe([26, 27].map((day) => `Midnight doorbusters · Nov ${day}, ${YEAR}, 00:00 ${blackFriday.name}`).join(' | '));
    await inspect(page, '.jobs .about a');
    expect(await englishWords(page), 'the check finds English').toContain('Failed');
    await page.locator('.jobs .about a').nth(1).click();
    await page.waitForURL(new RegExp(`view=review&batch=${namesake}`));

    const phone = await asSetup('view=jobs', CHINESE);
    await inChinese(phone, '.jobs p.refused');
    expect(new Set(await phone.locator('.jobs p.refused').allInnerTexts()).size).toBe(Object.keys(JOB_ERRORS).length);
  });

  test('the notice of an undoing job names its batch', async () => {
    const { blackFriday } = await newWorld(rig, { count: 1_001 });
    await endedJob(blackFriday.slots[1]);
    const page = await view(`view=review&status=rejected&batch=${blackFriday.slots[1]}`);
    await page.getByLabel('Select all on this page').click();
    await page.button('Select all that match').click();
    await page.shows('.actions').toContain('1,001 selected');
    await page.button('Undo').click();
    await page.confirm();
    await page.shows('.notes').toContain(`午間限時搶購 · Nov 26, ${YEAR}, 12:00 ${blackFriday.name} Undo · Finished`);
  });
});

test('on a phone, what succeeded gives way and what is in doubt folds, until it is settled', async () => {
  const { blackFriday, users } = await newWorld(rig);
  const [slot] = blackFriday.slots;
  const page = await open(users.kitchen, PHONE);
  await page.visit(`view=review&batch=${slot}`);
  await interfere(page, isRealApproval, loseReply, ...Array(20).fill(abort));
  for (const title of ['Cast-iron casserole, 26 cm', 'Air fryer, 5.5 litres', '全自動義式咖啡機']) {
    await page.getByLabel(`Select ${title}`, { exact: true }).click();
    await page.button('Approve').click();
    await page.shows('.progress:visible').toMatch(new RegExp(`^[^|]*${title}[^|]*Try again Dismiss$`));
  }
  await page.shows('.all-notes').toBe('Show all 3 notices 3 need attention');
  const { height } = await page.locator('.dock').boundingBox();
  expect(height).toBeLessThan(PHONE.viewport.height / 3);
  await inspect(page, '.all-notes');

  await page.unroute('**/v1/**');
  await page.locator('.all-notes').click();
  await page.button('Try again').first().click();
  await page.shows('.all-notes').toBe('Show only the latest 2 need attention');
  await page.shows('.notes').toContain('Approved 1');
  await page.button('Try again').first().click();
  await page
    .shows('.progress')
    .toMatch(/^[^|]*全自動義式咖啡機[^|]* \| Approved 1 Dismiss$|^Approved 1 Dismiss \| [^|]*全自動義式咖啡機[^|]*$/);

  await page.visit(`view=review&batch=${blackFriday.slots[3]}`);
  await page.shows('.notes').toContain(`Midnight doorbusters · Nov 26, ${YEAR}, 00:00`);
});

describe('the audit', () => {
  test('has transfers under Quota, and tells namesakes apart', async () => {
    const { blackFriday, groups } = await newWorld(rig);
    const slot = blackFriday.slots[3];
    const transfer = { fromGroupId: groups.homeExtras, toGroupId: groups.techExtras, amount: 1 };
    await call('POST', `/v1/batches/${slot}/quota-transfers`, transfer);
    const page = await view(`view=audit&kind=quota&batch=${slot}`);
    const [home, tech] = ['Home, Kitchen & Small Appliances', 'Consumer Electronics 消費性電子'].map(
      (name) => `${name} › Accessories`,
    );
    await page
      .shows('.change-log > li:first-child > div')
      .toBe(`Quota transferred Midnight doorbusters · Nov 27, ${YEAR}, 00:00 ${home}: 2 → 1 ${tech}: 2 → 3`);
    expect(await page.locator('.change-log > li').count()).toBe(5);
    await page.shows('.counters').toMatch(new RegExp(`${tech} 3.*${home} 1`));
    await inspect(page, '.change-log');
  });

  test('has no English in Chinese, for any kind of change', async () => {
    const { blackFriday, channelId, groups, users } = await newWorld(rig);
    const [slot, second, empty] = blackFriday.slots;
    await call('PUT', `/v1/batches/${slot}`, {
      closesAt: `${YEAR}-11-25T00:00:00Z`,
      reviewedFields: ['title', 'attributes.price', 'attributes.stock'],
      caps: { perSeller: 2 },
    });
    await call('POST', `/v1/batches/${slot}/quota-transfers`, {
      fromGroupId: groups.audio,
      toGroupId: groups.kitchen,
      amount: 1,
    });
    await call('POST', `/v1/applications/${slot}-0/move`, { batchId: empty });
    await call('PUT', `/v1/groups/${groups.audio}/members?userId=${users.kitchen}`);
    await call('PUT', `/v1/batches/${second}`, { state: 'closed' });
    await sql('UPDATE quotas SET used = 1 WHERE batch_id = $1', [slot]);
    await call('POST', `/v1/batches/${slot}/audit`);
    await call('POST', '/v1/erasures', { seller: '好日子生活選物' });
    await call('PUT', `/v1/channels/${channelId}`, { name: '限時特賣', kind: 'flash_sale' });

    const page = await view(`view=audit&batch=${slot}`, CHINESE);
    await inspect(page, '.change-log li');
    for (const kind of ChangeRecord.entries.kind.options) {
      await page.visit(`view=audit&scope=all&batch=${slot}&kind=${kind}`);
      await page.locator('.change-log li').first().waitFor();
      await expect.poll(() => englishWords(page, 'Taiwan Marketplace Flash Deals')).toEqual([]);
    }
  });
});

describe('an import in Chinese has no English', () => {
  async function importing(query, kind) {
    const page = await view(`view=import&${query}`, CHINESE);
    await page.button(kind).click();
    async function check(content, ready, ...typed) {
      await chooseFile(page, '資料.csv', content);
      await page.button('檢查檔案').click();
      await inChinese(page, ready, ...typed);
    }
    return { page, check };
  }

  test('for batches: a refusal, a conflict and the changes', async () => {
    const { blackFriday } = await newWorld(rig);
    const [slot] = blackFriday.slots;
    const { page, check } = await importing(`campaign=${blackFriday.id}`, '檔期');
    await check(`id,closesAt,state\n${slot},2020-01-01 10:00,open\n`, '.faults', 'id', 'closesAt', 'state', 'open');
    await page
      .shows('.faults td:last-child')
      .toContain('審核已於 2020-01-01 02:00 (GMT) 截止。若要開放檔期，請設定較晚的 「審核截止」');

    const headers = ['id', 'etag', 'startsAt', 'state', 'reviewedFields'];
    const file = `${headers}\n${slot},1,${YEAR}-11-26 01:00,closed,attributes.price\n`;
    await chooseFile(page, '資料.csv', file);
    await page.button('檢查檔案').click();
    // The file's own headers and cells are shown above the report, and must not excuse the same words in it.
    const inReport = async (ready) => {
      await inspect(page, ready);
      expect(
        (await page.locator('.import-report').innerText())
          .replaceAll(slot, '')
          .replace(/Midnight doorbusters|Black Friday|GMT|SKU|csv/g, ''),
      ).not.toMatch(/[A-Za-z]{2}/);
    };
    await inReport('.question');
    await page.getByLabel('以檔案內容覆寫').click();
    await page.button('依這些選擇檢查').click();
    await inReport('.row-changes');
    await page
      .shows('.row-changes')
      .toContain(`特賣開始 ${YEAR}-11-26 00:00 (GMT+08:00) → ${YEAR}-11-26 01:00 (GMT+08:00)`);
  });

  test('for applications: unreadable files, faults, questions, changes and the result', async () => {
    const { blackFriday, groups } = await newWorld(rig);
    const { page, check } = await importing(`batch=${blackFriday.slots[0]}`, '報名商品');
    await inChinese(page, '.drop');
    await chooseFile(page, '資料.xlsx', 'PK\x03\x04損壞');
    await inChinese(page, 'text=已損壞');
    const [slot] = blackFriday.slots;
    await check(`編號,品名,檔期,售價\n1,#N/A,${slot},1\n2,"未結尾,${slot},2\n`, '.faults');
    await check(
      `編號,品名,檔期,status,assignedGroupId\n901,水壺,${slot},rejected,${groups.techExtras}\n`,
      '.question',
      'status',
      'assignedGroupId',
      'rejected',
    );
    await page.getByLabel('不經審核，直接存入這些結果').click();
    await page.button('依這些選擇檢查').click();
    await page
      .shows('.row-changes')
      .toMatch(/Consumer Electronics 消費性電子 › Accessories.*狀態 已駁回.*Midnight doorbusters · \d+\/11\/26/);
    await page.button('匯入 1 筆新增或修改').click();
    await page.button('開啟清單').click();
    await inChinese(page, '.found tbody tr', 'status', 'assignedGroupId', 'rejected');
  });
});
