import { readFileSync } from 'node:fs';
import pg from 'pg';
import { expect, test } from 'vitest';
import { EXIT } from '../../clients/cli/output.js';
import { api, checklock, season, stack } from '../cli/season.js';
import { run } from '../local/servers.js';
import { blocksOf } from './manual.js';

test("the manual's repair puts wrong counters right, and says what is left to do above a limit", async () => {
  const steps = readFileSync('docs/operating.md', 'utf8').match(/(?<=`checklock )[^`]* --batch B[^`]*/g);
  const { a, g } = await season();
  const [audit, , repair] = steps.map((step) => () => checklock(step.replace(' B', ` ${a}`)));
  const putLimit = (limit) => api.call('putQuota', { id: a, groupId: g, body: { limit } });
  await api.call('putBatch', { id: a, body: { caps: { total: 2 } } });
  await putLimit(2);
  const applications = ['x', 'y'].map((id) => ({ id, title: 'T', status: 'approved', chargedGroupId: g }));
  await api.call('loadApplications', { id: a, body: { applications } });
  const database = new pg.Client(stack.settings.DATABASE_URL);
  await database.connect();
  await database.query('UPDATE quotas SET used = 0; UPDATE cap_counters SET used = 0').finally(() => database.end());
  await putLimit(1);

  expect(await audit()).toContain('--repair');
  process.exitCode = undefined;
  expect(await repair()).toMatch(/from 0 to 1\..*total cap.*from 0 to 2\..*2 approvals and a limit of 1.*withdraw 1 /s);
  expect(process.exitCode).toBe(EXIT.refused);

  process.exitCode = undefined;
  await putLimit(2);
  expect(await repair()).toMatch(/from 1 to 2\..*Every counter equals its rows\.$/s);
  expect(await repair()).toContain('No counter was changed.');
  expect(process.exitCode).toBeUndefined();
});

test("the manual's commands for pausing traffic run in a shell, and resuming undoes each", async () => {
  const script = blocksOf('docs/deploying.md', 'sh').filter((block) => /^throttle \d/m.test(block));
  // This `aws` only prints: a resource's own name for its id, and otherwise its arguments.
  const aws = 'aws() { if [ "$1" = cloudformation ]; then echo "$6"; else echo "$*"; fi; }';
  const { stdout } = await run('/bin/sh', ['-euc', [aws, ...script].join('\n')], { env: { PATH: '/nowhere' } });

  const calls = stdout.trim().split('\n');
  const [pause, resume] = [calls.slice(0, 4), calls.slice(4)];
  expect(pause[0]).toMatch(/--api-id HttpApi --stage-name \$default .*RateLimit=0,ThrottlingBurstLimit=0$/);
  const off = (call) => call.replace(/=\d+/g, '=0').replace('--enabled', '--no-enabled').replace('enable-', 'disable-');
  expect(resume.map(off).sort()).toEqual(pause.toSorted());
  expect(resume.filter((call) => pause.includes(call))).toEqual([]);
});
