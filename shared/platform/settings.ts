import * as v from 'valibot';

const url = (protocols: RegExp, example: string): v.GenericSchema<string> =>
  v.pipe(
    v.string(),
    v.check((value) => protocols.test(value) && URL.canParse(value), `must be a URL such as ${example}`),
  );
const httpUrl = url(/^https?:\/\//, 'https://example.com');

const number = (fallback: number, min: number, max: number): v.GenericSchema<string | undefined, number> =>
  v.pipe(
    v.optional(v.string(), String(fallback)),
    v.check((value) => /^\d+$/.test(value) && +value >= min && +value <= max, `must be from ${min} to ${max}`),
    v.transform(Number),
  );

const oneOf = <const T extends string[]>(...choices: T): v.PicklistSchema<T, string> =>
  v.picklist(choices, `must be one of ${choices.join(', ')}`);

const splitList = (list: string): string[] => list.split(',').flatMap((item) => item.trim() || []);

const SETTINGS = {
  DATABASE_URL: url(/^postgres(ql)?:\/\//, 'postgres://user:password@host/database'),
  DATABASE_POOL_SIZE: number(2, 1, 100),
  UPSTASH_REDIS_REST_URL: httpUrl,
  UPSTASH_REDIS_REST_TOKEN: v.pipe(v.string(), v.regex(/^[!-~]+$/, 'must have no spaces or line breaks')),
  SQS_QUEUE_URL: httpUrl,
  PUBLISHER_QUEUE_URL: v.optional(httpUrl),
  EVENTS_TOPIC_ARN: v.optional(v.pipe(v.string(), v.regex(/^arn:[\w-]+:sns:/, "must be an SNS topic's ARN"))),
  SOLR_URL: v.optional(
    v.pipe(
      httpUrl,
      v.check((value) => !/%(?![\da-f]{2})/i.test(value), 'must have % written as %25'),
    ),
  ),
  JWT_ISSUER: v.string(),
  // The whole value counts too, since one audience may hold a comma.
  JWT_AUDIENCE: v.pipe(
    v.string(),
    v.transform((value) => [value, ...splitList(value)]),
  ),
  JWT_JWKS_URL: httpUrl,
  JWT_AUDIENCE_CLAIM: v.optional(v.string(), 'aud'),
  JWT_USER_CLAIM: v.optional(v.string(), 'sub'),
  JWT_ROLES_CLAIM: v.optional(v.string(), 'roles'),
  JWT_OPERATOR_ROLE: v.optional(v.string(), 'operator'),
  JWT_READER_ROLE: v.optional(v.string(), 'checklock-reader'),
  JWT_SUBMITTER_ROLE: v.optional(v.string(), 'checklock-submitter'),
  JWT_MACHINE_CLIENTS: v.pipe(v.optional(v.string(), ''), v.transform(splitList)),
  CONSOLE_CLIENT_ID: v.optional(v.string()),
  CONSOLE_SCOPE: v.optional(v.string(), 'openid'),
  CONSOLE_DISCOVERY_URL: v.optional(httpUrl),
  LOCK_WAIT_MS: number(10_000, 0, 60_000),
  LOCK_LEASE_MS: number(3_000, 50, 120_000),
  LOCK_REQUIRED: v.pipe(
    v.optional(oneOf('true', 'false'), 'false'),
    v.transform((value) => value === 'true'),
  ),
  LOG_LEVEL: v.pipe(v.optional(v.string(), 'INFO'), v.toUpperCase(), oneOf('DEBUG', 'INFO', 'WARN', 'ERROR', 'SILENT')),
  SERVICE_NAME: v.optional(v.string(), 'checklock'),
  AWS_ENDPOINT_URL_SNS: v.optional(httpUrl),
  AWS_REGION: v.optional(v.string()),
  AWS_ACCESS_KEY_ID: v.optional(v.string()),
  AWS_SECRET_ACCESS_KEY: v.optional(v.string()),
  AWS_SESSION_TOKEN: v.optional(v.string()),
};

type Name = keyof typeof SETTINGS;

const FOR_REVIEW = [
  'DATABASE_URL',
  'DATABASE_POOL_SIZE',
  'UPSTASH_REDIS_REST_URL',
  'UPSTASH_REDIS_REST_TOKEN',
  'SOLR_URL',
  'LOCK_WAIT_MS',
  'LOCK_LEASE_MS',
  'LOCK_REQUIRED',
  'LOG_LEVEL',
  'SERVICE_NAME',
] satisfies Name[];

const FOR_WAKING = [
  'PUBLISHER_QUEUE_URL',
  'AWS_REGION',
  'AWS_ACCESS_KEY_ID',
  'AWS_SECRET_ACCESS_KEY',
  'AWS_SESSION_TOKEN',
] satisfies Name[];

export type Config = { [Setting in Name]: v.InferOutput<(typeof SETTINGS)[Setting]> };
export type ReviewConfig = Pick<Config, (typeof FOR_REVIEW)[number]> &
  Partial<Pick<Config, (typeof FOR_WAKING)[number]>>;
export type Environment = Record<string, string | undefined>;

export const readConfig = (env: Environment): Config => readSettings(env, Object.keys(SETTINGS) as Name[]);

/** Only what deciding needs: no queue, and no tokens. */
export const readReviewConfig = (env: Environment): ReviewConfig => readSettings(env, [...FOR_REVIEW, ...FOR_WAKING]);

/** For the publisher, which cannot do without the two settings that are optional elsewhere. */
export function readPublisherConfig(
  env: Environment,
): Config & { PUBLISHER_QUEUE_URL: string; EVENTS_TOPIC_ARN: string } {
  const { PUBLISHER_QUEUE_URL, EVENTS_TOPIC_ARN, ...config } = readConfig(env);
  if (PUBLISHER_QUEUE_URL && EVENTS_TOPIC_ARN) return { ...config, PUBLISHER_QUEUE_URL, EVENTS_TOPIC_ARN };
  throw new Error('Wrong settings: PUBLISHER_QUEUE_URL and EVENTS_TOPIC_ARN must both be set.');
}

/** An empty value counts as unset. The error names every wrong setting, and quotes none. */
export function readSettings<Wanted extends Name>(env: Environment, names: Wanted[]): Pick<Config, Wanted> {
  const schema = v.object(Object.fromEntries(names.map((name) => [name, SETTINGS[name]])), 'is not set');
  const parsed = v.safeParse(schema, Object.fromEntries(Object.entries(env).filter(([, value]) => value)));
  if (parsed.success) return parsed.output as object as Pick<Config, Wanted>;
  const faults = parsed.issues.map((issue) => `${v.getDotPath(issue)} ${issue.message}`);
  throw new Error(`Wrong settings: ${faults.join('; ')}.`);
}
