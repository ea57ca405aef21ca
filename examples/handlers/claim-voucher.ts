// Gives a voucher to the first hundred users who ask. Whoever holds the lock serves all who wait, in one transaction.
//   CREATE TABLE claims (voucher text, user_id text, PRIMARY KEY (voucher, user_id))
import { createLock, lockKey } from 'checklock/lock';
import pg from 'pg';

const STOCK = 100;

const locks = createLock({ url: process.env.UPSTASH_REDIS_REST_URL, token: process.env.UPSTASH_REDIS_REST_TOKEN });
const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL }).on('error', console.error);

export async function handler({ voucher, userId }: { voucher: string; userId: string }) {
  const ending = await locks.combine({
    key: lockKey('voucher', voucher),
    name: 'claim',
    secret: process.env.LOCK_SECRET,
    postgres: pool,
    task: userId,
    async work(userIds, { db }) {
      const { rows } = await db.query('SELECT user_id FROM claims WHERE voucher = $1', [voucher]);
      // A task may be run twice, so a user who has the voucher keeps it and takes no second one.
      const owners = new Set<string>(rows.map((row) => row.user_id));
      for (const id of userIds) if (owners.size < STOCK) owners.add(id);
      await db.query('INSERT INTO claims SELECT $1, unnest($2::text[]) ON CONFLICT DO NOTHING', [
        voucher,
        userIds.filter((id) => owners.has(id)),
      ]);
      return userIds.map((id) => (owners.has(id) ? 'claimed' : 'sold_out'));
    },
  });
  // A task that was queued may still be run. Asking again is harmless, and settles it.
  return ending.kind === 'done' ? ending.outcome : 'ask_again';
}
