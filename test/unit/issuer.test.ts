import { join } from 'node:path';
import { createRemoteJWKSet, jwtVerify } from 'jose';
import { expect, test } from 'vitest';
import { startIssuer } from '../../tools/local/issuer.js';
import { scratchFolder, stoppedAfterTest } from '../local/servers.js';

test('a token verifies against a later issuer with the same key file, and against no other', async () => {
  const keyFile = join(scratchFolder(), 'key.pem');
  const token = await (await stoppedAfterTest(startIssuer({ keyFile }))).sign('olivia', { operator: true });
  const verifyWith = async (options = {}) => {
    const { jwksUrl, issuer, audience } = await stoppedAfterTest(startIssuer(options));
    return (await jwtVerify(token, createRemoteJWKSet(new URL(jwksUrl)), { issuer, audience })).payload;
  };

  expect(await verifyWith({ keyFile })).toMatchObject({ sub: 'olivia', roles: ['operator'] });
  await expect(verifyWith()).rejects.toThrow();
});
