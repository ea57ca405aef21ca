import { DEFAULT_REVIEWED_FIELDS } from '../../../shared/contract/fields.js';
import type { Client } from '../../api/index.js';
import { ATTRIBUTE_PREFIX } from '../table/headers.js';
import { type Message, say } from '../table/messages.js';

/** What is wrong with a name that no application of the batch has, but one has in another case. It would match nothing. */
export async function miscased(api: Client, batchId: string, fields: string[] = []): Promise<Message | undefined> {
  const names = fields.filter((each) => !DEFAULT_REVIEWED_FIELDS.includes(each)).map((each) => each.replace(/^!/, ''));
  const unmatched = new Set(names.filter((name) => name.startsWith(ATTRIBUTE_PREFIX)));
  if (unmatched.size === 0) return;
  const spellings = new Map<string, string>();
  for await (const { attributes } of api.list('findApplications', { query: { batchId } })) {
    for (const name of Object.keys(attributes).map((each) => ATTRIBUTE_PREFIX + each)) {
      unmatched.delete(name);
      spellings.set(name.toLowerCase(), name);
    }
    if (unmatched.size === 0) return;
  }
  for (const value of unmatched) {
    const stored = spellings.get(value.toLowerCase());
    if (stored) return say('other_case', { value, stored });
  }
}
