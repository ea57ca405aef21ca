import type * as v from 'valibot';
import { type Cell, type Grid, isBlank, type Row } from '../formats/cell.js';
import { FileError } from './faults.js';
import { ATTRIBUTE_PREFIX, attributeName, headerKey } from './headers.js';
import { say } from './messages.js';
import { asText, type CellReader } from './values.js';

export interface Field {
  read: CellReader;
  /** The API's own, so that what passes here passes there. */
  schema: v.GenericSchema;
  /** No cell of its column may be blank. */
  required?: boolean;
  aliases?: string[];
}

export interface Layout<Name extends string> {
  fields: Record<Name, Field>;
  /** The sets of columns that make a header. A later set counts only if no row has an earlier one. */
  needs: NoInfer<Name>[][];
  /** Everyday headers for a field, or for a read-only column. */
  words?: Record<string, string[]>;
  /** A column that is matched to one of these still fills another that its header names. */
  shares?: string[];
  /** What an export adds, and nobody can set. */
  readOnly?: string[];
  /** Other columns become attributes. */
  attributes?: boolean;
  /** A file without a header is one column of this field. */
  bare?: NoInfer<Name>;
}

/** How somebody else's headers are read. They match in any case and spacing. */
export interface Matching {
  /** The header of each field, or of `attributes.NAME`. */
  columns?: Record<string, string>;
  /** Headers of columns to leave out. */
  skip?: string[];
  /** Stored attributes. Their columns stay attributes, though the header is an everyday word for a field. */
  stored?: Set<string>;
}

const MAX_ROWS_ABOVE_HEADER = 50;

interface Head {
  grid: Grid;
  /** The first rows that are not empty, among which the header must be. */
  rows: Row[];
}

export async function readHeads(grids: Grid[]): Promise<Head[]> {
  const heads: Head[] = [];
  for (const grid of grids) {
    const rows: Row[] = [];
    for await (const row of grid.rows()) {
      if ((row.broken || !row.cells.every(isBlank)) && rows.push(row) > MAX_ROWS_ABOVE_HEADER) break;
    }
    if (rows.length > 0) heads.push({ grid, rows });
  }
  return heads;
}

/** The first of what fits. Between two sheets there is no telling which was meant. */
function chooseOne<Fit extends { grid: Grid }>(file: string, fits: Fit[]): Fit | undefined {
  const sheets = fits.flatMap(({ grid }) => grid.sheet ?? []);
  if (sheets.length <= 1) return fits[0];
  throw new FileError(say('several_sheets', { file, sheets }));
}

export function headerOf(cell: Cell | undefined): string {
  const text = cell === undefined ? '' : asText(cell);
  return typeof text === 'string' ? text : '';
}

const same = (a: string, b: string): boolean => headerKey(a) === headerKey(b);
const headersOf = (row: Row): string[] => row.cells.map(headerOf).filter(Boolean);

/** A column that is not read as the field for which its header is an everyday word. */
export type Likely = { header: string; field: string };

/**
 * Says what each header stands for, and finds the row that has those that are needed. Where other columns become
 * attributes, everyday words count only in a file that cannot do without them, since a `Group` may well be one.
 */
export class Matcher<Name extends string> {
  private readonly chosen: [target: string, header: string][];
  private readonly skip: string[];
  private readonly stored: Set<string> | undefined;
  /** Of the header that was found: the names that words stand for, and the fields that matched columns also fill. */
  private spoken = new Map<string, string>();
  private shared = new Map<string, string>();
  likely: Likely[] = [];

  constructor(
    private readonly layout: Layout<Name>,
    { columns = {}, skip = [], stored }: Matching,
  ) {
    this.skip = skip;
    this.stored = stored;
    this.chosen = Object.entries(columns).map(([field, header]) => {
      const target = layout.attributes && field.startsWith(ATTRIBUTE_PREFIX) ? field : this.fieldNamed(field);
      const fields = [...Object.keys(layout.fields), ...(layout.attributes ? [`${ATTRIBUTE_PREFIX}NAME`] : [])];
      if (!target) throw new FileError(say('unknown_field', { field, fields }));
      if (this.skips(header)) throw new FileError(say('used_and_skipped', { header }));
      return [target, header];
    });
  }

  skips(header: string): boolean {
    return this.skip.some((each) => same(each, header));
  }

  /** The fields, or `attributes.NAME`, that a column fills. A field that was given a column takes no other. */
  targets(header: string): string[] {
    const name = this.shared.get(header) ?? this.spoken.get(header);
    return [...this.plainTargets(header), ...(name && name in this.layout.fields ? [name] : [])];
  }

  /** The header, or the name that it is a word for. */
  meaning(header: string): string {
    return this.spoken.get(header) ?? header;
  }

  /** The fields that are filled from a column which was matched to another. */
  get implied(): Set<string> {
    return new Set(this.shared.values());
  }

