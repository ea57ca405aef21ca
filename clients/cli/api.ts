import type { Environment } from '../../shared/platform/settings.js';
import { issueToken } from '../../tools/local/token.js';
import { Client } from '../api/index.js';
import { findLocalStack } from './local-stack.js';
import type { OutputOptions } from './output.js';

const LOCAL_OPERATOR = 'local-operator';

/** What every command that calls the API takes. */
export interface ApiOptions extends OutputOptions {
  as?: string;
}

/** CHECKLOCK_URL and CHECKLOCK_TOKEN, or else the local stack, for which it makes a token. */
export async function connect({ as }: ApiOptions, env: Environment = process.env): Promise<Client> {
  const local = findLocalStack(env);
  const url = (env.CHECKLOCK_URL || local?.CHECKLOCK_URL)?.replace(/\/$/, '');
  if (!url) throw new Error('Set CHECKLOCK_URL and CHECKLOCK_TOKEN, or start a local stack here with `checklock dev`.');
  if (!/^https?:\/\//.test(url)) throw new Error('CHECKLOCK_URL must begin with http:// or https://.');
  if (/[^/]\/(?:v1|console)$/.test(url)) throw new Error('CHECKLOCK_URL must not end in /v1 or /console.');
  if (as && !local) throw new Error('--as works only on a local stack. Elsewhere, CHECKLOCK_TOKEN says who you are.');

  const given = as ? undefined : env.CHECKLOCK_TOKEN?.trim();
  if (given && !/^[!-~]+$/.test(given))
    throw new Error('CHECKLOCK_TOKEN must be the token alone, without "Bearer" or spaces.');
  if (!given && !local) throw new Error(`Set CHECKLOCK_TOKEN to a token for ${url}.`);
  return new Client({ url, token: given || (await issueToken(as ?? LOCAL_OPERATOR, { env, operator: !as })) });
}
