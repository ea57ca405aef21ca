/**
 * Gives up each lock that the caller still holds. For a caller that combines, it first publishes outcomes and takes
 * entries off the queue.
 * ARGV[1]    the caller's token
 * KEYS       the locks, if there is no other argument; or else:
 * KEYS[1]    the lock
 * KEYS[2]    the queue beside it
 * KEYS[3..]  where the outcomes go
 * ARGV[2..]  an outcome for each of KEYS[3..], and then the entries to remove
 * Returns    1  released
 *            0  a lock is gone or has another holder; the rest was done all the same
 */
export const RELEASE = `
local token, lockKeys = ARGV[1], KEYS
local outcomeTtlMs = 30000

if #ARGV > 1 then
  lockKeys = {KEYS[1]}
  for i = 3, #KEYS do
    redis.call('SET', KEYS[i], ARGV[i - 1], 'PX', outcomeTtlMs)
  end
  if #ARGV >= #KEYS then
    redis.call('ZREM', KEYS[2], unpack(ARGV, #KEYS))
  end
end

local released = 1
for _, lockKey in ipairs(lockKeys) do
  -- A caller that outlived its lease must not free its successor's lock.
  if redis.call('GET', lockKey) == token then
    redis.call('DEL', lockKey)
  else
    released = 0
  end
end
return released
`;
