import { EXAMPLE } from './example-sale.js';
import type { Stack, StackOptions } from './stack.js';

/** What a stack says when it is ready: what it runs on, and a request to paste. */
export function welcome(stack: Stack, { env, servers }: StackOptions): string {
  const source = (setting: string, otherwise: string): string => (env[setting] ? `from ${setting}` : otherwise);
  const embedded = (name: string): string => `${name}, embedded (--servers starts the real one)`;
  const parts = {
    PostgreSQL: source('DATABASE_URL', servers ? "this machine's postgres" : embedded('PGlite')),
    Redis: source('UPSTASH_REDIS_REST_URL', servers ? "this machine's redis-server" : embedded('js-redis-server')),
    SQS: source('SQS_QUEUE_URL', 'fauxqs, in memory'),
    SNS: stack.settings.EVENTS_QUEUE_URL ? 'fauxqs, in memory' : 'off',
    Solr: source('SOLR_URL', stack.settings.SOLR_URL ?? 'off (--solr starts it)'),
    Console: `${stack.url}/console`,
    Settings: stack.folder.env,
    Logs: stack.folder.log,
  };
  return [
    `checklock is ready at ${stack.url}`,
    '',
    ...Object.entries(parts).map(([name, text]) => `  ${name.padEnd(12)}${text}`),
    '',
    ...invitation(stack),
  ].join('\n');
}

function invitation({ url, folder, hasExample, sign }: Stack): string[] {
  if (!sign) return ['Tokens come from JWT_ISSUER. This needs none:', '', `  curl ${url}/health`];
  // Read from a file, the token keeps the line short, and the line works in any folder.
  const header = `-H "Authorization: Bearer $(cat ${shellWord(folder.exampleToken)})"`;
  if (!hasExample) return [`Call it as ${EXAMPLE.reviewer}:`, '', `  curl ${header} ${url}/v1/me`];
  return [
    `The example sale is batch ${EXAMPLE.batchId}. Approve an application in it, as reviewer ${EXAMPLE.reviewer}:`,
    '',
    `  curl -X POST ${header} ${url}/v1/applications/${EXAMPLE.applicationId}/approve`,
  ];
}

function shellWord(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}
