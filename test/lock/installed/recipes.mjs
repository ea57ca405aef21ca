// The README's line for each library, against a rival who arrives after the holder has lost its key.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { createMemoryLock } from '@checklock/lock/testing';
import { PrismaPg } from '@prisma/adapter-pg';
import { PrismaClient } from '@prisma/client';
import { drizzle } from 'drizzle-orm/node-postgres';
import knex from 'knex';
import { Kysely, PostgresDialect, sql } from 'kysely';
import pg from 'pg';
import postgres from 'postgres';

const readme = readFileSync('node_modules/@checklock/lock/README.md', 'utf8');
const connectionString = process.env.DATABASE_URL;
const pool = new pg.Pool({ connectionString });
const prisma = new PrismaClient({ adapter: new PrismaPg({ connectionString }) });
const builder = knex({ client: 'pg', connection: connectionString });
const kysely = new Kysely({ dialect: new PostgresDialect({ pool }) });
const tagged = postgres(connectionString);
after(() => Promise.all([pool.end(), prisma.$disconnect(), builder.destroy(), tagged.end()]));

/** How each begins a transaction, and what `guard` is given for it. */
const LIBRARIES = {
  drizzle: [(work) => drizzle(pool).transaction(work), (tx) => ({ query: (text) => tx.execute(text) })],
  prisma: [
    (work) => prisma.$transaction(work, { timeout: 20_000 }),
    (tx) => ({ query: (text) => tx.$executeRawUnsafe(text) }),
  ],
  knex: [(work) => builder.transaction(work), (tx) => ({ query: (text) => tx.raw(text) })],
  kysely: [(work) => kysely.transaction().execute(work), (tx) => ({ query: (text) => sql.raw(text).execute(tx) })],
  postgres_js: [(work) => tagged.begin(work), (tx) => ({ query: (text) => tx.unsafe(text) })],
};

async function untilRivalWaits() {
  for (let tries = 0; tries < 500; tries++) {
    if ((await pool.query("SELECT FROM pg_stat_activity WHERE wait_event = 'advisory'")).rowCount) return;
    await sleep(20);
  }
  assert.fail('The rival did not wait at the guard.');
}

for (const [name, [transaction, adapt]] of Object.entries(LIBRARIES)) {
  test(`${name} ends at 10 of 10, through a pause longer than the idle timeout`, async () => {
    assert.ok(readme.includes(`lease.guard${String(adapt).replace('(tx) => ', '')}`), 'The README has this line.');
    await pool.query(`CREATE TABLE ${name} AS SELECT generate_series(1, 9) id`);
    const locks = createMemoryLock({ onEvent() {} });
    const take = (tx) => adapt(tx).query(`INSERT INTO ${name} SELECT 0 WHERE (SELECT count(*) FROM ${name}) < 10`);
    let taken;
    const rival = new Promise((resolve) => (taken = resolve)).then(() =>
      locks.withLock(name, async (lease) => {
        await transaction((tx) => lease.guard(adapt(tx), { idleMs: 900, waitMs: 20_000 }).then(() => take(tx)));
        await sleep(400); // A sign of life after the transaction has ended must do no harm.
      }),
    );

    await locks.withLock(name, (lease) =>
      transaction(async (tx) => {
        await lease.guard(adapt(tx), { idleMs: 900 });
        await sleep(1_000);
        await take(tx);
        await adapt(tx).query('SET LOCAL idle_in_transaction_session_timeout = 0');
        locks.lose(name);
        taken();
        await untilRivalWaits();
      }),
    );
    await rival;
    await transaction(async (tx) => void (await take(tx)));
    assert.equal((await pool.query(`SELECT FROM ${name}`)).rowCount, 10);
  });
}
