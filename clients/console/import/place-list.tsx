import type { JSX } from 'preact';
import type { Places } from '../sheets/worker.js';
import { useTexts } from '../state/session.js';
import { importTexts } from './texts.js';

/** The rows of a file that have a fault or raise a question. */
export function PlaceList({ places: { count, listed }, heading }: { places: Places; heading: string }): JSX.Element {
  const t = useTexts(importTexts);
  const hasColumns = listed.some(({ column }) => column);
  return (
    <>
      <table class="faults">
        <thead>
          <tr>
            <th class="number">{t.row}</th>
            {hasColumns && <th>{t.column}</th>}
            <th>{heading}</th>
          </tr>
        </thead>
        <tbody>
          {listed.map(({ line, column, text }, index) => (
            <tr key={index}>
              <td class="number">{line}</td>
              {hasColumns && (
                <td class="column">
                  <bdi>{column}</bdi>
                </td>
              )}
              <td>{text}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {count > listed.length && <p class="muted">{t.moreFaults(count - listed.length)}</p>}
    </>
  );
}
