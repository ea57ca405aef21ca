import { existsSync } from 'node:fs';
import { loadSettings } from '../../shared/platform/aws/secrets.js';
import type { Environment } from '../../shared/platform/settings.js';

const LAMBDA_CERTIFICATES = '/var/runtime/ca-cert.pem';

/** As a function loads them, less a file that only Lambda has. The server's certificate is still verified. */
export async function loadSettingsHere(env: Environment): Promise<Environment> {
  const settings = await loadSettings(env);
  const url = URL.parse(settings.DATABASE_URL ?? '');
  if (url?.searchParams.get('sslrootcert') !== LAMBDA_CERTIFICATES || existsSync(LAMBDA_CERTIFICATES)) return settings;
  url.searchParams.delete('sslrootcert');
  if (!url.searchParams.has('sslmode')) url.searchParams.set('sslmode', 'verify-full');
  return { ...settings, DATABASE_URL: url.href };
}
