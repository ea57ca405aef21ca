import { ApplicationRecord } from '../../../shared/contract/records.js';

/** Before a header, it says that the rest is an attribute's name, letter for letter. */
export const ATTRIBUTE_PREFIX = 'attributes.';

/** What is left of a header without its case and spacing. */
export const headerKey = (header: string): string =>
  header
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_\p{Pd}\p{Cf}]/gu, '');

/** What an export of applications ends with. The second shows that the first is checklock's, and not a seller's. */
export const REVISION_HEADERS = ['revision', 'decidedRevision'];

const FIELDS = Object.keys(ApplicationRecord.entries);
const TAKEN = new Set([...FIELDS, 'applicationId', 'groupId'].map(headerKey));

/** `Unit Price` and `UNIT_PRICE` are both `unitPrice`. A header with other than such words stays as it is. */
export function attributeName(header: string): string {
  if (header.toLowerCase().startsWith(ATTRIBUTE_PREFIX)) return header.slice(ATTRIBUTE_PREFIX.length);
  if (!/^[A-Za-z][\w\s-]*$/.test(header)) return header;
  return header
    .split(/[\s_-]+|(?<=[a-z])(?=[A-Z])/)
    .map((word, index) => (index === 0 ? '' : word.charAt(0).toUpperCase()) + word.slice(index && 1).toLowerCase())
    .join('');
}

/** The header that `attributeName` reads as this name, in a file that has the other columns `beside`. */
export function attributeHeader(name: string, beside: string[] = []): string {
  const key = headerKey(name);
  return TAKEN.has(key) || beside.map(headerKey).includes(key) || attributeName(name) !== name
    ? ATTRIBUTE_PREFIX + name
    : name;
}
