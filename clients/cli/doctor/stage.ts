import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { AwsRefusal, endpointOf, fetchAws } from '../../../shared/platform/aws/call.js';
import { SECRET_SETTINGS } from '../../../shared/platform/aws/secrets.js';
import { discoveryUrl } from '../../../shared/platform/http/console.js';
import { type Environment, readConfig, readSettings } from '../../../shared/platform/settings.js';
import { PACKAGE_ROOT } from '../../../tools/build/package-root.js';
import { loadSettingsHere } from '../secrets.js';
import { type Check, type Finding, runCheck, runChecks } from './check.js';
import { JWKS, postgres, REDIS, SOLR } from './services.js';

/** Lambda lets no account reserve the last of its concurrency. */
const UNRESERVED = 100;
const DISCOVERY_TIMEOUT_MS = 5_000;

const SET_BY_DEPLOYING = {
  DATABASE_URL: 'postgres://secret',
  UPSTASH_REDIS_REST_TOKEN: 'secret',
  SOLR_URL: '',
  SQS_QUEUE_URL: 'https://queue',
};

/** The template's own code, so that what is checked is what would be deployed. */
const deploy = createRequire(join(PACKAGE_ROOT, 'tools/deploy/'));

/** Reads a stage's settings and secrets as deploying would, and tries all that exists before it. */
export async function examineStage(stage: string): Promise<Finding[]> {
  const file = [`.env.${stage}`, '.env'].find(existsSync);
  if (file) process.loadEnvFile(file);
  const env: Environment = { ...process.env, AWS_REGION: process.env.AWS_REGION || 'us-east-1' };
  if (!env.AWS_ACCESS_KEY_ID)
    throw new Error('Export AWS credentials first: `aws configure export-credentials --format env`.');

  // The other checks would only repeat a wrong setting, with advice that does not fit.
  const settings = await runCheck(settingsOf(stage, file), env);
  if (!settings.ok) return [settings];
  for (const setting of SECRET_SETTINGS)
    env[setting] = await deploy('./secrets.cjs')[setting]({ resolveVariable: () => stage });
  const secrets = await runCheck(SECRETS, env);
  const withSecrets = secrets.ok ? [postgres({ deploying: true }), REDIS, SOLR] : [];
  return [settings, secrets, ...(await runChecks([account(stage), PROVIDER, JWKS, ...withSecrets], env))];
}

const SECRETS: Check<Environment> = {
  name: 'Secrets',
  mend: 'Store each as docs/deploying.md says, and export credentials that may read it. The services are tried after that.',
  async run(env) {
    const places = SECRET_SETTINGS.flatMap((setting) => env[setting] || []);
    Object.assign(env, await loadSettingsHere(env));
    return places.join(', ');
  },
};

const settingsOf = (stage: string, file: string | undefined): Check<Environment> => ({
  name: 'Settings',
  mend: `${file === `.env.${stage}` ? '' : `There is no .env.${stage} here. `}docs/settings.md has each setting and its form.`,
  async run(env) {
    const options = deploy('./options.cjs');
    const reads = [
      () => readConfig({ ...env, ...SET_BY_DEPLOYING }),
      () => deploy('./secrets.cjs').DATABASE_URL({ resolveVariable: () => stage }),
      ...['caps', 'queueCap', 'sweepMinutes', 'certificates', 'publishing', 'vpc'].map((name) => options[name]),
    ];
    const results = await Promise.allSettled(reads.map(async (read) => read()));
    const faults = results.flatMap((result) => (result.status === 'rejected' ? result.reason.message : []));
    if (faults.length > 0) throw new Error(faults.join(' '));
    return `read from ${file ?? 'the shell'}`;
  },
});

const account = (stage: string): Check<Environment> => ({
  name: 'Concurrency',
  mend: 'Ask for more "Concurrent executions" in Service Quotas, lower the caps, or set CONCURRENCY_CAPS=off.',
  async run(env) {
    const caps: Record<string, number> = deploy('./options.cjs').caps();
    const { AccountLimit: limit } = await askLambda<{
      AccountLimit: { ConcurrentExecutions: number; UnreservedConcurrentExecutions: number };
    }>(env, '/2016-08-19/account-settings');
    let [wanted, free] = [0, limit.UnreservedConcurrentExecutions - UNRESERVED];
    for (const [name, cap] of Object.entries(caps)) {
      const path = `/2019-09-30/functions/checklock-${stage}-${name}/concurrency`;
      const held = await askLambda<{ ReservedConcurrentExecutions?: number }>(env, path).catch((error) =>
        error.status === 404 ? undefined : Promise.reject(error),
      );
      wanted += cap;
      free += held?.ReservedConcurrentExecutions ?? 0;
    }
    const found = `the account's limit is ${limit.ConcurrentExecutions}; the caps reserve ${wanted}`;
    if (wanted > Math.max(0, free)) throw new Error(`${found}, and ${Math.max(0, free)} can be reserved`);
    return found;
  },
});

async function askLambda<Output>(env: Environment, path: string): Promise<Output> {
  const response = await fetchAws(env, { service: 'lambda', endpoint: endpointOf(env, 'lambda') + path });
  if (response.ok) return (await response.json()) as Output;
  throw new AwsRefusal(`Lambda's ${path}`, response.status, response.headers.get('x-amzn-errortype')?.split(':')[0]);
}

const PROVIDER: Check<Environment> = {
  name: 'Provider',
  mend: "JWT_ISSUER must be the provider's `issuer` to the letter. If its document is elsewhere, set CONSOLE_DISCOVERY_URL.",
  async run(env) {
    const { JWT_ISSUER, CONSOLE_DISCOVERY_URL } = readSettings(env, ['JWT_ISSUER', 'CONSOLE_DISCOVERY_URL']);
    const url = discoveryUrl({ JWT_ISSUER, CONSOLE_DISCOVERY_URL });
    const response = await fetch(url, { signal: AbortSignal.timeout(DISCOVERY_TIMEOUT_MS) });
    if (!response.ok) throw new Error(`${url} answered ${response.status}`);
    const { issuer, jwks_uri } = (await response.json()) as Record<string, unknown>;
    if (issuer !== JWT_ISSUER) throw new Error(`it calls itself ${issuer}, and not ${JWT_ISSUER}`);
    if (jwks_uri !== env.JWT_JWKS_URL) throw new Error(`its keys are at ${jwks_uri}, which JWT_JWKS_URL should be`);
    return env.CONSOLE_CLIENT_ID ? 'it agrees with the settings' : 'it agrees, but the console needs CONSOLE_CLIENT_ID';
  },
};
