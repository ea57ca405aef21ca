import { existsSync, readFileSync } from 'node:fs';
import { parseEnv } from 'node:util';
import type { Environment } from '../../shared/platform/settings.js';
import { dataFolder } from '../../tools/local/data-folder.js';

/** The settings of the stack that runs on the data folder, unless CHECKLOCK_URL names some other deployment. */
export function findLocalStack(env: Environment): Environment | undefined {
  const file = dataFolder(env).env;
  const settings = existsSync(file) ? (parseEnv(readFileSync(file, 'utf8')) as Environment) : undefined;
  return !env.CHECKLOCK_URL || env.CHECKLOCK_URL.replace(/\/$/, '') === settings?.CHECKLOCK_URL ? settings : undefined;
}
