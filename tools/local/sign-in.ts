import { createServer, type RequestListener } from 'node:http';
import { LOOPBACK, listen } from './loopback.js';

import type { SignInOptions } from './sign-in-provider.js';

const CLIENT_ID = 'console';

/** An OpenID provider for the console. It loads on its first request, since most runs never sign in. */
export async function startSignIn(
  options: SignInOptions,
): Promise<{ settings: Record<string, string>; stop(): Promise<void> }> {
  let provider: Promise<RequestListener> | undefined;
  const { port, stop } = await listen(
    createServer(async (request, response) => {
      provider ??= import('./sign-in-provider.js').then(({ createProvider }) =>
        createProvider(url, CLIENT_ID, options),
      );
      (await provider)(request, response);
    }),
  );
  const url = `http://${LOOPBACK}:${port}`;
  return {
    settings: { CONSOLE_CLIENT_ID: CLIENT_ID, CONSOLE_DISCOVERY_URL: `${url}/.well-known/openid-configuration` },
    stop,
  };
}
