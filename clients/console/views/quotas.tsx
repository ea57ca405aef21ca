import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Status } from '../../../shared/contract/command.js';
import { Bar, Button, Dialog, Empty, submitting, WHOLE_NUMBER } from '../parts/basics.js';
import { ReadState } from '../parts/read-state.js';
import { change } from '../state/changes.js';
import { useRead } from '../state/queries.js';
import { useSession, useTexts } from '../state/session.js';
import type { Sale } from '../state/world.js';
import { quotaTexts } from '../text/quota.js';

const POLL_MS = 5_000;

export function Quotas({ sale }: { sale: Sale }): JSX.Element {
  const { api } = useSession();
  const t = useTexts(quotaTexts);
  const { batch, groups, flashSale } = sale;
  const { id } = batch;
  const summary = useRead('getBatch', { id }, { pollMs: POLL_MS });
  const [closing, setClosing] = useState(false);
  // What is being typed, and the limit that it began from. A poll changes neither.
  const [drafts, setDrafts] = useState(new Map<string, { text: string; from: number }>());
  if (!summary.data) return <ReadState reads={[summary]} />;
  const editable = sale.me.operator;

  function setState(state: 'open' | 'closed'): void {
    setClosing(false);
    const what = `${state === 'open' ? t.openBatch : t.closeBatch}: ${batch.name}`;
    void change({ what, send: () => api.call('putBatch', { id, body: { state } }).then(() => undefined) });
  }

  function save(groupId: string, name: string): void {
    const draft = drafts.get(groupId);
    if (!draft) return;
    const body = { limit: Number(draft.text), ifLimit: draft.from };
    const send = async (): Promise<string> => {
      const { limit, warning = '' } = await api.call('putQuota', { id, groupId, body });
      return `${t.limitSaved(name, limit)} ${warning}`;
    };
    void change({ what: t.setLimit(name, body.limit), send }).then(() =>
      setDrafts((all) => new Map([...all].filter(([, other]) => other !== draft))),
    );
  }

  function transfer(event: Event): void {
    const element = event.currentTarget as HTMLFormElement;
    submitting((form) => {
      const body = {
        fromGroupId: String(form.get('from')),
        toGroupId: String(form.get('to')),
        amount: Number(form.get('amount')),
      };
      const [from, to] = [body.fromGroupId, body.toGroupId].map(
        (groupId) => groups.find((group) => group.id === groupId)?.name,
      );
      element.reset();
      void change({
        what: t.transferOf(body.amount, from ?? '', to ?? ''),
        async send(key) {
          if (body.fromGroupId === body.toGroupId) throw new Error(t.sameGroup);
          return `${t.transferred(body.amount)} ${(await api.call('transferQuota', { id, body, key })).warning ?? ''}`;
        },
      });
    })(event);
  }

  // A leaf without a quota has a limit of 0, and is where a new quota is set.
  const { counts, uncharged, groups: quotas } = summary.data;
  const rows = groups.flatMap(({ id: groupId, name }) => {
    const leaf = !groups.some(({ parentId }) => parentId === groupId);
    return (
      quotas.find((quota) => quota.groupId === groupId) ??
      (leaf ? { groupId, name, used: 0, limit: 0, enforced: flashSale } : [])
    );
  });
  const scale = Math.max(1, ...rows.map(({ limit }) => limit));
  const figures = [
    ...(Object.keys(counts) as Status[]).map((status) => [t.statuses[status], counts[status]]),
    [t.uncharged, uncharged],
  ];
  const groupChoice = (name: string, label: string): JSX.Element => (
    <label>
      {label}
      <select name={name} required>
        <option value="" />
        {rows.map((row) => (
          <option key={row.groupId} value={row.groupId}>
            {row.name}
          </option>
        ))}
      </select>
    </label>
  );

  return (
    <>
      <ReadState reads={[summary]} />
      <dl class="figures">
        {figures.map(([label, count]) => (
          <div key={label} class="card">
            <dt>{label}</dt>
            <dd>{count?.toLocaleString(t.locale)}</dd>
          </div>
        ))}
      </dl>
      <section class="card padded">
        <header>
          <h2>{t.groupUse}</h2>
          {editable && (
            <Button onClick={() => (batch.state === 'open' ? setClosing(true) : setState('open'))}>
              {batch.state === 'open' ? t.closeBatch : t.openBatch}
            </Button>
          )}
        </header>
        {rows.length === 0 && <Empty title={t.noGroups} />}
        {rows.map(({ groupId, name, used, limit, enforced }) => (
          <form
            key={groupId}
            class={drafts.has(groupId) ? 'quota unsaved' : 'quota'}
            onSubmit={submitting(() => save(groupId, name))}
          >
            <strong>
              {name} {!enforced && <span class="badge">{t.notEnforced}</span>}
            </strong>
            <div class="track">
              <Bar label={t.used(used, limit)} value={used} max={limit} scale={scale} />
            </div>
            <span class="muted">{t.used(used, limit)}</span>
            {editable && (
              <>
                <input
                  {...WHOLE_NUMBER}
                  aria-label={t.limitOf(name)}
                  required
                  value={drafts.get(groupId)?.text ?? limit}
                  onInput={({ currentTarget: { value } }) =>
                    setDrafts(new Map(drafts).set(groupId, { text: value, from: drafts.get(groupId)?.from ?? limit }))
                  }
                />
                <Button>{t.save}</Button>
              </>
            )}
          </form>
        ))}
      </section>
      {editable && (
        <section class="card padded">
          <h2>{t.transfer}</h2>
          <form class="transfer" onSubmit={transfer}>
            {groupChoice('from', t.from)}
            {groupChoice('to', t.to)}
            <label>
              {t.amount}
              <input {...WHOLE_NUMBER} name="amount" required />
            </label>
            <Button kind="primary">{t.doTransfer}</Button>
          </form>
        </section>
      )}
      {closing && (
        <Dialog title={t.closeBatch} onClose={() => setClosing(false)}>
          <p>{t.closeHint}</p>
          <footer>
            <Button onClick={() => setClosing(false)}>{t.cancel}</Button>
            <Button kind="danger" onClick={() => setState('closed')}>
              {t.closeBatch}
            </Button>
          </footer>
        </Dialog>
      )}
    </>
  );
}
