// Gives a voucher to the first hundred users who ask. Whoever holds the lock serves all who wait, in one transaction.
//   CREATE TABLE claims (voucher text, user_id text, PRIMARY KEY (voucher, user_id))
import { createLock } from 'checklock/lock'; // Or '@checklock/lock', the lock alone.
import pg from 'pg';

const STOCK = 100;

const secret = process.env.LOCK_SECRET;
if (!secret) throw new Error('Set LOCK_SECRET, which keeps others from queueing claims.');

const locks = createLock({
  url: process.env.UPSTASH_REDIS_REST_URL as string,
  token: process.env.UPSTASH_REDIS_REST_TOKEN as string,
});

export async function handler({ voucher, userId }: { voucher: string; userId: string }) {
  const ending = await locks.combine({
    key: `voucher:${voucher}`,
    secret,
    task: userId,
    async work(userIds, { guard }) {
      const client = new pg.Client(process.env.DATABASE_URL);
      client.on('error', () => {}); // The next query reports a lost connection.
      await client.connect();
      try {
        await client.query('BEGIN');
        // Redis may let two holders in, so PostgreSQL makes them take turns.
        await guard(client);
        const { rows } = await client.query('SELECT user_id FROM claims WHERE voucher = $1', [voucher]);
        // A task may be run twice, so a user who has the voucher keeps it and takes no second one.
        const owners = new Set<string>(rows.map((row) => row.user_id));
        for (const id of userIds) if (owners.size < STOCK) owners.add(id);
        await client.query('INSERT INTO claims SELECT $1, unnest($2::text[]) ON CONFLICT DO NOTHING', [
          voucher,
          userIds.filter((id) => owners.has(id)),
        ]);
        await client.query('COMMIT');
        return userIds.map((id) => (owners.has(id) ? 'claimed' : 'sold_out'));
      } finally {
        await client.end();
      }
    },
  });
  // A task that was queued may still be run. Asking again is harmless, and settles it.
  return ending.kind === 'done' ? ending.outcome : 'ask_again';
}
