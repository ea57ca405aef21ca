/**
 * Starts the lease anew if the caller still holds the lock. It never takes a free lock.
 * KEYS[1]  the lock
 * ARGV[1]  the caller's token
 * ARGV[2]  the lease, in ms
 * Returns  1  renewed
 *          0  the lock is gone or has another holder
 */
export const RENEW = `
if redis.call('GET', KEYS[1]) ~= ARGV[1] then
  return 0
end
return redis.call('PEXPIRE', KEYS[1], ARGV[2])
`;
