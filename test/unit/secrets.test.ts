import { expect, onTestFinished, test, vi } from 'vitest';
import { loadSettingsHere } from '../../clients/cli/secrets.js';
import { stoppedAfterTest } from '../local/servers.js';
import { fortyASecond, startSsm } from '../support/ssm.js';

const SECRETS = { DATABASE_URL: '/database', UPSTASH_REDIS_REST_TOKEN: '/token' };

/** The clock of the deadline moves only by `msPerCall`, and no attempt times out. The benchmark has the real times. */
async function useSsm(refuse, msPerCall = 0) {
  const ssm = await stoppedAfterTest(startSsm(refuse));
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => ssm.calls.length * msPerCall);
  const timeout = vi.spyOn(AbortSignal, 'timeout').mockImplementation(() => new AbortController().signal);
  for (const spy of [clock, timeout]) onTestFinished(() => spy.mockRestore());
  return ssm;
}

test('100 instances that start at once all get their secrets from an SSM that takes 40 calls a second', async () => {
  const { calls, start } = await useSsm(fortyASecond());

  for (const settings of await Promise.all(Array.from({ length: 100 }, start))) expect(settings).toMatchObject(SECRETS);
  expect(calls.filter((call) => call === 'GetParameters')).toHaveLength(100);
});

test('throttling and a cut connection are tried again', async () => {
  const refusals = ['ThrottlingException', 'cut'];
  const { calls, start } = await useSsm(() => refusals.shift());
  expect(await start()).toMatchObject(SECRETS);
  expect(calls).toEqual(['ThrottlingException', 'cut', 'GetParameters']);
});

test('throttling that lasts is not blamed on the settings', async () => {
  const { calls, start } = await useSsm(() => 'ThrottlingException', 3_000);
  await expect(start()).rejects.toThrow(/^AWS is busy.*ThrottlingException/);
  expect(calls).toHaveLength(3);
});

test.each([
  ['sslmode=verify-full&sslrootcert=/var/runtime/ca-cert.pem', 'sslmode=verify-full'],
  ['sslrootcert=/var/runtime/ca-cert.pem', 'sslmode=verify-full'],
  ['sslrootcert=/etc/own.pem', 'sslrootcert=/etc/own.pem'],
])('away from Lambda, ?%s becomes ?%s', async (given, used) => {
  const { DATABASE_URL } = await loadSettingsHere({ DATABASE_URL: `postgres://app:p%40ss@db/checklock?${given}` });
  expect(DATABASE_URL).toBe(`postgres://app:p%40ss@db/checklock?${used}`);
});
