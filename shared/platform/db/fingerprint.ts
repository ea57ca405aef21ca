import { createHash } from 'node:crypto';

/** Tells a retry from a different request with the same id. It is stored, so its input must never change. */
export function fingerprint(...request: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(request)).digest('base64url');
}
