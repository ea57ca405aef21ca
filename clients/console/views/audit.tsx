import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ChangeRecord, TransferRecord } from '../../../shared/contract/records.js';
import { Button, figure, Time } from '../parts/basics.js';
import { ReadState } from '../parts/read-state.js';
import { reread, useRead } from '../state/queries.js';
import { useTexts } from '../state/session.js';
import type { Sale } from '../state/world.js';
import { auditTexts } from '../text/audit.js';

const MAX_CHANGE_CHARS = 300;

export function Audit({ sale: { batch, groups } }: { sale: Sale }): JSX.Element {
  const t = useTexts(auditTexts);
  const audit = useRead('auditBatch', { id: batch.id });
  const [cursors, setCursors] = useState<string[]>([]);
  const changes = useRead('listChanges', { query: { order: 'newest', limit: 20, cursor: cursors.at(-1) } });
  const next = changes.data?.next;

  return (
    <>
      <section class="card padded">
        <header>
          <h2>{t.counters}</h2>
          <Button onClick={() => reread()}>{t.refresh}</Button>
        </header>
        <ReadState reads={[audit]} />
        {audit.data && !audit.error && (
          <>
            <p class={`outcome ${audit.data.consistent ? 'done' : 'refused'}`}>
              {audit.data.consistent ? t.consistent : t.inconsistent}
            </p>
            <table class="counters">
              <thead>
                <tr>
                  <th>{t.group}</th>
                  {[t.limit, t.counter, t.rows, 'Solr'].map((label) => (
                    <th key={label} class="number">
                      {label}
                    </th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {audit.data.groups.map(({ groupId, limit, used, rows, solr }) => (
                  <tr key={groupId} class={used === rows ? undefined : 'wrong'}>
                    <td>{groups.find(({ id }) => id === groupId)?.name ?? groupId}</td>
                    {[limit, used, rows, solr].map((count, column) => (
                      <td key={column} class="number">
                        {figure(count, t.locale)}
                      </td>
                    ))}
                  </tr>
                ))}
              </tbody>
            </table>
          </>
        )}
      </section>
      <section class="card padded">
        <h2>{t.changes}</h2>
        <ReadState reads={[changes]} />
        <ol class="timeline">
          {changes.data?.items.map((change, index) => (
            <li key={index}>
              <span>
                <strong>{t.changeKinds[change.kind]}</strong> <bdi>{change.subjectId}</bdi>
              </span>
              <small>
                <bdi>{change.userId}</bdi> · <Time iso={change.changedAt} />
              </small>
              <code>{differences(change).slice(0, MAX_CHANGE_CHARS)}</code>
            </li>
          ))}
        </ol>
        <div class="pager">
          <Button disabled={cursors.length === 0} onClick={() => setCursors(cursors.slice(0, -1))}>
            {t.previous}
          </Button>
          <Button disabled={!next} onClick={() => next && setCursors([...cursors, next])}>
            {t.next}
          </Button>
        </div>
      </section>
    </>
  );
}

/** The fields that differ, under their names in the API. */
function differences({ kind, before, after }: ChangeRecord): string {
  const fields = (state: unknown): Record<string, unknown> => {
    if (kind !== 'quota_transfer') return { ...(state as object) };
    const { from, to } = state as TransferRecord;
    return { [from.groupId]: from.limit, [to.groupId]: to.limit };
  };
  const show = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value ?? null));
  const [old, now] = [fields(before), fields(after)];
  return Object.keys({ ...old, ...now })
    .filter((name) => name !== 'id' && show(old[name] ?? []) !== show(now[name] ?? []))
    .map((name) => `${name}: ${name in old ? `${show(old[name])} → ` : ''}${show(now[name])}`)
    .join(' · ');
}
