import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { OPERATIONS } from '../../shared/contract/operations.js';
import { seedSale } from '../support/sale.js';
import { useSystem } from '../support/system.js';

const SEED = Number(process.env.SEED ?? 20_261_111);
const system = useSystem();
let sale: Awaited<ReturnType<typeof seedSale>>;
beforeAll(async () => {
  sale = await seedSale(system);
});

const ids = (count) => Array.from({ length: count }, (_, index) => `n${index}`);
const loading = (fields) => [
  'POST',
  '/v1/batches/BATCH/applications',
  { applications: [{ id: 'new', title: 'Kettle', ...fields }] },
];
const bulk = (body) => ['POST', '/v1/applications/approve', body];
const quota = (limit) => ['PUT', '/v1/batches/BATCH/quotas/GROUP', { limit }];
const everything = () =>
  system.sql(
    `SELECT ${['changes', 'decisions', 'requests', 'applications'].map((table) => `(SELECT count(*) FROM ${table}) AS ${table}`)}`,
  );

test.each([
  ['body', 400, 'not valid JSON', bulk('{"applicationIds": [')],
  ['body', 400, 'JSON object', bulk('["a"]')],
  ['body', 400, 'UTF-8', bulk(Buffer.from([0x7b, 0xa4, 0xa4, 0x7d]))],
  ['body', 413, '5000000 bytes', bulk(' '.repeat(5_000_001))],
  ['applicationIds', 400, 'required', bulk({})],
  ['applicationIds', 400, 'empty', bulk({ applicationIds: [] })],
  ['applicationIds', 413, '1000 items', bulk({ applicationIds: ids(1_001) })],
  ['applicationIds[1]', 400, '1 to 64', bulk({ applicationIds: ['a', 'b c'] })],
  ['applicationIds[0]', 400, '1 to 64', bulk({ applicationIds: ['a'.repeat(65)] })],
  ['applicationIds[0]', 400, 'as a string', bulk({ applicationIds: [1.5] })],
  ['applicationIds[0]', 400, 'type', bulk(`{"applicationIds": ${'['.repeat(500_000)}${']'.repeat(500_000)}}`)],
  ['atomic', 400, 'boolean', bulk({ applicationIds: ['a'], atomic: 'yes' })],
  ['operator', 400, 'not a known field', bulk({ applicationIds: ['a'], operator: true })],
  ['__proto__', 400, 'not a known field', bulk('{"applicationIds": ["a"], "__proto__": {}}')],
  ['constructor', 400, 'not a known field', bulk({ applicationIds: ['a'], constructor: 1 })],
  ['dryRun', 400, 'not a known field', ['POST', '/v1/applications/a/approve?dryRun=true']],
  ['dryRun', 400, 'not a known field', ['POST', '/v1/applications/a/approve', { dryRun: true }]],
  ['id', 400, '1 to 64', ['POST', '/v1/applications/a%20b/approve']],
  ['Idempotency-Key', 400, 'one value', ['POST', '/v1/applications/a/approve', undefined, { key: 'a,b' }]],
  ['Idempotency-Key', 400, '255', ['POST', '/v1/applications/a/approve', undefined, { key: 'k'.repeat(256) }]],
  ['reason', 400, '1000 characters', ['POST', '/v1/applications/a/reject', { reason: 'r'.repeat(1_001) }]],
  ['applicationIds', 413, '50000 items', ['POST', '/v1/jobs', { action: 'approve', applicationIds: ids(50_001) }]],
  ['limit', 400, 'at least 0', quota(-1)],
  ['limit', 400, 'whole number', quota(1.5)],
  ['limit', 400, 'at most 1000000000', quota(1e9 + 1)],
  ['limit', 400, 'number', quota('10')],
  ['kind', 400, 'flash_sale', ['PUT', '/v1/channels/c', { name: 'C', kind: 'flash' }]],
  ['channelId', 404, 'no channel', ['PUT', '/v1/batches/b', { name: 'B', channelId: 'nowhere' }]],
  [
    'applications',
    413,
    '10000 items',
    ['POST', '/v1/batches/BATCH/applications', { applications: ids(10_001).map((id) => ({ id, title: 't' })) }],
  ],
  ['applications[0].title', 400, '500 characters', loading({ title: '壺'.repeat(501) })],
  ['applications[0].title', 400, 'NUL', loading({ title: 'a\0b' })],
  ['applications[0].seller', 400, 'broken character', loading({ seller: '\ud83d' })],
  ['applications[0].url', 400, 'http or https', loading({ url: 'javascript:alert(1)' })],
  ['applications[0].attributes', 400, 'flat object', loading({ attributes: [1] })],
  ['applications[0].attributes', 400, 'constructor', loading({ attributes: { constructor: 'x' } })],
  [
    'applications[0].attributes',
    400,
    '50 items',
    loading({ attributes: Object.fromEntries(ids(51).map((id) => [id, 1])) }),
  ],
  ['applications[0].attributes.size', 400, 'type', loading({ attributes: { size: { cm: 3 } } })],
  ['applications[0].attributes.ean', 400, 'at most', loading({ attributes: { ean: 2 ** 63 } })],
  ['applications[0].assignedGroupId', 404, 'no group', loading({ assignedGroupId: 'nobody' })],
  ['applications[0].decidedAt', 400, 'offset', loading({ status: 'approved', decidedAt: '2026-11-11T09:30:00' })],
  ['applications[0].decidedAt', 400, 'offset', loading({ status: 'approved', decidedAt: '2026-02-30T09:30:00Z' })],
  ['applications[0].chargedGroupId', 400, 'rejected', loading({ status: 'rejected', chargedGroupId: 'g' })],
  ['limit', 400, 'at most 1000', ['GET', '/v1/channels?limit=1001']],
  ['cursor', 400, 'earlier page', ['GET', '/v1/decisions?cursor=abc']],
  ['state', 400, 'not a known field', ['GET', '/v1/batches/BATCH/applications?state=pending']],
])('%s gets %i and "%s", and nothing changes', async (field, status, words, [method, url, body, options]) => {
  const before = await everything();
  const reply = await system.operator.send(
    method,
    url.replace('BATCH', sale.batch).replace('GROUP', sale.group),
    body,
    options,
  );

  expect(reply).toMatchObject({ status, body: { field, detail: expect.stringContaining(words) } });
  expect(await everything()).toEqual(before);
});

