import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { AwsRefusal, endpointOf, fetchAws } from '../../../shared/platform/aws/call.js';
import { SECRET_SETTINGS } from '../../../shared/platform/aws/secrets.js';
import { type Environment, readConfig, readSettings } from '../../../shared/platform/settings.js';
import { PACKAGE_ROOT } from '../../../tools/build/package-root.js';
import { loadSettingsHere } from '../secrets.js';
import { type Check, type Finding, runCheck, runChecks } from './check.js';
import { JWKS, postgres, REDIS, SOLR } from './services.js';

/** Lambda lets no account reserve the last of its concurrency. */
const UNRESERVED = 100;
const DISCOVERY_TIMEOUT_MS = 5_000;

/** The template's own helpers, so that what is checked is what would be deployed. */
const deploy = createRequire(join(PACKAGE_ROOT, 'tools/deploy/'));

/** Reads a stage's settings and secrets as deploying would, and tries all that exists before it. */
export async function examineStage(stage: string): Promise<Finding[]> {
  if (existsSync(`.env.${stage}`)) process.loadEnvFile(`.env.${stage}`);
  else if (existsSync('.env')) process.loadEnvFile('.env');
  const env: Environment = { ...process.env, AWS_REGION: process.env.AWS_REGION || 'us-east-1' };
  for (const setting of SECRET_SETTINGS)
    env[setting] = await deploy('./secrets.cjs')[setting]({ resolveVariable: () => stage });

  const secrets = await runCheck(SECRETS, env);
  const withSecrets = secrets.ok ? [SETTINGS, postgres({ deploying: true }), REDIS, SOLR] : [];
  return [secrets, ...(await runChecks([account(stage), PROVIDER, JWKS, ...withSecrets], env))];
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

const SETTINGS: Check<Environment> = {
  name: 'Settings',
  mend: 'docs/settings.md has each setting and its form.',
  async run(env) {
    readConfig({ ...env, SQS_QUEUE_URL: 'https://made-by-deploying' });
    for (const read of ['queueCap', 'sweepMinutes', 'certificates', 'publishing', 'vpc'])
      deploy('./options.cjs')[read]();
    return 'all are there, and well formed';
  },
};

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
    const url = CONSOLE_DISCOVERY_URL ?? `${JWT_ISSUER.replace(/\/$/, '')}/.well-known/openid-configuration`;
    const response = await fetch(url, { signal: AbortSignal.timeout(DISCOVERY_TIMEOUT_MS) });
    if (!response.ok) throw new Error(`${url} answered ${response.status}`);
    const { issuer, jwks_uri } = (await response.json()) as Record<string, unknown>;
    if (issuer !== JWT_ISSUER) throw new Error(`it calls itself ${issuer}, and not ${JWT_ISSUER}`);
    if (jwks_uri !== env.JWT_JWKS_URL) throw new Error(`its keys are at ${jwks_uri}, which JWT_JWKS_URL should be`);
    return env.CONSOLE_CLIENT_ID ? 'it agrees with the settings' : 'it agrees, but the console needs CONSOLE_CLIENT_ID';
  },
};
