import type pg from 'pg';

/** Loopback, or a Unix socket, which is a path or no host at all. */
const THIS_MACHINE = /^(localhost|127(\.\d+){3}|\[?::1\]?|(\/|%2f).*|)$/i;

/** Verified TLS to any other machine. pg lets the URL's `sslmode` win over this, and alone would use plain text. */
export function connectionTo(url: string): pg.ClientConfig {
  const parsed = URL.parse(url);
  const host = parsed?.searchParams.get('host') || parsed?.hostname || '';
  return { connectionString: url, ...(!THIS_MACHINE.test(host) && { ssl: true }) };
}
