import { join } from 'node:path';
import { SECRET_SETTINGS } from '../../shared/platform/aws/secrets.js';
import { PACKAGE_ROOT } from '../build/package-root.js';
import { SERVERLESS_BIN } from '../build/service.js';
import { freePort, LOOPBACK } from './loopback.js';
import { type Program, startServer } from './program.js';

const STAGE = 'local';
const PRELOAD = join(PACKAGE_ROOT, 'tools/local/gateway-preload.cjs');

export interface GatewayOptions {
  /** A folder that `buildService` has filled. */
  serviceDir: string;
  port: number;
  /** The whole environment of serverless and of the functions. */
  env: NodeJS.ProcessEnv;
  onLine(line: string): void;
}

export interface Gateway extends Program {
  url: string;
  /** Calls a function by its name in serverless.yml, as Lambda would. Rejects if the function throws. */
  invoke(functionName: string, event: unknown, signal?: AbortSignal): Promise<unknown>;
}

/** Runs the bundles under serverless-offline, which stands in for API Gateway and Lambda. */
export async function startGateway({ serviceDir, port, env, onLine }: GatewayOptions): Promise<Gateway> {
  const lambdaPort = await freePort();
  const args = [
    ...['offline', 'start', '--stage', STAGE, '--region', String(env.AWS_REGION), '--noSponsor'],
    ...['--host', LOOPBACK, '--httpPort', String(port), '--lambdaPort', String(lambdaPort)],
    // With a worker thread for each invocation, a cold burst of 50 takes 14 s and 1.5 GB.
    '--useInProcess',
  ];
  // Under their own names these never reach serverless.yml, so that a deployment cannot pick a secret up by accident.
  const local = [...SECRET_SETTINGS, 'SQS_QUEUE_URL', 'PUBLISHER_QUEUE_URL', 'EVENTS_TOPIC_ARN'].map((name) => [
    `LOCAL_${name}`,
    env[name] ?? '',
  ]);
  const server = await startServer(process.execPath, ['--require', PRELOAD, SERVERLESS_BIN, ...args], {
    name: 'serverless-offline',
    cwd: serviceDir,
    env: {
      ...env,
      ...Object.fromEntries(local),
      PUBLISH_EVENTS: String(Boolean(env.EVENTS_TOPIC_ARN)),
      LOCAL_SCHEDULE: 'false',
      FORCE_COLOR: '0',
      SLS_TELEMETRY_DISABLED: '1',
    },
    ready: /Server ready/,
    onLine,
  });

  async function invoke(functionName: string, event: unknown, signal?: AbortSignal): Promise<unknown> {
    const path = `/2015-03-31/functions/checklock-${STAGE}-${functionName}/invocations`;
    const response = await fetch(`http://${LOOPBACK}:${lambdaPort}${path}`, {
      method: 'POST',
      body: JSON.stringify(event),
      signal,
    });
    const payload = await response.text();
    if (!response.ok || response.headers.has('x-amz-function-error')) {
      throw new Error(`${functionName} failed: ${payload}`);
    }
    return payload ? JSON.parse(payload) : undefined;
  }

  return { ...server, url: `http://${LOOPBACK}:${port}`, invoke };
}
