import type { RequestName } from '../../contract/command.js';
import { keyReused } from '../../contract/problem.js';
import type { Transaction } from './database.js';
import { lockRequest } from './locks.js';

/** Locks a request id and returns what it was answered before, or nothing if it is new. Refuses a reused id. */
export async function claimRequest<Answer>(
  tx: Transaction,
  request: RequestName,
  fingerprint: string,
): Promise<{ answer: Answer } | undefined> {
  lockRequest(tx, request);
  const [stored] = await tx.query<{ fingerprint: string; answer: Answer }>(
    'SELECT fingerprint, answer FROM requests WHERE (user_id, id) = ($1, $2)',
    [request.userId, request.requestId],
  );
  if (stored && stored.fingerprint !== fingerprint) throw keyReused();
  return stored;
}

export function saveRequest(tx: Transaction, request: RequestName, fingerprint: string, answer: unknown = null): void {
  tx.send('INSERT INTO requests VALUES ($1, $2, $3, $4)', [
    request.userId,
    request.requestId,
    fingerprint,
    JSON.stringify(answer),
  ]);
}
