import type { JSX } from 'preact';
import type { Inspection } from '../../sheets/import/inspect.js';
import { ATTRIBUTE_PREFIX, attributeName } from '../../sheets/table/headers.js';
import { Button } from '../parts/basics.js';
import type { ImportTask } from '../sheets/worker.js';
import { useTexts } from '../state/session.js';
import { useLabel } from './labels.js';
import { GRID, type Matches } from './matches.js';
import { importTexts } from './texts.js';

const USUAL = [`${ATTRIBUTE_PREFIX}price`, `${ATTRIBUTE_PREFIX}stock`];

interface Props {
  inspection: Inspection;
  task: ImportTask;
  matches: Matches;
}

export function ColumnMatches({
  inspection: { columns, fields, missing },
  task: { kind, into },
  matches: { choices, remembered, matched, choose, forget },
}: Props): JSX.Element {
  const t = useTexts(importTexts);
  const label = useLabel(kind);
  const grid = kind === 'quotas' && into.type === 'campaign' && !matched.includes('limit');
  const lacking = missing.filter((field) => !matched.includes(field));

  return (
    <>
      {remembered && (
        <p class="kept-matches notice">
          {t.remembered} <Button onClick={forget}>{t.forget}</Button>
        </p>
      )}
      {lacking.length > 0 && <p class="notice">{t.lacking(lacking.map(label))}</p>}
      <table class="matches">
        <thead>
          <tr>
            <th>{t.column}</th>
            <th>{t.samples}</th>
            <th>{t.becomes}</th>
          </tr>
        </thead>
        <tbody>
          {columns.map(({ index, header, samples }, place) => {
            const own = ATTRIBUTE_PREFIX + attributeName(header);
            const attributes = kind === 'applications' ? [...USUAL, own, matched[place] || own] : [];
            return (
              <tr key={index}>
                <td>
                  <strong>
                    <bdi>{header}</bdi>
                  </strong>
                </td>
                <td class="muted">
                  <div class="samples" title={samples.join('\n')}>
                    {samples.filter(Boolean).join(' · ')}
                  </div>
                </td>
                <td>
                  <select
                    aria-label={t.columnOf(header)}
                    value={matched[place] ?? (grid ? GRID : '')}
                    onChange={(event) => choose(header, event.currentTarget.value)}
                  >
                    {[...new Set([...fields, ...attributes])].map((target) => (
                      <option key={target} value={target}>
                        {target === own && !USUAL.includes(own) ? t.attribute : label(target)}
                      </option>
                    ))}
                    {grid && <option value={GRID}>{t.gridColumn}</option>}
                    <option value="">{t.leaveOut}</option>
                  </select>
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
      {!remembered && choices.size > 0 && (
        <p class="kept-matches muted">
          {t.willRemember}{' '}
          <Button kind="quiet" onClick={forget}>
            {t.forget}
          </Button>
        </p>
      )}
    </>
  );
}
