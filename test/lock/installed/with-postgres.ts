// Runs a command in the given folder, with the DATABASE_URL of a scratch PostgreSQL.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { startPostgres } from '../../../tools/local/postgres.js';

const [cwd, command, ...args] = process.argv.slice(2);
const postgres = await startPostgres({ dataDir: join(cwd, 'postgres'), settings: { fsync: 'off' } });
try {
  const env = { ...process.env, DATABASE_URL: postgres.url };
  const [code] = await once(spawn(command, args, { cwd, env, stdio: 'inherit' }), 'close');
  process.exitCode = code ?? 1;
} finally {
  await postgres.stop();
}
