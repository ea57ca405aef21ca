import { createHmac, timingSafeEqual } from 'node:crypto';

/** Changes whenever the form or meaning of an entry or outcome does. Each version has queues of its own. */
const VERSION = 'v2';
/** The version and a signature of 43 characters, each followed by a dot. */
const HEADER_CHARS = VERSION.length + 45;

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
    return this.#withHeader(place, JSON.stringify(value));
  }

  open<T>(place: string, sealed: string): T | undefined {
    const json = sealed.slice(HEADER_CHARS);
    const given = Buffer.from(sealed);
    const expected = Buffer.from(this.#withHeader(place, json));
    return given.length === expected.length && timingSafeEqual(given, expected) ? JSON.parse(json) : undefined;
  }

  #withHeader(place: string, json: string): string {
    return `${VERSION}.${this.#sign(place, json)}.${json}`;
  }

  #sign(place: string, text: string): string {
    return createHmac('sha256', this.#secret).update(`${VERSION}\0${place}\0${text}`).digest('base64url');
  }
}
