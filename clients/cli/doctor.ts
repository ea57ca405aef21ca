import type { Command } from 'commander';
import { loadSettings } from '../../shared/platform/aws/secrets.js';
import { describeError } from '../../shared/platform/telemetry.js';
import { command } from './command.js';
import { findLocalStack } from './local-stack.js';
import { EXIT, note, type OutputOptions, print, table } from './output.js';

export function doctorCommand(): Command {
  return command('doctor', 'try PostgreSQL, Redis, the JWKS, the queue and Solr, as the settings name them', [
    'doctor',
  ]).action(async (options: OutputOptions) => {
    const { CHECKS } = await import('./checks.js');
    const given = Object.fromEntries(Object.entries(process.env).filter(([, value]) => value));
    const local = findLocalStack(process.env);
    if (local) note(`What is not set here is taken from the local stack at ${local.CHECKLOCK_URL}.`);
    else if (!given.DATABASE_URL) note('Export the settings to try, or start a local stack here with `checklock dev`.');
    const settings = await loadSettings({ ...local, ...given });

    const checks = await Promise.all(
      CHECKS.map(({ name, run, mend }) =>
        run(settings).then(
          (found) => ({ name, ok: true, found, mend: null }),
          (error) => ({ name, ok: false, found: describeError(error), mend }),
        ),
      ),
    );
    const rows = checks.flatMap(({ name, ok, found, mend }) => [
      [ok ? '✓' : '✗', name, found],
      ...(mend ? [['', '', mend]] : []),
    ]);
    print(options, { ok: checks.every(({ ok }) => ok), checks }, () => table(rows));
    if (checks.some(({ ok }) => !ok)) process.exitCode = EXIT.failed;
  });
}
