import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Status } from '../../../shared/contract/command.js';
import type { ApiError } from '../../api/index.js';
import { Bar, Button, Dialog, Empty, submitting, Waiting } from '../parts/basics.js';
import { reread } from '../state/queries.js';
import { useSession, useTexts } from '../state/session.js';
import { useLoad } from '../state/use-load.js';
import { useTask } from '../state/use-task.js';
import type { Sale } from '../state/world.js';
import { quotaTexts } from '../text/quota.js';

const POLL_MS = 5_000;
const MAX_QUOTA = 1e9;

export function Quotas({ sale }: { sale: Sale }): JSX.Element {
  const { api } = useSession();
  const t = useTexts(quotaTexts);
  const { batch, groups, flashSale } = sale;
  const { id } = batch;
  const summary = useLoad(() => api.call('getBatch', { id }), [], POLL_MS);
  const task = useTask();
  const [said, setSaid] = useState('');
  const [closing, setClosing] = useState(false);
  // A transfer whose reply was lost keeps its key, so that sending it again moves nothing twice.
  const transferKeys = useRef(new Map<string, string>());
  if (!summary.data) return <Waiting loaded={summary} />;

  const change = (request: () => Promise<unknown>, message = t.saved): Promise<void> =>
    task.run(async () => {
      setSaid('');
      await request().finally(summary.reload);
      setSaid(message);
    });

  function setState(state: 'open' | 'closed'): void {
    setClosing(false);
    void change(() =>
      api.call('putBatch', { id, body: { channelId: batch.channelId, name: batch.name, state } }).then(() => reread()),
    );
  }

  function transfer(event: Event): void {
    const element = event.currentTarget as HTMLFormElement;
    submitting((form) => {
      const [fromGroupId, toGroupId] = [String(form.get('from')), String(form.get('to'))];
      const body = { fromGroupId, toGroupId, amount: Number(form.get('amount')) };
      const name = JSON.stringify(body);
      const key = transferKeys.current.get(name) ?? crypto.randomUUID();
      void change(async () => {
        if (body.fromGroupId === body.toGroupId) throw new Error(t.sameGroup);
        transferKeys.current.set(name, key);
        await api.call('transferQuota', { id, body, key }).catch((error: ApiError) => {
          if (error.refused) transferKeys.current.delete(name);
          throw error;
        });
        transferKeys.current.delete(name);
        element.reset();
      }, t.transferred(body.amount));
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
          <Button onClick={() => (batch.state === 'open' ? setClosing(true) : setState('open'))}>
            {batch.state === 'open' ? t.closeBatch : t.openBatch}
          </Button>
        </header>
        {rows.length === 0 && <Empty title={t.noGroups} />}
        {rows.map(({ groupId, name, used, limit, enforced }) => (
          <form
            key={`${groupId} ${limit}`}
            class="quota"
            onInput={({ currentTarget: form }) =>
              form.classList.toggle('unsaved', new FormData(form).get('limit') !== String(limit))
            }
            onSubmit={submitting((form) => {
              const wanted = Number(form.get('limit'));
              void change(
                () => api.call('putQuota', { id, groupId, body: { limit: wanted } }),
                t.limitSaved(name, wanted),
              );
            })}
          >
            <strong>
              {name} {!enforced && <span class="badge">{t.notEnforced}</span>}
            </strong>
            <div class="track">
              <Bar label={t.used(used, limit)} value={used} max={limit} scale={scale} />
            </div>
            <span class="muted">{t.used(used, limit)}</span>
            <input
              type="number"
              name="limit"
              aria-label={t.limitOf(name)}
              defaultValue={String(limit)}
              min={used}
              max={MAX_QUOTA}
              required
            />
            <Button>{t.save}</Button>
          </form>
        ))}
      </section>
      <section class="card padded">
        <h2>{t.transfer}</h2>
        <form class="transfer" onSubmit={transfer}>
          {groupChoice('from', t.from)}
          {groupChoice('to', t.to)}
          <label>
            {t.amount}
            <input type="number" name="amount" min={1} max={MAX_QUOTA} required />
          </label>
          <Button kind="primary" disabled={task.busy}>
            {t.doTransfer}
          </Button>
        </form>
      </section>
      <div class="dock">
        <div class="progress" role="status">
          {(task.error || said) && (
            <span class={`outcome ${task.error ? 'refused' : 'done'}`}>{task.error ?? said}</span>
          )}
        </div>
      </div>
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
