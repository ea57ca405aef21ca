import type { Command } from 'commander';
import { describeError } from '../../shared/platform/telemetry.js';
import { command } from './command.js';
import { findLocalStack } from './local-stack.js';
import { type OutputOptions, print } from './output.js';
import { loadSettingsHere } from './secrets.js';

export function migrateCommand(): Command {
  return command('migrate', 'bring the database at DATABASE_URL up to date', ['migrate']).action(
    async (options: OutputOptions) => {
      const url = (await loadSettingsHere(process.env)).DATABASE_URL || findLocalStack(process.env)?.DATABASE_URL;
      if (!url) throw new Error('Set DATABASE_URL.');

      const { migrate } = await import('../../shared/platform/db/migrate.js');
      const ran = await migrate(url).catch((error) =>
        Promise.reject(new Error(`Nothing was migrated: ${describeError(error)}`)),
      );
      print(options, { ran }, () => [...ran.map((name) => `Ran ${name}`), 'The database is up to date.']);
    },
  );
}
