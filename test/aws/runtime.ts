import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { onTestFinished } from 'vitest';
import { serve } from '../support/http.js';

/** Runs a handler under AWS's own runtime client, and serves it Lambda's Runtime API. */
export async function startRuntime(root, handler, env) {
  // After a failed start the client also exits, when nobody waits any more.
  const calls = new EventEmitter().on('error', () => {});
  const { url, stop } = await serve((body, response, request) => {
    const step = request.url.split('/').at(-1);
    if (step === 'next') return calls.emit('next', response);
    response.writeHead(202).end();
    calls.emit(step, step === 'error' ? new Error(body) : JSON.parse(body || 'null'));
  });
  const lambda = {
    AWS_LAMBDA_RUNTIME_API: new URL(url).host,
    AWS_LAMBDA_FUNCTION_NAME: 'checklock',
    AWS_LAMBDA_FUNCTION_VERSION: '$LATEST',
    AWS_LAMBDA_FUNCTION_MEMORY_SIZE: '1024',
    AWS_LAMBDA_LOG_GROUP_NAME: 'group',
    AWS_LAMBDA_LOG_STREAM_NAME: 'stream',
    LAMBDA_TASK_ROOT: root,
    _HANDLER: handler,
  };
  const child = spawn('aws-lambda-ric', [handler], {
    cwd: root,
    env: { PATH: process.env.PATH, ...env, ...lambda },
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  child.on('error', (error) => calls.emit('error', error));
  child.on('exit', (code, signal) => calls.emit('error', new Error(`aws-lambda-ric ended with ${signal ?? code}`)));
  onTestFinished(() => {
    child.removeAllListeners('exit');
    child.kill('SIGKILL');
    return stop();
  });

  let [waiting] = await once(calls, 'next');
  return async (event, timeoutMs = 29_000) => {
    const answered = Promise.all([once(calls, 'response'), once(calls, 'next')]);
    waiting
      .writeHead(200, {
        'content-type': 'application/json',
        'lambda-runtime-trace-id': 'Root=1-00000000-000000000000000000000000',
        'lambda-runtime-aws-request-id': randomUUID(),
        'lambda-runtime-deadline-ms': Date.now() + timeoutMs,
        'lambda-runtime-invoked-function-arn': 'arn:aws:lambda:us-east-1:123456789012:function:checklock',
      })
      .end(JSON.stringify(event));
    const [[reply], [next]] = await answered;
    waiting = next;
    return reply;
  };
}
