import { createHash } from 'node:crypto';

/** Tells a repeated request from another one under the same id. It is stored, so its input must never change. */
export function fingerprint(...request: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(request)).digest('base64url');
}
