import type { ImportResult, RowChange } from '../sheets/import/importing.js';
import { quoted } from '../sheets/table/messages.js';

/** More would push the updates, which overwrite something, off the screen. */
const MAX_NEW_ROWS = 10;

const shown = (value: unknown): string =>
  value === null ? 'blank' : typeof value === 'number' ? String(value) : quoted(String(value));

/** A header may hold a line break, which must not pass for a line of the report. */
export const bare = (name: string): string => (/\p{C}|\p{Zl}|\p{Zp}/u.test(name) ? JSON.stringify(name) : name);

function describeRow({ line, id, name, created, reopens, fields }: RowChange): string[] {
  const head = `  line ${line}: ${id}${name ? ` ${quoted(name)}` : ''}`;
  if (!created) {
    const edits = fields.flatMap(({ name, before, after }) =>
      name === 'userId'
        ? [before && `    removes ${shown(before)}`, after && `    adds ${shown(after)}`].filter(Boolean).map(String)
        : `    ${bare(name)}: ${shown(before)} → ${shown(after)}`,
    );
    return [reopens ? `${head} goes back to pending` : head, ...edits];
  }
  const values = fields.flatMap((each) => (each.after === name ? [] : `${bare(each.name)} ${shown(each.after)}`));
  return [`${head} is new${values.length > 0 ? `: ${values.join(', ')}` : ''}`];
}

export function describeChanges({ changes = [], created, updated }: ImportResult): string[] {
  const someNew = changes.filter((change) => change.created).slice(0, MAX_NEW_ROWS);
  const listed = changes.filter((change) => !change.created || someNew.includes(change));
  const more = created + updated - listed.length;
  if (listed.length === 0) return [];
  return ['Rows that would change:', ...listed.flatMap(describeRow), ...(more > 0 ? [`  and ${more} more.`] : [])];
}

export function describeColumns({ newAttributes = [], likelyColumns = [] }: ImportResult): string[] {
  const hints = likelyColumns.map(
    ({ header, field }) => `If the column ${quoted(header)} is ${field}, add --column ${field}=${quoted(header)}.`,
  );
  if (newAttributes.length === 0) return hints;
  return [
    `New attributes, which no stored application has: ${newAttributes.map(bare).join(', ')}. ` +
      'If one is a stored attribute by another name, match it with --column attributes.NAME=HEADER.',
    ...hints,
  ];
}