  /** The header, or else the row that is most like one, with the fields that it lacks. */
  guess(file: string, heads: Head[]): { grid: Grid; header: Row; missing: Name[] } {
    const { grid, header } = this.choose(file, heads);
    const headers = headersOf(header);
    const { fields, needs } = this.layout;
    const fits = (present: string[]): boolean => needs.some((all) => all.every((name) => present.includes(name)));
    const { plain, words, shared } = this.read(headers);
    const isNeeded = (name: string): boolean =>
      name in fields && (name === 'batchId' || !!fields[name as Name].required);
    const needsWords = !this.layout.attributes || !fits(plain) || [...words.values()].some(isNeeded);
    [this.shared, this.spoken] = [shared, needsWords ? words : new Map()];
    this.likely = needsWords ? [] : [...words].map(([header, field]) => ({ header, field }));
    const present = headers.flatMap((each) => this.targets(each));
    return { grid, header, missing: fits(present) ? [] : (needs[0]?.filter((name) => !present.includes(name)) ?? []) };
  }

  private choose(file: string, heads: Head[]): { grid: Grid; header: Row } {
    if (heads.length === 0) throw new FileError(say('empty_file', { file }));
    const { needs, bare } = this.layout;
    const rows = heads.flatMap(({ grid, rows }) =>
      rows.map((header) => {
        const { plain, words, shared } = this.read(headersOf(header));
        return { grid, header, plain, present: [...plain, ...words.values(), ...shared.values()] };
      }),
    );
    for (const reading of ['plain', 'present'] as const) {
      for (const needed of needs) {
        const fits = rows.filter((row) => needed.every((name) => row[reading].includes(name)));
        const firsts = fits.filter(({ grid }, index) => grid !== fits[index - 1]?.grid);
        const found = chooseOne(file, firsts);
        if (found) return found;
      }
    }
    if (bare && rows.every(({ header }) => header.cells.slice(1).every(isBlank))) {
      return { grid: (chooseOne(file, heads) as Head).grid, header: { line: 0, cells: [bare] } };
    }
    return rows.reduce((a, b) =>
      (b.present.length - a.present.length || headersOf(b.header).length - headersOf(a.header).length) > 0 ? b : a,
    );
  }

  find(file: string, heads: Head[]): { grid: Grid; header: Row } {
    const { grid, header, missing } = this.guess(file, heads);
    const [{ line, broken }, headers] = [header, headersOf(header)];
    // A mistyped --skip would let in the very column that it was to keep out.
    const unknown = [...this.chosen.map(([, each]) => each), ...this.skip].find(
      (each) => !headers.some((present) => same(present, each)),
    );
    if (unknown !== undefined) throw new FileError(say('unknown_header', { file, header: unknown, headers }));
    if (missing.length === 0) return { grid, header };
    const code = missing.length < (this.layout.needs[0]?.length ?? 0) ? 'missing_columns' : 'no_header';
    throw new FileError(say(code, { file, line, missing, headers, broken }));
  }

  private plainTargets(header: string): string[] {
    const chosen = this.chosen.filter(([, each]) => same(each, header)).map(([target]) => target);
    if (chosen.length > 0 || this.skips(header)) return chosen;
    const name = this.fieldNamed(header);
    return name && !this.chosen.some(([target]) => target === name) ? [name] : [];
  }

  /** What a row's headers fill by the fields' own names, and by header what else they could fill. */
  private read(headers: string[]): { plain: string[] } & Record<'words' | 'shared', Map<string, string>> {
    const { words: wordsFor = {}, shares = [] } = this.layout;
    const targets = new Map(headers.map((header) => [header, this.plainTargets(header)]));
    const plain = [...targets.values()].flat();
    // A field whose own column is skipped is not wanted from another.
    const taken = new Set([...plain, ...this.chosen.map(([target]) => target)]);
    const isFree = (name: string): boolean => !taken.has(name) && !this.skips(name);
    const [words, shared] = [new Map<string, string>(), new Map<string, string>()];
    const byKey = new Map(headers.map((header) => [headerKey(header), header]));

    const matched = (header: string | undefined): boolean =>
      targets.get(header ?? '')?.some((target) => shares.includes(target)) ?? false;
    for (const name of shares.filter(isFree)) {
      const header = [name, ...(wordsFor[name] ?? [])].map((word) => byKey.get(headerKey(word))).find(matched);
      if (header) shared.set(header, name);
      if (header) taken.add(name);
    }
    const unused = (header: string | undefined): boolean =>
      targets.get(header ?? '')?.length === 0 &&
      !this.skips(header ?? '') &&
      !this.stored?.has(attributeName(header ?? ''));
    for (const [name, all] of Object.entries(wordsFor)) {
      if (!isFree(name) || byKey.has(headerKey(name))) continue;
      const header = all.map((word) => byKey.get(headerKey(word))).find(unused);
      if (header) words.set(header, name);
    }
    return { plain, words, shared };
  }

  private fieldNamed(header: string): Name | undefined {
    const { fields } = this.layout;
    return (Object.keys(fields) as Name[]).find((name) =>
      [name, ...(fields[name].aliases ?? [])].some((each) => same(each, header)),
    );
  }
}
