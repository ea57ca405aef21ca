import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { findPostgres } from '../../tools/local/postgres.js';
import { query } from '../local/servers.js';

// Each major version of PostgreSQL prints a schema in its own way.
const MAJOR = /postgresql=(\d+)/.exec(readFileSync('environment.yml', 'utf8'))[1];
const HEADER = `-- The schema that the migrations make, as PostgreSQL ${MAJOR} prints it. For reading only: nothing runs this file.
-- After adding a migration, rewrite it with \`npm run schema\`.`;

const pgDump = (...args) => spawnSync(join(findPostgres() ?? '/', 'pg_dump'), args, { encoding: 'utf8' });
const foundMajor = /\d+/.exec(pgDump('--version').stdout ?? '')?.[0];

/** Drops what differs between runs and minor versions (version lines, \restrict keys, settings), and the banners. */
const readable = (dump) =>
  dump
    .replace(/^--\n-- (Name: |PostgreSQL database dump).*\n--$/gm, '')
    .replace(/^(-- Dumped |\\(un)?restrict |SET \w+ = .*;$|SELECT pg_catalog\.set_config).*/gm, '')
    .replaceAll(/\bpublic\./g, '')
    .replace(/\n{3,}/g, '\n\n')
    .trim();

test.runIf(foundMajor === MAJOR || process.env.CHECKLOCK_REQUIRE_SERVERS === 'true')(
  'schema.sql is what the migrations make; `npm run schema` rewrites it',
  async () => {
    expect(foundMajor, "pg_dump's major version").toBe(MAJOR);
    // Not template1 itself: while anyone is connected to it, no other test can clone it.
    const [url, name] = [inject('postgresUrl'), 'schema_dump'];
    for (const verb of ['DROP DATABASE IF EXISTS', 'CREATE DATABASE']) await query(url, `${verb} ${name}`);
    const dump = pgDump('--schema-only', '--no-owner', '--no-privileges', url.replace(/postgres$/, name));

    expect([dump.status, dump.stderr]).toEqual([0, '']);
    await expect(`${HEADER}\n\n${readable(dump.stdout)}\n`).toMatchFileSnapshot('../../shared/platform/db/schema.sql');
  },
);
