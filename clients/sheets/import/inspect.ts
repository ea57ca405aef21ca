import { ATTRIBUTE_PREFIX, attributeName, headerKey, REVISION_HEADERS } from '../table/headers.js';
import { headerOf, type Layout, Matcher, type Matching, readHeads } from '../table/layout.js';
import { type FileOptions, readGrids, type SheetFile } from '../table/read-file.js';
import { asTime } from '../table/values.js';
import { batchLayout } from './batches.js';
import { quotaLayout } from './quotas.js';
import { applicationLayout, SLOT_HEADERS } from './read-applications.js';
import { GROUP_LAYOUT } from './read-groups.js';

const SAMPLES = 3;

const LAYOUTS = {
  applications: (acrossBatches: boolean) => applicationLayout(acrossBatches ? asTime : undefined),
  quotas: quotaLayout,
  groups: () => GROUP_LAYOUT,
  batches: () => batchLayout({ timeZone: null }),
};

export interface Inspection {
  sheet?: string;
  headerLine: number;
  /** `targets` has the fields, or `attributes.NAME`, that the column would fill. */
  columns: { index: number; header: string; targets: string[]; samples: string[] }[];
  /** Every field that a column can be matched to, and those without which the file has no header. */
  fields: string[];
  missing: string[];
}

/** A file's headers and what each would be taken for, from its first rows. It calls no API. */
export async function inspect(
  file: SheetFile,
  kind: keyof typeof LAYOUTS,
  options: FileOptions & Matching & { acrossBatches?: boolean } = {},
): Promise<Inspection> {
  const layout: Layout<string> = LAYOUTS[kind](options.acrossBatches ?? false);
  const matcher = new Matcher(layout, options);
  const heads = await readHeads(await readGrids(file, options));
  const { grid, header: row, missing } = matcher.guess(file.name, heads);
  const below = heads.find((head) => head.grid === grid)?.rows.filter(({ line }) => line > row.line) ?? [];

  const headers = Array.from(row.cells, headerOf);
  const revisions = headers.map(headerKey).includes(headerKey('decidedRevision')) ? REVISION_HEADERS : [];
  const noAttributes = [...(layout.readOnly ?? []), ...revisions, ...(options.acrossBatches ? SLOT_HEADERS : [])];
  const columns = headers.flatMap((header, index) => {
    const targets = matcher.targets(header);
    const unread = matcher.skips(header) || noAttributes.map(headerKey).includes(headerKey(matcher.meaning(header)));
    if (layout.attributes && targets.length === 0 && !unread) targets.push(ATTRIBUTE_PREFIX + attributeName(header));
    const samples = below.slice(0, SAMPLES).map(({ cells }) => headerOf(cells[index]));
    return header === '' ? [] : { index, header, targets, samples };
  });
  return { sheet: grid.sheet, headerLine: row.line, columns, fields: Object.keys(layout.fields), missing };
}
