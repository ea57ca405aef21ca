const assert = require('node:assert');
const { once } = require('node:events');
const { createServer } = require('node:net');
const { test } = require('node:test');
const required = require('@checklock/lock');

test('import and require give one copy, which reaches for Redis', async () => {
  const imported = await import('@checklock/lock');
  for (const name of ['createLock', 'lockKey', 'LockTimeout', 'LeaseLost', 'RedisUnavailable']) {
    assert.equal(typeof required[name], 'function', name);
    assert.equal(required[name], imported[name], name);
  }
  const closed = createServer((socket) => socket.resetAndDestroy()).unref();
  await once(closed.listen(0, '127.0.0.1'), 'listening');
  const locks = required.createLock({ url: `http://127.0.0.1:${closed.address().port}`, token: 'none' });
  await assert.rejects(locks.withLock('key', assert.fail), imported.RedisUnavailable);
});
