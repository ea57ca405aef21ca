import { LIMITS } from '../contract/fields.js';
import type { Queryable } from '../platform/db/database.js';

/** No index has the names, so only so many applications of a batch are read. */
const NEWEST = 1_000;

/** The attributes of the newest applications in the channel's batches that are not archived. */
export async function attributeNames(db: Queryable, channelId: string): Promise<string[]> {
  const rows = await db.query<{ name: string }>(
    `SELECT DISTINCT key COLLATE "C" AS name FROM batches b,
       LATERAL (SELECT attributes FROM applications WHERE batch_id = b.id ORDER BY seq DESC LIMIT $2) newest,
       json_object_keys(attributes) key
     WHERE b.channel_id = $1 AND NOT (archived OR campaign_archived) ORDER BY 1 LIMIT $3`,
    [channelId, NEWEST, LIMITS.pageItems],
  );
  return rows.map(({ name }) => name);
}
