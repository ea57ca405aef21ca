import { existsSync } from 'node:fs';
import { dataFolder } from './data-folder.js';
import { readKey, signToken, type TokenOptions } from './issuer.js';

/** A token for the stack whose data folder `env` names. That stack must have run once, but need not be running. */
export async function issueToken(userId: string, options: TokenOptions & { env: NodeJS.ProcessEnv }): Promise<string> {
  const { root, signingKey } = dataFolder(options.env);
  if (!existsSync(signingKey)) {
    throw new Error(`No stack has run in ${root}. Start one first, or set CHECKLOCK_DATA_DIR to its folder.`);
  }
  return signToken(readKey(signingKey), userId, options);
}
