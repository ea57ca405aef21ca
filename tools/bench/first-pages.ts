import { type Figure, interleaved, median, ratio, timeMs } from './figures.js';
import type { Handlers, Rig, Stage, User } from './rig.js';
import { BATCH, NEWCOMER, OPERATOR, REVIEWER } from './sale.js';

const PAGE = 50;
const APPLICATIONS = `/v1/batches/${BATCH}/applications`;

type Side = Stage & Handlers & { size: number };

/** First pages for which the planner might scan a whole batch or table, with 500,000 stored and with 50,000. */
export async function measureFirstPages(rig: Rig): Promise<Figure[]> {
  const [small, large] = [await justLoaded(rig, 50_000), await justLoaded(rig, 500_000)];
  const figures: Figure[] = [];

  async function compare(what: string, user: User, url: string, rows = PAGE): Promise<void> {
    const read = (side: Side) => () => readPage(side, user, url, rows);
    const times = await interleaved(21, read(large), read(small));
    figures.push(ratio(`500,000 stored against 50,000: ${what}`, times, 'ms', { atMost: 2 }));
  }

  await compare('`?q=kettle`, before statistics know the batch', REVIEWER, `${APPLICATIONS}?q=kettle`);
  await compare('a `?seller=` with no rows, before statistics know the batch', REVIEWER, `${APPLICATIONS}?seller=X`, 0);

  for (const { sale, size } of [small, large]) await sale.history(size);
  const recently = new Date().toISOString();
  for (const side of [small, large]) await openNewChannel(side);
  await compare('`?q=kettle`, which every row matches', REVIEWER, `${APPLICATIONS}?q=kettle`);
  await compare('`/v1/decisions?since=` a recent time', OPERATOR, `/v1/decisions?since=${recently}`);
  await compare('`/v1/decisions?since=` an old time', OPERATOR, '/v1/decisions?since=2020-01-01T00:00:00Z');
  await compare("`/v1/decisions` for a new channel's reviewer", NEWCOMER, '/v1/decisions');

  // A bad plan may be chosen for the smaller batch alone, which the ratio of the two would show as a gain.
  const page = (url: string) => () => readPage(small, REVIEWER, url, PAGE);
  const searched = await interleaved(21, page(`${APPLICATIONS}?q=kettle`), page(APPLICATIONS));
  figures.push(ratio('`?q=kettle` against no filter, with 50,000 stored', searched, 'ms', { atMost: 2 }));

  const miss = (): Promise<number> => timeMs(() => readPage(small, REVIEWER, `${APPLICATIONS}?q=teapot`, 0));
  const missMs = median([await miss(), await miss(), await miss()]);
  await Promise.all([small.stop(), large.stop()]);
  return [...figures, { what: 'A search of 50,000 that matches nothing, without Solr, in ms', value: missMs }];
}

async function readPage({ call }: Side, user: User, url: string, rows: number): Promise<void> {
  const page = `${url}${url.includes('?') ? '&' : '?'}limit=${PAGE}`;
  const { items } = await call<{ items: unknown[] }>(user, 'GET', page);
  if (items.length !== rows) throw new Error(`${url} gave ${items.length} rows, not ${rows}.`);
}

/** A batch of `size`, with statistics that know only an earlier one. */
async function justLoaded(rig: Rig, size: number): Promise<Side> {
  const stage = await rig.newSale();
  await stage.sale.pool.query(`
    ALTER TABLE applications SET (autovacuum_enabled = false);
    INSERT INTO batches VALUES ('earlier', 'channel', 'Earlier', 'closed');
    INSERT INTO applications (id, channel_id, batch_id, title, seller)
    SELECT 'e' || n, 'channel', 'earlier', 'Wok', 'Seller ' || n % 500 FROM generate_series(1, 1000) n;
    ANALYZE applications;
    DELETE FROM applications`);
  await stage.sale.load(size);
  return { ...stage, ...(await stage.spawn(['api', 'approve-batch'], stage.far)), size };
}

/** A second channel, whose reviewer makes the newest 100 decisions. */
async function openNewChannel({ call }: Side): Promise<void> {
  const applicationIds = Array.from({ length: 100 }, (_, index) => `new${index}`);
  await call(OPERATOR, 'PUT', '/v1/channels/new', { name: 'New', kind: 'regular' });
  await call(OPERATOR, 'PUT', '/v1/groups/new', { name: 'New', channelId: 'new', members: [NEWCOMER] });
  await call(OPERATOR, 'PUT', '/v1/batches/new', { name: 'New', channelId: 'new', state: 'open' });
  const applications = applicationIds.map((id) => ({ id, title: 'Wok' }));
  await call(OPERATOR, 'POST', '/v1/batches/new/applications', { applications });
  await call(NEWCOMER, 'POST', '/v1/applications/approve', { applicationIds });
}
