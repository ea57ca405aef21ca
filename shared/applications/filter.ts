import type { Actor, Status } from '../contract/command.js';
import type { Queryable } from '../platform/db/database.js';
import { readableBatch } from '../setup/batches.js';
import { readableCampaign } from '../setup/campaigns.js';
import { listedChannels, requireChannel } from '../setup/channels.js';

export interface Filter {
  batchIds: string[];
  ids?: string[];
  status?: Status;
  assignedGroupId?: string;
  seller?: string;
  sku?: string;
  decidedBy?: string;
  waitlisted?: 'true' | 'false';
  /** Every word must occur in the title, SKU or seller, or with `searchIds` in the id. */
  q?: string;
  searchIds?: boolean;
  /** Keeps what is assigned to one of these groups, or to none. */
  openTo?: string[];
  /** Keeps what is assigned to one of these groups. */
  assignedTo?: string[];
}

type Asked = Omit<Filter, 'batchIds'> & {
  campaignId?: string;
  channelId?: string;
  batchId?: string;
  decidable?: string;
  underGroupId?: string;
};

const groupsBelow = (tops: string): string => `
  WITH RECURSIVE below (id) AS (
    ${tops} UNION SELECT g.id FROM below JOIN review_groups g ON g.parent_id = below.id
  ) SELECT id FROM below`;
const BELOW_USER = groupsBelow('SELECT group_id FROM members WHERE user_id = $1');
const BELOW_GROUP = groupsBelow('SELECT id FROM review_groups WHERE id = $1');

/** Turns a query across batches into a filter on the batches that the actor may read. */
export async function filterFor(db: Queryable, actor: Actor, asked: Asked): Promise<Filter> {
  const { campaignId, channelId, batchId, underGroupId } = asked;
  if (campaignId) await readableCampaign(db, actor, campaignId, 'campaignId');
  if (batchId) await readableBatch(db, actor, batchId, 'batchId');
  const channelIds = await listedChannels(db, actor, channelId);
  if (channelId) await requireChannel(db, channelId, 'channelId');

  const member = asked.decidable === 'true' && !actor.operator ? actor.userId : undefined;
  const idsOf = async (text: string, values: unknown[]): Promise<string[]> =>
    (await db.query<{ id: string }>(text, values)).map(({ id }) => id);
  const batchIds = await idsOf(
    `SELECT id FROM batches WHERE ($1::text IS NULL OR id = $1) AND ($2::text IS NULL OR campaign_id = $2)
       AND ($3::text[] IS NULL OR channel_id = ANY($3))
       AND ($4::text IS NULL OR channel_id IN (SELECT channel_id FROM members WHERE user_id = $4))`,
    [batchId, campaignId, channelIds, member],
  );
  const openTo = member ? await idsOf(BELOW_USER, [member]) : undefined;
  const assignedTo = underGroupId ? await idsOf(BELOW_GROUP, [underGroupId]) : undefined;
  // A group with none below it is read through its index.
  const under = assignedTo?.length === 1 && !asked.assignedGroupId ? { assignedGroupId: underGroupId } : { assignedTo };
  return { ...asked, ...under, batchIds, searchIds: true, openTo };
}

const KEYED = ['seller', 'sku'];

/** Adds a value to a statement's parameters, and returns its placeholder. */
export type Bind = (value: unknown) => string;

/**
 * The filter as SQL, but for its batches and ids, with the order in which to read the rows that follow the number `after`.
 *
 * A lone field is written as a range of one value, in an order that only its own index has. With `=`, the batch's index
 * looks as good while the batch is newer than the statistics, and a rare value costs a walk through all of it.
 * Between several fields, only the statistics can choose.
 */
export function toSql(filter: Filter, bind: Bind, after = '0'): { where: string; order: string } {
  const { status, assignedGroupId, seller, sku, decidedBy, q = '', searchIds, openTo, assignedTo } = filter;
  const fields = Object.entries({ status, assigned_group_id: assignedGroupId, seller, sku, decided_by: decidedBy })
    .filter(([, value]) => value !== undefined)
    .map(([column, value]) =>
      [column, bind(value)].map((sql) => (KEYED.includes(column as string) ? `match_key(${sql})` : sql)),
    );
  const [column, value] = (fields.length === 1 && fields[0]) || [];
  const conditions = column
    ? [`(${column}, seq) > (${value}, ${bind(after)})`, `${column} <= ${value}`]
    : [`seq > ${bind(after)}`, ...fields.map((field) => field.join(' = '))];

  // coalesce keeps the planner from gathering all the matches through another index, and sorting them.
  if (openTo) conditions.push(`coalesce(assigned_group_id = ANY(${bind(openTo)}), assigned_group_id IS NULL)`);
  if (assignedTo) conditions.push(`coalesce(assigned_group_id = ANY(${bind(assignedTo)}), false)`);
  if (filter.waitlisted) conditions.push(`waitlist_place IS ${filter.waitlisted === 'true' ? 'NOT' : ''} NULL`);
  const [patterns, capitals, small] = wordPatterns(q);
  if (patterns) {
    const text = `normalize(concat_ws(' ', title, sku, seller${searchIds ? ', id COLLATE "default"' : ''}), NFKC)`;
    conditions.push(`translate(${text}, ${bind(capitals)}, ${bind(small)}) LIKE ALL (${bind(patterns)}::text[])`);
  }
  return { where: conditions.join(' AND '), order: column ? `${column}, seq` : 'seq' };
}

/** Patterns for LIKE, and the capitals to turn into which small letters: `lower()` would depend on the server's locale. */
function wordPatterns(q: string): [patterns: string[] | undefined, capitals: string, small: string] {
  const folded = q.normalize('NFKC').toLowerCase();
  const small = [...new Set(folded)].filter((letter) => letter.toUpperCase().length === letter.length);
  const patterns = folded.match(/\S+/g)?.map((word) => `%${word.replace(/[\\%_]/g, '\\$&')}%`);
  return [patterns, small.map((letter) => letter.toUpperCase()).join(''), small.join('')];
}
