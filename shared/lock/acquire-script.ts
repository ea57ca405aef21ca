export const TOKEN_PREFIX = 'checklock:';

/**
 * Takes all the locks or none. A caller that combines also reads who waits, or else joins those who wait.
 * ARGV[1]  the caller's token
 * ARGV[2]  the lease, in ms
 * KEYS     the locks, if there is no other argument; or else:
 * KEYS[1]  the lock
 * KEYS[2]  the queue beside it, a sorted set by arrival
 * ARGV[3]  the caller's entry for the queue
 * ARGV[4]  its time of arrival
 * Returns  {1, entry...}  the caller holds the locks; the oldest entries follow
 *          {0}            someone else holds one; the entry is queued
 */
export const ACQUIRE = `
local token, leaseMs, entry, arrival = ARGV[1], ARGV[2], ARGV[3], ARGV[4]
local lockKeys, queueKey = entry and {KEYS[1]} or KEYS, entry and KEYS[2]
local foreignLeaseMs, queueTtlMs, maxEntries, maxBytes = 120000, 90000, 250, 1000000

-- Reading first saves a command for each caller who joins a crowd.
for _, lockKey in ipairs(lockKeys) do
  -- A caller whose first reply was lost finds its own token, and counts its lease from this request.
  local holder = redis.call('GET', lockKey) or token
  if holder ~= token then
    -- A SETNX-then-EXPIRE holder that died between the two would block the group for ever.
    if not holder:find('^${TOKEN_PREFIX}') and redis.call('PTTL', lockKey) == -1 then
      redis.call('PEXPIRE', lockKey, foreignLeaseMs)
    end
    if queueKey then
      redis.call('ZADD', queueKey, arrival, entry)
      redis.call('PEXPIRE', queueKey, queueTtlMs)
    end
    return {0}
  end
end

for _, lockKey in ipairs(lockKeys) do
  redis.call('SET', lockKey, token, 'PX', leaseMs)
end
local reply, bytes = {1}, 0
for _, waiting in ipairs(queueKey and redis.call('ZRANGE', queueKey, 0, maxEntries - 1) or {}) do
  if bytes > maxBytes then break end
  bytes = bytes + #waiting
  reply[#reply + 1] = waiting
end
return reply
`;
