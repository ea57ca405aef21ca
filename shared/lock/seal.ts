import { createHmac, timingSafeEqual } from 'node:crypto';

/** Changes whenever the form or meaning of an entry or outcome does. Each version has queues of its own. */
const VERSION = 'v2';
const SIGNATURE_CHARS = 43;
const HEADER_CHARS = `${VERSION}.`.length + SIGNATURE_CHARS + '.'.length;

/** Signs what is stored in Redis, so that someone with only the Redis token cannot forge a task or an outcome. */
export class Seal {
  readonly #secret: string;

  constructor(secret: string) {
    this.#secret = secret;
  }

  queueKey(lockKey: string): string {
    return `checklock:queue:${this.#sign('queue', lockKey)}`;
  }

  /** `place` is the Redis key that the value is for. Copied to another key, it fails verification. */
  close(place: string, value: unknown): string {
    const json = JSON.stringify(value);
    return this.#header(place, json) + json;
  }

  open<T>(place: string, sealed: string): T | undefined {
    const json = sealed.slice(HEADER_CHARS);
    const given = Buffer.from(sealed.slice(0, HEADER_CHARS));
    const expected = Buffer.from(this.#header(place, json));
    return given.length === expected.length && timingSafeEqual(given, expected) ? JSON.parse(json) : undefined;
  }

  #header(place: string, json: string): string {
    return `${VERSION}.${this.#sign(place, json)}.`;
  }

  #sign(place: string, text: string): string {
    return createHmac('sha256', this.#secret).update(`${VERSION}\0${place}\0${text}`).digest('base64url');
  }
}
