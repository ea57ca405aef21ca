import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { AuditRecord } from '../../api/index.js';
import { groupLabels } from '../groups/label.js';
import { Button, figure, Time } from '../parts/basics.js';
import { ReadState } from '../parts/read-state.js';
import { change } from '../state/changes.js';
import { reread, useRead } from '../state/queries.js';
import { useSession, useTexts } from '../state/session.js';
import type { Sale } from '../state/world.js';
import { auditTexts } from './texts.js';

/** Of the counters that agree. Those that differ are always listed. */
const FIRST_ROWS = 6;

/** A product's key is its seller's, if it has one, a tab and its SKU's. */
function capSubject({ key }: AuditRecord['caps'][number]): string {
  return key.replace('\t', ' · ');
}

export function Counters({ sale: { me, batch, campaign, groups } }: { sale: Sale }): JSX.Element {
  const t = useTexts(auditTexts);
  const { api } = useSession();
  const read = useRead('auditBatch', { id: batch.id });
  const [all, setAll] = useState(false);
  const audit = read.error ? undefined : read.data;
  const groupLabel = groupLabels(groups);
  const counters = [
    ...(audit?.caps ?? []).map((cap) => ({
      ...cap,
      solr: null,
      name: `${t.capOf(cap.scope, cap.per)} ${capSubject(cap)}`,
    })),
    ...(audit?.groups ?? []).map((counter) => ({ ...counter, name: groupLabel(counter.groupId) })),
  ];
  const rank = ({ limit, used, rows, solr }: (typeof counters)[number]): number =>
    used !== rows ? 0 : used > limit || (solr ?? rows) !== rows ? 1 : 2;
  counters.sort((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name, t.locale, { numeric: true }));
  const first = counters.filter((counter, index) => index < FIRST_ROWS || rank(counter) < 2);
  const indexed = counters.some(({ solr }) => solr !== null);
  const capped = [batch.caps, campaign?.caps ?? {}].flatMap(Object.values).some((cap) => cap !== null);

  async function repair(): Promise<string> {
    const { repaired } = await api.call('repairBatch', { id: batch.id });
    return repaired.quotas.length + repaired.caps.length > 0 ? t.did.repair : t.nothingRepaired;
  }

  return (
    <section class="card padded">
      <header>
        <h2>{t.counters}</h2>
        <Button onClick={() => reread()}>{t.refresh}</Button>
      </header>
      <ReadState reads={[read]} />
      {audit && (
        <p>
          <strong class={`outcome ${audit.consistent ? 'done' : 'refused'}`}>
            {audit.consistent ? t.consistent : t.inconsistent}
          </strong>{' '}
          {capped && audit.caps.length === 0 && t.capsAgree}{' '}
          <span class="muted">
            {t.checkedAt}{' '}
            <Time iso={new Date(read.dataUpdatedAt).toISOString()} timeZone={campaign?.timeZone ?? undefined} />
          </span>
        </p>
      )}
      {audit?.groups.some(({ rows, limit }) => rows > limit) && <p>{t.excess}</p>}
      {me.operator && audit && !audit.consistent && (
        <p>
          <Button onClick={() => void change({ what: t.repair, batchId: batch.id, send: repair })}>{t.repair}</Button>
        </p>
      )}
      {counters.length > 0 && (
        <table class="counters">
          <thead>
            <tr>
              <th>{t.groupOrCap}</th>
              {[t.limit, t.counter, t.rows, ...(indexed ? [t.inIndex] : [])].map((label) => (
                <th key={label} class="number">
                  {label}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {(all ? counters : first).map(({ name, limit, used, rows, solr }, index) => (
              <tr key={index} class={used === rows ? undefined : 'wrong'}>
                <td>
                  {name} {used !== rows && <span class="badge rejected">{t.differs}</span>}
                  {used > limit && <span class="badge pending">{t.overLimit}</span>}
                  {(solr ?? rows) !== rows && <span class="badge pending">{t.indexBehind}</span>}
                </td>
                {[limit, used, rows, ...(indexed ? [solr] : [])].map((count, column) => (
                  <td key={column} class="number">
                    {figure(count, t.locale)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {first.length < counters.length && (
        <Button kind="quiet" onClick={() => setAll(!all)}>
          {all ? t.showFewer : t.showAll(counters.length)}
        </Button>
      )}
    </section>
  );
}
