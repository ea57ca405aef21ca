import type { JSX } from 'preact';
import { useTexts } from '../state/session.js';
import { type Draft, edit } from './import-state.js';
import { importTexts } from './texts.js';

const ENCODINGS = {
  'utf-8': 'UTF-8',
  big5: 'Big5',
  gb18030: 'GB18030',
  shift_jis: 'Shift JIS',
  'windows-1252': 'Windows-1252',
  'utf-16le': 'UTF-16',
};

/** `sheets` is missing for a text file. */
export function ReadOptions({ draft: { kind, options }, sheets }: { draft: Draft; sheets?: string[] }): JSX.Element {
  const t = useTexts(importTexts);
  const set = (changes: Draft['options']): void => edit({ options: { ...options, ...changes } });
  /** For what changes the headers or the fields, and so outdates the operator's matches. */
  const setAnew = (changes: Draft['options']): void =>
    edit({ options: { ...options, ...changes }, choices: undefined });
  const select = (
    name: 'encoding' | 'sheet' | 'decimal',
    entries: [string, string][],
    apply = setAnew,
  ): JSX.Element => (
    <label>
      {t.options[name]}
      <select
        value={options[name] ?? entries[0]?.[0]}
        onChange={(event) => apply({ [name]: event.currentTarget.value || undefined })}
      >
        {entries.map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
    </label>
  );
  return (
    <>
      <div class="choices">
        {!sheets && select('encoding', Object.entries(ENCODINGS))}
        {sheets &&
          sheets.length > 1 &&
          select('sheet', [['', t.automatic], ...sheets.map((name): [string, string] => [name, name])])}
        {kind !== 'groups' &&
          select(
            'decimal',
            [
              ['', t.automatic],
              ['point', '1,234.5'],
              ['comma', '1.234,5'],
            ],
            set,
          )}
      </div>
      {kind === 'applications' && (
        <label class="check">
          <input
            type="checkbox"
            checked={Boolean(options.skipVariants)}
            onChange={(event) => set({ skipVariants: event.currentTarget.checked })}
          />
          {t.skipVariants}
        </label>
      )}
    </>
  );
}
