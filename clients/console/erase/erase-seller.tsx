import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { type Spelling, sumOf } from '../../../shared/contract/erasure.js';
import { LIMITS } from '../../../shared/contract/fields.js';
import type { JobRecord } from '../../api/index.js';
import { n } from '../language/translated.js';
import { Button } from '../parts/basics.js';
import { ChangeDialog } from '../parts/change-dialog.js';
import { Dialog, FormDialog } from '../parts/dialog.js';
import { limitLength } from '../parts/fields.js';
import { ReadState } from '../parts/read-state.js';
import { isActive, JOB_POLL_MS, JobLine } from '../review/job.js';
import { reread, useRead } from '../state/queries.js';
import { useSession, useTexts } from '../state/session.js';
import { useView } from '../state/view.js';
import { eraseTexts } from './texts.js';

const COUNTS = ['applications', 'approved', 'earlier'] as const;

/** A button, and its three dialogs. It asks for the name, since a seller may be left in the history alone. */
export function EraseSeller(): JSX.Element {
  const t = useTexts(eraseTexts);
  const { params } = useView();
  const [asking, setAsking] = useState(false);
  const [seller, setSeller] = useState<string>();
  const [jobId, setJobId] = useState<string>();

  function find(form: FormData): void {
    setAsking(false);
    setSeller(String(form.get('seller')));
  }
  return (
    <>
      <Button kind="quiet" onClick={() => setAsking(true)}>
        {t.open}
      </Button>
      {asking && (
        <FormDialog title={t.title} verb={t.find} onSubmit={find} onClose={() => setAsking(false)}>
          <p class="muted">{t.hint}</p>
          <label>
            {t.seller}
            <input
              name="seller"
              required
              pattern=".*\S.*"
              autoComplete="off"
              defaultValue={params.seller}
              onInput={(event) => limitLength(event.currentTarget, LIMITS.chars.name)}
            />
          </label>
        </FormDialog>
      )}
      {seller && <Confirm seller={seller} onStarted={setJobId} onClose={() => setSeller(undefined)} />}
      {jobId && !seller && <Progress id={jobId} onClose={() => setJobId(undefined)} />}
    </>
  );
}

function Confirm(props: { seller: string; onStarted(jobId: string): void; onClose(): void }): JSX.Element {
  const { seller, onStarted, onClose } = props;
  const { api } = useSession();
  const t = useTexts(eraseTexts);
  const preview = useRead('eraseSeller', { body: { seller, dryRun: true } }, { once: true });
  const spellings = preview.data && 'spellings' in preview.data ? preview.data.spellings : undefined;
  const count = spellings ? sumOf(spellings, 'applications') + sumOf(spellings, 'earlier') : 0;

  async function send(key: string): Promise<string> {
    onStarted(((await api.call('eraseSeller', { body: { seller }, key })) as JobRecord).id);
    return t.started;
  }
  const title = t.titleOf(seller);
  return (
    <ChangeDialog
      title={title}
      verb={count > 0 && t.verb(count)}
      danger
      changeOf={() => ({ what: title, send })}
      onClose={onClose}
    >
      <ReadState reads={[preview]} />
      {spellings && (count > 0 ? <Matches spellings={spellings} /> : <p>{t.nothing}</p>)}
    </ChangeDialog>
  );
}

function Matches({ spellings }: { spellings: Spelling[] }): JSX.Element {
  const t = useTexts(eraseTexts);
  return (
    <>
      <table class="spellings">
        <thead>
          <tr>
            {Object.entries(t.columns).map(([name, label]) => (
              <th key={name} class={name === 'seller' ? undefined : 'number'}>
                {label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {spellings.map((spelling) => (
            <tr key={spelling.seller}>
              <td>
                <bdi>{spelling.seller}</bdi>
              </td>
              {COUNTS.map((name) => (
                <td key={name} class="number" data-label={t.columns[name]}>
                  {n(spelling[name])}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {sumOf(spellings, 'earlier') > 0 && <p class="muted">{t.earlierHint}</p>}
      <p>{t.warning}</p>
      <p class="muted">{t.beyond}</p>
    </>
  );
}

function Progress({ id, onClose }: { id: string; onClose(): void }): JSX.Element {
  const t = useTexts(eraseTexts);
  const read = useRead('getJob', { id }, { pollMs: (job) => (job?.state === 'done' ? 0 : JOB_POLL_MS) });
  const job = read.data;
  const done = job?.state === 'done';
  // The list behind the dialog still shows the text.
  useEffect(() => void (done && reread({ pinnedToo: true })), [done]);
  return (
    <Dialog title={t.title} onClose={onClose}>
      <ReadState reads={[read]} />
      {job && (
        <div>
          <JobLine job={job} />
        </div>
      )}
      <p role="status">{done ? t.done : job && isActive(job) && t.goesOn}</p>
    </Dialog>
  );
}
