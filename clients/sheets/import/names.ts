// People write a group or a batch as the console shows it, and the API takes ids.

import * as field from '../../../shared/contract/fields.js';
import { type Cell, isBlank } from '../formats/cell.js';
import { CellFault, type Column, type Faults } from '../table/faults.js';
import { headerKey } from '../table/headers.js';
import { type Field, headerOf } from '../table/layout.js';
import { type Candidate, type Message, say, type Unfound } from '../table/messages.js';
import { readTime, writeTime } from '../table/times.js';
import { asCode, asText } from '../table/values.js';

const MAX_NEAREST = 3;
const MAX_FITS = 10;
const MAX_PATH = 10;
const MAX_COMPARED_CHARS = 200;

/** It may be a path, so it may be longer than a name. */
export const GROUP_NAME: Field = { read: asCode, schema: field.text(field.LIMITS.chars.attribute) };

/** A date cell at midnight is a start, if its format shows the time. */
const withMidnight = (cell: Cell): Cell =>
  typeof cell === 'object' && 'showsMidnight' in cell ? `${cell.date}T00:00:00` : cell;

export const BATCH_NAME: Field = { ...GROUP_NAME, read: (cell) => asText(withMidnight(cell)) };

export const batchText = (cell: Cell | undefined): string =>
  isBlank(cell) ? '' : headerOf(withMidnight(cell as Cell));

/** Spacing counts between digits alone, since "Day 1-1" is not "Day 11". The console draws a path with ›. */
const keyOf = (name: string): string =>
  headerKey(
    name
      .normalize('NFKC')
      .replace(/[›>]/g, '/')
      .replace(/(?<=\d)[\s_\p{Pd}]+(?=\d)/gu, '\0'),
  );

function pairsOf(name: string): Set<string> {
  const letters = [...` ${keyOf(name).slice(0, MAX_COMPARED_CHARS)} `];
  return new Set(letters.slice(1).map((letter, at) => letters[at] + letter));
}

function likeness(a: Set<string>, b: Set<string>): number {
  return [...a].filter((pair) => b.has(pair)).length / (a.size + b.size);
}

interface Entry extends Candidate {
  archived?: boolean;
  keys: string[];
}

type Group = { id: string; name: string; parentId?: string | null; archived?: boolean };
type Batch = { id: string; name: string; startsAt: string | null; archived?: boolean };

/** The groups of a channel or the batches of a campaign, by all that a sheet may call them. */
export class Names {
  private readonly ids: Set<string>;
  private readonly byKey = new Map<string, Entry[]>();
  private readonly found = new Map<string, Entry[]>();
  private readonly missed = new Map<Column | undefined, Map<string, { line: number; rows: number }>>();

  private constructor(
    private readonly entries: Entry[],
    private readonly unknown: (unfound: Unfound) => Message,
    private readonly readStart?: (text: string) => string | CellFault,
  ) {
    this.ids = new Set(entries.map(({ id }) => id));
    for (const entry of entries) {
      for (const key of new Set([keyOf(entry.id), ...entry.keys])) {
        if (!this.byKey.get(key)?.push(entry)) this.byKey.set(key, [entry]);
      }
    }
  }

  static ofGroups(groups: Group[], channelId: string, code: 'no_group' | 'no_parent' = 'no_group'): Names {
    const byId = new Map(groups.map((group) => [group.id, group]));
    const entries = groups.map((group) => {
      const names: string[] = [];
      for (let at: Group | undefined = group; at && names.length < MAX_PATH; at = byId.get(at.parentId ?? ''))
        names.unshift(at.name);
      const paths = names.map((_, from) => names.slice(from).join(' / '));
      return { ...group, path: paths[0], keys: paths.map(keyOf) };
    });
    return new Names(entries, (unfound) => say(code, { channelId, ...unfound }));
  }

  static ofBatches(batches: Batch[], { id: campaignId, timeZone }: { id: string; timeZone: string | null }): Names {
    const entries = batches.map(({ id, name, startsAt, archived }) => ({
      ...{ id, name, archived, startsAt: startsAt ? writeTime(startsAt, timeZone) : undefined },
      keys: [keyOf(name), ...(startsAt ? [`\0${Date.parse(startsAt)}`] : [])],
    }));
    const readStart = (text: string): string | CellFault => readTime(text, undefined, { timeZone });
    return new Names(entries, (unfound) => say('no_batch', { campaignId, ...unfound }), readStart);
  }

  /** The id that the text stands for, if there is just one. */
  find(text: string): string | undefined {
    if (this.ids.has(text)) return text;
    const [one, another] = this.fits(text);
    return another ? undefined : one?.id;
  }

  /** As `find`, and keeps what is not found for `report`. */
  resolve(text: string, line: number, column: Column | undefined): string | undefined {
    const id = this.find(text);
    if (id) return id;
    const missed = this.missed.get(column) ?? new Map();
    this.missed.set(column, missed);
    const { line: first, rows } = missed.get(text) ?? { line, rows: 0 };
    missed.set(text, { line: Math.min(first, line), rows: rows + 1 });
  }

  /** One fault for each wrong value of a column, on its first line. */
  report(faults: Faults): void {
    for (const [column, missed] of this.missed)
      for (const [value, { line, rows }] of missed) faults.add(line, column, () => this.explain(value, rows));
    this.missed.clear();
  }

  explain(value: string, rows = 1): Message {
    const fits = this.fits(value).map(({ id, name, path, startsAt }) => ({ id, name, path, startsAt }));
    if (fits.length > 1)
      return say('several_named', { value, rows, count: fits.length, fits: fits.slice(0, MAX_FITS) });
    const start = this.readStart?.(value);
    if (start instanceof CellFault && start.said.code !== 'not_a_time') return start.said;
    return this.unknown({ value, rows, nearest: this.nearest(value, start) });
  }

  private fits(text: string): Entry[] {
    const known = this.found.get(text);
    if (known) return known;
    const start = this.readStart?.(text);
    const keys = [keyOf(text), ...(typeof start === 'string' ? [`\0${Date.parse(start)}`] : [])];
    const all = [...new Set(keys.flatMap((key) => (key && this.byKey.get(key)) || []))];
    const live = all.filter(({ archived }) => !archived);
    const fits = live.length > 0 ? live : all;
    this.found.set(text, fits);
    return fits;
  }

  /** Each is named so that it can be written as it stands. */
  private nearest(value: string, start?: string | CellFault): string[] {
    const pairs = pairsOf(value);
    const closeness = ({ id, name, startsAt }: Entry): number =>
      typeof start === 'string'
        ? -Math.abs(Date.parse(start) - Date.parse(startsAt ?? '')) || -Number.MAX_VALUE
        : Math.max(likeness(pairs, pairsOf(name)), likeness(pairs, pairsOf(id)));
    return this.entries
      .flatMap((entry) => (entry.archived ? [] : { entry, score: closeness(entry) }))
      .sort((a, b) => b.score - a.score)
      .slice(0, MAX_NEAREST)
      .map(({ entry: { id, name, path } }) => [name, path].find((each) => each && this.find(each) === id) ?? id);
  }
}
