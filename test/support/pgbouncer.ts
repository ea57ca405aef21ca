import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort, LOOPBACK } from '../../tools/local/loopback.js';
import { findPrograms, startServer } from '../../tools/local/program.js';
import { scratchFolder, stoppedAfterTest } from '../local/servers.js';

const bin = findPrograms(['pgbouncer'], ['/usr/sbin']);

export const withPgBouncer = bin !== undefined || process.env.CHECKLOCK_REQUIRE_SERVERS === 'true';

/** PgBouncer in transaction mode, with fewer server connections than clients. Returns the URL through it. */
export async function behindPgBouncer(databaseUrl) {
  const url = new URL(databaseUrl);
  const port = await freePort();
  const folder = scratchFolder();
  chmodSync(folder, 0o755);
  writeFileSync(
    join(folder, 'pgbouncer.ini'),
    `[databases]\n* = host=${LOOPBACK} port=${url.port} user=postgres\n[pgbouncer]\nlisten_addr = ${LOOPBACK}\n` +
      `listen_port = ${port}\nunix_socket_dir =\nauth_type = any\npool_mode = transaction\ndefault_pool_size = 3\n`,
  );
  const asUser = process.getuid() === 0 ? ['--user=nobody'] : [];
  await stoppedAfterTest(
    startServer(join(bin, 'pgbouncer'), [...asUser, join(folder, 'pgbouncer.ini')], { ready: /process up/ }),
  );
  url.port = String(port);
  return url.href;
}
