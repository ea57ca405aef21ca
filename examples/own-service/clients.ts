// Made once, at load, so that warm invocations reuse them. A unit test replaces this file.
import { createLock } from 'checklock/lock';
import pg from 'pg';

export const locks = createLock({
  url: process.env.UPSTASH_REDIS_REST_URL,
  token: process.env.UPSTASH_REDIS_REST_TOKEN,
});

// Without a listener, an idle connection that the server closes would crash the process.
export const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL }).on('error', console.error);
