import type { Environment } from '../settings.js';
import { describeError } from '../telemetry.js';
import { callAws } from './call.js';

export const SECRET_SETTINGS = ['DATABASE_URL', 'UPSTASH_REDIS_REST_TOKEN', 'SOLR_URL'] as const;

const STORES = {
  ssm: {
    target: 'AmazonSSM.GetParameter',
    input: (Name: string): object => ({ Name, WithDecryption: true }),
  },
  secretsmanager: {
    target: 'secretsmanager.GetSecretValue',
    input: (SecretId: string): object => ({ SecretId }),
  },
};

/** The environment, with each secret setting of the form `ssm:NAME` or `secretsmanager:NAME` fetched from there. */
export async function loadSettings(env: Environment): Promise<Environment> {
  const fetched = SECRET_SETTINGS.map(async (setting) => {
    const [, service, name] = /^(ssm|secretsmanager):(.+)/.exec(env[setting] ?? '') ?? [];
    if (!name) return [setting, env[setting]];
    try {
      return [setting, await fetchSecret(env, service as keyof typeof STORES, name)];
    } catch (error) {
      throw new Error(`Wrong settings: ${setting} could not be read from ${env[setting]}: ${describeError(error)}.`);
    }
  });
  return { ...env, ...Object.fromEntries(await Promise.all(fetched)) };
}

async function fetchSecret(env: Environment, service: keyof typeof STORES, name: string): Promise<string> {
  if (!env.AWS_REGION || !env.AWS_ACCESS_KEY_ID) throw new Error('AWS_REGION and AWS credentials are not set');
  const endpoint = env.AWS_ENDPOINT_URL || `https://${service}.${env.AWS_REGION}.amazonaws.com`;
  const { target, input } = STORES[service];
  const output = await callAws<{ Parameter?: { Value: string }; SecretString?: string }>(env, {
    service,
    endpoint,
    target,
    input: input(name),
  });
  // A value that was stored from a file ends with a line break.
  const value = (output.Parameter?.Value ?? output.SecretString)?.trim();
  if (!value) throw new Error('it holds no text');
  return value;
}
