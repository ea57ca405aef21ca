import type { Actor } from '../../contract/command.js';
import type { Transaction } from './database.js';

/** Tells the triggers that write events who is making this transaction's changes, and why. */
export function actAs(tx: Transaction, { userId }: Actor, reason: string | null = null): void {
  tx.send("SELECT set_config('checklock.user_id', $1, true), set_config('checklock.reason', $2, true)", [
    userId,
    reason ?? '',
  ]);
}
