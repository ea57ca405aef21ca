import type { RowChange } from './importing.js';

const MAX_LISTED = 200;

type Cells = Record<string, unknown>;

/** The cells of `after` that differ. Undefined leaves a value alone. */
export function fieldsChanged(before: Cells | undefined, after: Cells, prefix = ''): RowChange['fields'] {
  return Object.entries(after).flatMap(([name, value]) => {
    const stored = before && Object.hasOwn(before, name) ? (before[name] ?? null) : null;
    return value === undefined || value === stored ? [] : { name: prefix + name, before: stored, after: value };
  });
}

/** Keeps the first rows that change. New ones get the room that updates leave, since they overwrite nothing. */
export class Changes {
  private readonly updated: RowChange[] = [];
  private readonly created: RowChange[] = [];

  /** In the file's order. */
  add(change: RowChange): void {
    if (this.wants(change.created) && (change.created || change.fields.length > 0))
      (change.created ? this.created : this.updated).push(change);
  }

  wants(created: boolean): boolean {
    return this.updated.length + (created ? this.created.length : 0) < MAX_LISTED;
  }

  list(): RowChange[] {
    return [...this.updated, ...this.created].slice(0, MAX_LISTED).sort((a, b) => a.line - b.line);
  }
}
