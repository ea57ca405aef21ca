import { expect, test } from 'vitest';
import { codeOf, outcomes, seedSale, succeeds } from '../support/sale.js';
import { SPELLINGS } from '../support/spellings.js';
import { useSystem } from '../support/system.js';

const system = useSystem();
const FIELDS = [
  ['seller', { perSeller: 1 }, 'seller'],
  ['sku', { perProduct: 1 }, 'product'],
];
const BLANKS = [null, '', ' ', '\u200b\u3000'];

/** A batch with these settings, and an application for each value of the field. */
async function saleOf(settings, field, values) {
  const sale = await seedSale(system, { applications: 0, limit: 100 });
  await succeeds(sale.putBatch(settings));
  const rows = values.map((value, n) => ({
    id: `${sale.batch}-${n}`,
    title: 'T',
    seller: 'Acme',
    sku: 'K',
    [field]: value,
  }));
  await succeeds(sale.load(rows));
  return { ...sale, ids: rows.map(({ id }) => id) };
}

test.each([...FIELDS, ['seller', { perProduct: 1 }]])(
  'spellings of one %s share a place under %j, and are found together as they were given',
  async (field, caps) => {
    const sale = await saleOf({ caps }, field, SPELLINGS.flat());
    const decided = outcomes(await system.as(sale.ann).approveAll(sale.ids));

    expect(SPELLINGS.flat().filter((_, n) => decided[n] !== 'cap_exceeded')).toEqual(SPELLINGS.map(([first]) => first));
    expect((await sale.stored()).used).toBe(SPELLINGS.length);
    for (const same of SPELLINGS) {
      const query = `${field}=${encodeURIComponent(same.at(-1))}`;
      const found = await system.operator.all(`/v1/applications?batchId=${sale.batch}&${query}`);
      expect(found.map((application) => application[field])).toEqual(same);
    }
    const bolts = await system.operator.all(`/v1/batches/${sale.batch}/applications?seller=bOLT`);
    expect(bolts).toHaveLength(field === 'seller' ? SPELLINGS[0].length : 0);
    expect(await sale.audit()).toMatchObject({
      consistent: true,
      caps: [],
    });
  },
);

test.each(FIELDS)('without a %s nobody can approve under %j, and the refusal is stored', async (field, caps, per) => {
  const sale = await saleOf({ caps }, field, BLANKS);
  const refusal = { status: 409, code: 'incomplete', cap: { scope: 'batch', id: sale.batch, per } };
  const approve = (options?) => system.as(sale.ann).approve(sale.ids[0], options);

  expect(outcomes(await system.operator.approveAll(sale.ids))).toEqual(BLANKS.map(() => 'incomplete'));
  expect((await approve({ key: 'k' })).body).toMatchObject(refusal);
  await succeeds(sale.load([{ id: sale.ids[0], [field]: 'Given' }]));
  expect((await approve({ key: 'k' })).body).toMatchObject({ ...refusal, replayed: true });
  expect((await approve()).body.quota).toEqual(sale.quota(1));
  expect(await codeOf(system.as(sale.ann).post(`/v1/applications/${sale.ids[1]}/reject`))).toBe('200');
});

test.each(FIELDS)("blanking an approval's %s lets no duplicate past %j", async (field, caps) => {
  for (const reviewedFields of [undefined, []]) {
    const sale = await saleOf({ caps, reviewedFields }, field, ['Same', 'Same']);
    await succeeds(system.operator.approve(sale.ids[0]));
    for (const blank of BLANKS) {
      const history = {
        id: `${sale.batch}-old`,
        title: 'T',
        seller: 'Old',
        sku: 'Old',
        status: 'approved',
        [field]: blank,
      };
      expect(await codeOf(sale.load([history]))).toBe('409 incomplete');
    }
    const blanking = await codeOf(sale.load([{ id: sale.ids[0], [field]: ' ', ifRevision: 1 }]));

    expect([blanking, ...outcomes(await system.operator.approveAll(sale.ids))]).toEqual(
      reviewedFields ? ['409 incomplete', 'already_approved', 'cap_exceeded'] : ['200', 'incomplete', 'approved'],
    );
  }
});
