import { expect, test } from 'vitest';
import { readConfig } from '../../shared/platform/settings.js';

const ENOUGH = {
  DATABASE_URL: 'postgres://app:hunter2@db.example.com/checklock',
  UPSTASH_REDIS_REST_URL: 'https://redis.example.com',
  UPSTASH_REDIS_REST_TOKEN: 'token',
  SQS_QUEUE_URL: 'https://sqs.example.com/1/approvals',
  JWT_ISSUER: 'https://id.example.com',
  JWT_AUDIENCE: 'checklock',
  JWT_JWKS_URL: 'https://id.example.com/keys',
};

test('an empty setting takes its default', () => {
  expect(readConfig({ ...ENOUGH, LOCK_WAIT_MS: '', LOCK_REQUIRED: '' })).toMatchObject({
    LOCK_WAIT_MS: 10_000,
    LOCK_LEASE_MS: 3_000,
    LOCK_REQUIRED: false,
  });
});

test('every wrong setting is named, and no value is quoted', () => {
  const wrong = { DATABASE_URL: 'mysql://app:hunter2@db', JWT_ISSUER: '', LOCK_WAIT_MS: '10s', LOCK_REQUIRED: 'yes' };
  expect(() => readConfig({ ...ENOUGH, ...wrong })).toThrow(
    new Error(
      'Wrong settings: DATABASE_URL must be a URL such as postgres://user:password@host/database; JWT_ISSUER is not set; ' +
        'LOCK_WAIT_MS must be from 0 to 60000; LOCK_REQUIRED must be one of true, false.',
    ),
  );
});
