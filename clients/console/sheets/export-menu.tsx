import type { JSX } from 'preact';
import type { Filter } from '../../sheets/export/filter.js';
import type { ExportKind } from '../../sheets/export/tables.js';
import { Menu } from '../parts/menu.js';
import { change } from '../state/changes.js';
import { useSession, useTexts } from '../state/session.js';
import { download, FORMATS } from './download.js';
import { inWorker } from './in-worker.js';
import { sheetTexts } from './texts.js';

interface Props {
  /** Of the batch, campaign or channel in `filter`. */
  name: string;
  filter: Filter;
  /** Also offers its batches, quotas, groups and decisions. */
  setUp: boolean;
}

export function ExportMenu({ name, filter, setUp }: Props): JSX.Element {
  const session = useSession();
  const t = useTexts(sheetTexts);
  const kinds: ExportKind[] = setUp ? ['applications', 'batches', 'quotas', 'groups', 'decisions'] : ['applications'];

  function save(kind: ExportKind, format: keyof typeof FORMATS): void {
    const status = kind === 'applications' && filter.status && t.statuses[filter.status];
    const file = `${[name, t.kinds[kind], status].filter(Boolean).join(' - ')}.${format}`;
    void change({
      what: t.exporting(file),
      async send() {
        const { blob, rows } = await inWorker(session, 'export', { kind, filter, format });
        download(blob, file);
        return t.exported(rows, file);
      },
    });
  }

  return (
    <Menu name={t.export} kind="export">
      {kinds.map((kind) => {
        const label = kind === 'applications' ? t.thisList : t.kinds[kind];
        return (
          <p key={kind}>
            <span>{label}</span>
            {(['xlsx', 'csv'] as const).map((format) => (
              <button
                key={format}
                type="button"
                class="quiet"
                aria-label={`${label}: ${FORMATS[format]}`}
                onClick={() => save(kind, format)}
              >
                {FORMATS[format]}
              </button>
            ))}
          </p>
        );
      })}
      <small>{t.csvHint}</small>
    </Menu>
  );
}
