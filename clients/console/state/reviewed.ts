import { DEFAULT_REVIEWED_FIELDS } from '../../../shared/contract/fields.js';
import type { commonTexts } from '../language/common.js';

export const FIELDS = ['title', 'sku', 'seller', 'url'] as const;
const ATTRIBUTE = 'attributes.';

/** A batch's `reviewedFields`, as a form shows them. */
export interface Reviewed {
  fields: (typeof FIELDS)[number][];
  /** If so, `columns` are the attributes that are left out, and otherwise the only ones reviewed. */
  allColumns: boolean;
  columns: string[];
}

export function readReviewed(list: readonly string[]): Reviewed {
  const allColumns = list.includes('*');
  const has = (field: string): boolean => (allColumns || list.includes(field)) && !list.includes(`!${field}`);
  const named = new Set(list.map((entry) => entry.replace(/^!/, '')).filter((field) => field.startsWith(ATTRIBUTE)));
  const columns = [...named].filter((field) => has(field) !== allColumns).map((field) => field.slice(ATTRIBUTE.length));
  return { fields: FIELDS.filter(has), allColumns, columns };
}

export function writeReviewed({ fields, allColumns, columns }: Reviewed): string[] {
  const attributes = [...new Set(columns)].sort().map((column) => ATTRIBUTE + column);
  if (!allColumns) return [...fields, ...attributes];
  return ['*', ...[...FIELDS.filter((field) => !fields.includes(field)), ...attributes].map((field) => `!${field}`)];
}

/** The choice that all the batches share, if they do. */
export function sharedReviewed(batches: { reviewedFields: string[] }[]): string[] | undefined {
  const choices = new Set(
    batches.map(({ reviewedFields }) => JSON.stringify(writeReviewed(readReviewed(reviewedFields)))),
  );
  return choices.size === 1 ? batches[0]?.reviewedFields : undefined;
}

/** A campaign's choice: all that any of its batches reviews. */
export function campaignReviewed(batches: { reviewedFields: string[] }[]): string[] {
  if (batches.length === 0) return DEFAULT_REVIEWED_FIELDS;
  const choices = batches.map(({ reviewedFields }) => readReviewed(reviewedFields));
  const allColumns = choices.some((choice) => choice.allColumns);
  const isReviewed = (column: string): boolean =>
    choices.some((one) => one.columns.includes(column) !== one.allColumns);
  const named = new Set(choices.flatMap(({ columns }) => columns));
  return writeReviewed({
    fields: FIELDS.filter((field) => choices.some(({ fields }) => fields.includes(field))),
    allColumns,
    columns: [...named].filter((column) => isReviewed(column) !== allColumns),
  });
}

export const columnName = (column: string, t: typeof commonTexts.en): string =>
  column === 'price' || column === 'stock' ? t[column] : column;

export function reviewedText(list: readonly string[], t: typeof commonTexts.en): string {
  const { fields, allColumns, columns } = readReviewed(list);
  const listed = FIELDS.filter((field) => fields.includes(field) !== allColumns).map((field) => t.fields[field]);
  const names = [...listed, ...columns.map((column) => columnName(column, t))].join(', ');
  return allColumns ? t.allFieldsBut(names) : names || t.noFields;
}
