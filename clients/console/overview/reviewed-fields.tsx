import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { ReadState } from '../parts/read-state.js';
import { useRead } from '../state/queries.js';
import { columnName, FIELDS, readReviewed, writeReviewed } from '../state/reviewed.js';
import { useTexts } from '../state/session.js';
import type { Values } from './form.js';
import { overviewTexts } from './texts.js';

const COLUMN = 'column.';
/** Offered before the channel's first import. */
const USUAL_COLUMNS = ['price', 'stock'];

/** A box for each field, for each column that the channel's applications have, and for each that `chosen` names. */
export function ReviewedFields(props: { channelId: string; chosen: string[]; note?: string }): JSX.Element {
  const t = useTexts(overviewTexts);
  const [first] = useState(() => readReviewed(props.chosen));
  const read = useRead('listAttributes', { id: props.channelId }, { once: true });
  const found = read.data?.names;
  const columns = [...new Set([...(found?.length === 0 ? USUAL_COLUMNS : (found ?? [])), ...first.columns])].sort();
  const isReviewed = (column: string): boolean => first.columns.includes(column) !== first.allColumns;
  // `price` must not read the same as a column that is called "Price".
  const label = (column: string): string => (columns.includes(columnName(column, t)) ? column : columnName(column, t));
  return (
    <fieldset class="reviewed">
      <legend>{t.reviewAgain}</legend>
      {FIELDS.map((field) => (
        <label key={field} class="check">
          <input type="checkbox" name={`reviewed.${field}`} defaultChecked={first.fields.includes(field)} />
          {t.fields[field]}
        </label>
      ))}
      {columns.map((column) => (
        <div key={column}>
          {/* A form leaves out a box that is not ticked. */}
          <input type="hidden" name={COLUMN + column} />
          <label class="check">
            <input type="checkbox" name={COLUMN + column} defaultChecked={isReviewed(column)} />
            <bdi>{label(column)}</bdi>
            {found?.[0] && !found.includes(column) && <small class="outcome open">{t.unseenColumn}</small>}
          </label>
        </div>
      ))}
      <label class="check whole">
        <input type="checkbox" name="allColumns" defaultChecked={first.allColumns} />
        {t.allColumns}
      </label>
      <ReadState reads={[read]} />
      {props.note && <small class="whole">{props.note}</small>}
    </fieldset>
  );
}

export function chosenReviewed(values: Values): string[] {
  const allColumns = Boolean(values.allColumns);
  const named = Object.keys(values).filter((name) => name.startsWith(COLUMN) && Boolean(values[name]) !== allColumns);
  return writeReviewed({
    fields: FIELDS.filter((field) => values[`reviewed.${field}`]),
    allColumns,
    columns: named.map((name) => name.slice(COLUMN.length)),
  });
}

/** Undefined while the form is as `before` filled it in. */
export function changedReviewed(values: Values, before: string[]): string[] | undefined {
  const chosen = chosenReviewed(values);
  return JSON.stringify(chosen) === JSON.stringify(writeReviewed(readReviewed(before))) ? undefined : chosen;
}