test('a wrong method names the right one', async () => {
  expect(await system.operator.get('/v1/applications/a/approve')).toMatchObject({
    status: 405,
    headers: { allow: 'POST' },
  });
  expect((await system.operator.get('/v2/nothing')).status).toBe(404);
});

test('HEAD is answered as GET is', async () => {
  expect((await system.operator.send('HEAD', '/health')).status).toBe(200);
});

test('a value outside a fixed set names the choices', async () => {
  const { body } = await system.operator.send('PUT', '/v1/channels/c', { name: 'C', kind: 'flash-sale' });
  expect(body.detail).toBe('kind: must be one of "flash_sale", "regular".');
});

describe(`whatever is sent (SEED=${SEED})`, () => {
  const odd = fc.constantFrom(
    ...['', ' ', '\0', '\ud800', '\uffff', '😀', '__proto__', 'NULL', '{a,b}', '"', '\\', "'; --", '%', '％＿＼', '..'],
    ...[
      '0000-01-01T00:00:00Z',
      '9999-12-31T23:59:59-23:59',
      '2026-13-01T00:00:00Z',
      '2026-01-32T00:00:00Z',
      '2026-01-01T23:59:60Z',
    ],
    ...[-1, 0, 1e21, 2 ** 31, 2 ** 53, 0.5, null, true, [], {}],
  );
  const junk = fc.oneof(odd, odd, fc.string({ unit: 'binary' }), fc.jsonValue({ maxDepth: 2 }));
  /** Mostly good, so that requests get past validation and reach the database. */
  const mostly = (...good) => fc.oneof({ weight: 5, arbitrary: fc.constantFrom(...good) }, junk);

  function goodValues() {
    const group = [sale.group, sale.other, sale.top];
    const application = [...sale.ids, 'fresh'];
    const time = ['2026-11-11T09:30:00+08:00'];
    const words = ['Kettle', '電熱水壺'];
    const each = (names, values) => Object.fromEntries(names.map((name) => [name, values]));
    return {
      ...each(
        ['groupId', 'ifGroupId', 'parentId', 'fromGroupId', 'toGroupId', 'assignedGroupId', 'chargedGroupId'],
        group,
      ),
      ...each(['applicationId', 'applicationIds', 'ids'], application),
      ...each(['name', 'title', 'sku', 'seller', 'reason', 'q', 'members', 'decidedBy'], words),
      ...each(['at', 'since', 'decidedAt'], time),
      ...each(['startsAt', 'endsAt', 'closesAt'], [...time, '2999-01-01T00:00:00Z']),
      ...each(['total', 'perSeller', 'perProduct', 'ifLimit', 'revision', 'ifRevision'], [1, 5]),
      campaignId: [sale.channel],
      timeZone: ['Asia/Taipei'],
      revisions: [{}, { [sale.ids[0]]: 1 }],
      decisions: [{}, { [sale.ids[0]]: null }, { [sale.ids[0]]: time[0] }],
      reviewedFields: ['title', 'attributes.price', '*', '!attributes.price'],
      ...each(['merge', 'waitlist'], [true, false]),
      ...each(['archived', 'waitlisted'], [false, 'true']),
      ...each(['day', 'to'], ['2999-01-01']),
      decidable: ['true'],
      underGroupId: group,
      sort: ['attributes.price', '-attributes.price'],
      after: ['latest', '1'],
      type: ['application.approved,batch.closed'],
      id: [sale.batch, sale.batch, sale.channel, sale.group, ...application],
      userId: [sale.ann, 'a/b c'],
      channelId: [sale.channel],
      ...each(['batchId', 'fromBatchId'], [sale.batch]),
      kind: ['flash_sale', 'regular'],
      state: ['open', 'closed'],
      status: ['approved', 'rejected'],
      outcome: ['approved'],
      action: ['approve', 'revoke'],
      order: ['oldest', 'newest'],
      limit: [1, 5],
      amount: [1],
      atomic: [true],
      dryRun: [false],
      url: ['https://example.com'],
      attributes: [{ price: 1 }, 'price,stock'],
      cursor: ['c2VxOjE', 'aWQ6YQ'],
    };
  }

  /** Follows the shape of the route's own schema, so a new field is fuzzed as soon as it exists. */
  function shaped(schema, name, good) {
    const inner = schema.wrapped ?? schema;
    if (inner.item)
      return fc.oneof({ weight: 5, arbitrary: fc.array(shaped(inner.item, name, good), { maxLength: 3 }) }, junk);
    if (!inner.entries) return mostly(...(good[name] ?? expect.fail(`goodValues lacks ${name}.`)));
    const entries = Object.entries(inner.entries);
    return fc.record(Object.fromEntries(entries.map(([key, entry]) => [key, shaped(entry, key, good)])), {
      requiredKeys: entries.filter(([, entry]) => !entry.wrapped).map(([key]) => key),
    });
  }

  const inUrl = (value) =>
    encodeURIComponent((typeof value === 'string' ? value : JSON.stringify(value)).toWellFormed());

  test('no request gives a 5xx', async () => {
    const good = goodValues();
    const requests = Object.values(OPERATIONS).map(({ method, path, query, body }) =>
      fc.record({
        method: fc.constant(method),
        path: fc
          .record({ id: mostly(...good.id), groupId: mostly(...good.groupId) })
          .map((params) => path.replace(/\{(\w+)\}/g, (_, name) => inUrl(params[name]))),
        query: query ? shaped(query, '', good) : fc.constant({}),
        body: fc.oneof({ weight: 9, arbitrary: body ? shaped(body, '', good) : fc.constant(undefined) }, junk),
        key: fc.option(mostly('k1', 'k2').map(inUrl), { nil: undefined, freq: 2 }),
        userId: fc.constantFrom('olivia', 'olivia', sale.ann),
      }),
    );
    const statuses = new Set();
    await fc.assert(
      fc.asyncProperty(fc.oneof(...requests), async ({ method, path, query, body, key, userId }) => {
        const search = Object.entries(query).map(([name, value]) => `${name}=${inUrl(value)}`);
        const { status } = await system.as(userId).send(method, `${path}?${search.join('&')}`, body, { key });
        statuses.add(status);
        expect(status).toBeLessThan(500);
      }),
      { seed: SEED, numRuns: 4_000 },
    );
    expect([...statuses]).toEqual(expect.arrayContaining([200, 202, 400, 403, 404, 409, 422]));
    expect((await sale.audit()).consistent).toBe(true);
  });

  test('no message blocks its neighbours', async () => {
    const message = fc.oneof(
      junk,
      fc.record({ job: fc.oneof(junk, fc.record({ userId: junk, requestId: junk })) }),
      fc.record(
        {
          requestId: mostly('r1', 'r2', 7),
          userId: mostly(sale.bob),
          action: mostly('reject'),
          applicationIds: fc.oneof(junk, fc.array(mostly(...sale.ids))),
          reason: junk,
        },
        { requiredKeys: ['requestId', 'userId', 'applicationIds'] },
      ),
    );
    let sent = 0;
    await fc.assert(
      fc.asyncProperty(message, message, async (before, after) => {
        const neighbour = { requestId: `good${sent++}`, userId: sale.cat, applicationIds: ['nothing'] };
        expect(await system.deliver([before, neighbour, after])).not.toContain('m1');
        expect((await system.as(sale.cat).get(`/v1/jobs/${neighbour.requestId}`)).body.state).toBe('done');
      }),
      { seed: SEED, numRuns: 150 },
    );
  });
});
