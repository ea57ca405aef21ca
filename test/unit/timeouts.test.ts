import { createServer } from 'node:http';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Client } from '../../clients/api/index.js';
import { callAws } from '../../shared/platform/aws/call.js';
import { Solr } from '../../shared/solr/solr.js';
import { LOOPBACK, listen } from '../../tools/local/loopback.js';

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');
const AWS = { AWS_REGION: 'us-east-1', AWS_ACCESS_KEY_ID: 'local', AWS_SECRET_ACCESS_KEY: 'local' };

async function serve(handle) {
  const { port, stop } = await listen(createServer(handle));
  onTestFinished(stop);
  return `http://${LOOPBACK}:${port}`;
}

const callSqs = (endpoint) => callAws(AWS, { service: 'sqs', endpoint, target: 'AmazonSQS.SendMessage', input: {} });

describe.each([
  ['says nothing', () => {}],
  ['stops in its body', (response) => response.write('{')],
])('after a garbage collection, a server that %s still times out', (_, begin) => {
  test.each([
    ['AWS', callSqs],
    ['Solr', (url) => new Solr(url).isEmpty()],
    ['the API', (url) => new Client({ url, token: 't', retryPausesMs: [] }).call('getMe')],
  ])('%s', async (_, call) => {
    // Not a spy, which would keep each signal alive.
    const { timeout } = AbortSignal;
    AbortSignal.timeout = () => timeout(400);
    const collecting = setInterval(collect, 100);
    onTestFinished(() => {
      AbortSignal.timeout = timeout;
      clearInterval(collecting);
    });

    await expect(call(await serve((_request, response) => begin(response)))).rejects.toThrow(/timeout/);
  });
});

test.each([
  [[500, 429, 200], 'answered'],
  [[503, 503, 503], 503],
  [[400], 400],
])('AWS answering %j is called once for each', async (statuses, ending) => {
  const left = [...statuses];
  const url = await serve((_request, response) => response.writeHead(left.shift() ?? 418).end('"answered"'));
  expect([await callSqs(url).catch(({ status }) => status), left]).toEqual([ending, []]);
});
