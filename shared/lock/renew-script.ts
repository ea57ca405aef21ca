/**
 * Starts the lease anew if the caller still holds every lock. It never takes a free one.
 * KEYS     the locks
 * ARGV[1]  the caller's token
 * ARGV[2]  the lease, in ms
 * Returns  1  renewed
 *          0  nothing changed: a lock is gone or has another holder
 */
export const RENEW = `
for _, lockKey in ipairs(KEYS) do
  if redis.call('GET', lockKey) ~= ARGV[1] then
    return 0
  end
end
for _, lockKey in ipairs(KEYS) do
  redis.call('PEXPIRE', lockKey, ARGV[2])
end
return 1
`;
