import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { STATUSES } from '../../../shared/contract/command.js';
import { LIMITS } from '../../../shared/contract/fields.js';
import { type Filter, selectToWithdraw } from '../../sheets/export/filter.js';
import { Button, Dialog, figure, submitting } from '../parts/basics.js';
import { limitLength } from '../parts/limit-length.js';
import { ReadState } from '../parts/read-state.js';
import { useLoaded } from '../state/queries.js';
import { useSession, useTexts } from '../state/session.js';
import { findTexts } from './texts.js';

interface Props {
  onWithdraw(ids: string[], reason: string | undefined): void;
  onClose(): void;
}

export function WithdrawSelected({ ids, named, ...props }: Props & { ids: string[]; named: string }): JSX.Element {
  const t = useTexts(findTexts);
  return (
    <Dialog title={t.withdrawCount(ids.length)} onClose={props.onClose}>
      <p>
        <bdi>{named}</bdi>
      </p>
      <Confirm ids={ids} {...props} />
    </Dialog>
  );
}

/** Reads the seller's applications once and withdraws those very ones, so that the count shown is the count sent. */
export function WithdrawSeller({
  seller,
  scope,
  scopeName,
  ...props
}: Props & { seller: string; scope: Filter; scopeName: string }): JSX.Element {
  const { api } = useSession();
  const t = useTexts(findTexts);
  const found = useLoaded(['withdraw', scope, seller], () => selectToWithdraw(api, { ...scope, seller }), {
    once: true,
  });
  const { ids = [], counts = {} } = found.data ?? {};
  return (
    <Dialog title={t.ofSeller(seller)} onClose={props.onClose}>
      <p>{t.sellerScope(scopeName)}</p>
      <ReadState reads={[found]} />
      <p class="facts">
        {STATUSES.filter((status) => counts[status]).map((status) => (
          <span key={status}>
            {t.statuses[status]} <b>{figure(counts[status], t.locale)}</b>
          </span>
        ))}
      </p>
      {found.data && ids.length === 0 && <p>{t.noneToWithdraw}</p>}
      {ids.length > LIMITS.jobIds ? (
        <p class="notice">{t.tooMany(LIMITS.jobIds)}</p>
      ) : (
        ids.length > 0 && <Confirm ids={ids} {...props} />
      )}
    </Dialog>
  );
}

function Confirm({ ids, onWithdraw, onClose }: Props & { ids: string[] }): JSX.Element {
  const t = useTexts(findTexts);
  const sent = useRef(false);
  const withdraw = submitting((form) => {
    if (sent.current) return;
    sent.current = true;
    onClose();
    onWithdraw(ids, String(form.get('reason')).trim() || undefined);
  });
  return (
    <form onSubmit={withdraw}>
      <p class="notice">{t.withdrawHint}</p>
      <label>
        {t.reason}
        <textarea name="reason" rows={2} onInput={(event) => limitLength(event.currentTarget, LIMITS.chars.reason)} />
      </label>
      <footer>
        <Button onClick={onClose}>{t.cancel}</Button>
        <Button kind="danger">{t.withdrawCount(ids.length)}</Button>
      </footer>
    </form>
  );
}
