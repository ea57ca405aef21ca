import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { FIELDS, readReviewed, writeReviewed } from '../state/reviewed.js';
import { useTexts } from '../state/session.js';
import type { Values } from './form.js';
import { overviewTexts } from './texts.js';

const linesOf = (text = ''): string[] => text.split('\n').flatMap((line) => line.trim() || []);

export function ReviewedFields({ chosen, note }: { chosen: string[]; note?: string }): JSX.Element {
  const t = useTexts(overviewTexts);
  const [first] = useState(() => readReviewed(chosen));
  const [allColumns, setAllColumns] = useState(first.allColumns);
  return (
    <fieldset>
      <legend>{t.reviewAgain}</legend>
      {FIELDS.map((field) => (
        <label key={field} class="check">
          <input type="checkbox" name={`reviewed.${field}`} defaultChecked={first.fields.includes(field)} />
          {t.fields[field]}
        </label>
      ))}
      <label class="check">
        <input
          type="checkbox"
          name="allColumns"
          defaultChecked={first.allColumns}
          onChange={({ currentTarget }) => setAllColumns(currentTarget.checked)}
        />
        {t.allColumns}
      </label>
      {/* Two fields, so that the columns left out never turn into the only ones reviewed. */}
      {[true, false].map((all) => (
        <label key={all} class="whole" hidden={all !== allColumns}>
          {all ? t.exceptColumns : t.onlyColumns}
          <textarea
            name={all ? 'except' : 'columns'}
            rows={2}
            defaultValue={all === first.allColumns ? first.columns.join('\n') : ''}
          />
        </label>
      ))}
      {note && <small class="whole">{note}</small>}
    </fieldset>
  );
}

export const chosenReviewed = (values: Values): string[] =>
  writeReviewed({
    fields: FIELDS.filter((field) => values[`reviewed.${field}`]),
    allColumns: Boolean(values.allColumns),
    columns: linesOf(values.allColumns ? values.except : values.columns),
  });

/** Undefined while the form is as `before` filled it in. */
export function changedReviewed(values: Values, before: string[]): string[] | undefined {
  const shown = readReviewed(before);
  const untouched = writeReviewed({ ...shown, columns: linesOf(shown.columns.join('\n')) });
  const chosen = chosenReviewed(values);
  return chosen.join('\n') === untouched.join('\n') ? undefined : chosen;
}
