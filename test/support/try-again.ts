import { randomUUID } from 'node:crypto';
import { isUndecided } from '../../shared/contract/command.js';

/** As many as SQS gives a message. */
const MAX_TRIES = 5;

async function untilSettled(send, saysTryAgain) {
  for (let tries = 1; ; tries++) {
    const answer = await send();
    if (!saysTryAgain(answer)) return answer;
    if (tries === MAX_TRIES) throw new Error(`Told ${tries} times to try again: ${JSON.stringify(answer)}`);
  }
}

/** On a busy machine, any call in a crowd may be told to try again. This does so, under one key, as a real caller would. */
export function untilDecided(send, key: string = randomUUID()) {
  return untilSettled(
    () => send({ key }),
    ({ status, body }) => status === 503 || body.results?.some(({ outcome }) => isUndecided(outcome)),
  );
}

/** Delivers a message again while it fails, as SQS would. */
export async function untilDelivered(deliver, message) {
  await untilSettled(
    () => deliver([message]),
    (failed) => failed.length > 0,
  );
}
