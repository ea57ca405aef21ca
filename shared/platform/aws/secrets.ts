import { setTimeout } from 'node:timers/promises';
import type { Environment } from '../settings.js';
import { describeError } from '../telemetry.js';
import { type AwsCall, AwsRefusal, callAws, endpointOf } from './call.js';

export const SECRET_SETTINGS = ['DATABASE_URL', 'UPSTASH_REDIS_REST_TOKEN', 'SOLR_URL'] as const;

/** Lambda gives a function 10 s to start, and loading the code takes some of that. */
const PATIENCE_MS = 8_000;
const ATTEMPT_MS = 3_000;
const PAUSE_MS = { first: 200, longest: 1_000 };

interface Parameter {
  Name: string;
  ARN?: string;
  Selector?: string;
  Value: string;
}

/** The environment, with each secret setting of the form `ssm:NAME` or `secretsmanager:NAME` fetched from there. */
export async function loadSettings(env: Environment): Promise<Environment> {
  const secrets = SECRET_SETTINGS.flatMap((setting) => {
    const [, store, name] = /^(ssm|secretsmanager):(.+)/.exec(env[setting] ?? '') ?? [];
    return name ? [{ setting, store, name }] : [];
  });
  const deadline = performance.now() + PATIENCE_MS;
  const call: Call = (service, target, input) => callPatiently(env, { service, target, input }, deadline);
  const inSsm = secrets.filter(({ store }) => store === 'ssm').map(({ name }) => name);
  const readParameter = parameterReader(call, inSsm);

  const fetched = secrets.map(async ({ setting, store, name }) => {
    try {
      // A value that was stored from a file ends with a line break.
      const value = (await (store === 'ssm' ? readParameter(name) : readSecret(call, name)))?.trim();
      if (!value) throw new Error('it holds no text');
      return [setting, value];
    } catch (error) {
      const blame = mayPass(error) ? 'AWS is busy or out of reach' : 'Wrong settings';
      throw new Error(`${blame}: ${setting} could not be read from ${env[setting]}: ${describeError(error)}.`);
    }
  });
  return { ...env, ...Object.fromEntries(await Promise.all(fetched)) };
}

type Call = <Output>(service: AwsCall['service'], target: string, input: object) => Promise<Output>;

async function readSecret(call: Call, SecretId: string): Promise<string | undefined> {
  return (await call<{ SecretString?: string }>('secretsmanager', 'secretsmanager.GetSecretValue', { SecretId }))
    .SecretString;
}

/** One call serves all the names, since SSM takes only 40 a second and a crowd starts many instances at once. */
function parameterReader(call: Call, Names: string[]): (name: string) => Promise<string> {
  let all: Promise<{ Parameters?: Parameter[] }> | undefined;
  return async (Name) => {
    all ??= call('ssm', 'AmazonSSM.GetParameters', { Names, WithDecryption: true });
    const { Parameters } = await all;
    const found = Parameters?.find((one) => [one.Name, one.ARN].some((id) => id + (one.Selector ?? '') === Name));
    if (!found) throw new Error('SSM has no such parameter');
    return found.Value;
  };
}

async function callPatiently<Output>(
  env: Environment,
  call: Omit<AwsCall, 'endpoint'>,
  deadline: number,
): Promise<Output> {
  const endpoint = endpointOf(env, call.service);
  for (let longest = PAUSE_MS.first; ; longest = Math.min(2 * longest, PAUSE_MS.longest)) {
    const timeoutMs = Math.ceil(Math.max(PAUSE_MS.first, Math.min(ATTEMPT_MS, deadline - performance.now())));
    try {
      return await callAws<Output>(env, { ...call, endpoint, timeoutMs });
    } catch (error) {
      if (!mayPass(error) || performance.now() + longest > deadline) throw error;
      await setTimeout(Math.random() * longest);
    }
  }
}

/** AWS throttles with HTTP 400. A TypeError is how fetch reports the network. */
function mayPass(error: unknown): boolean {
  if (error instanceof AwsRefusal) return error.status >= 429 || error.type.startsWith('Throttling');
  return error instanceof TypeError || (error as Error).name === 'TimeoutError';
}
