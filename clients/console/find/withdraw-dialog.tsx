import type { ComponentChildren, JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { STATUSES } from '../../../shared/contract/command.js';
import { LIMITS } from '../../../shared/contract/fields.js';
import { type Filter, selectToWithdraw } from '../../sheets/export/filter.js';
import { figure } from '../parts/basics.js';
import { FormDialog } from '../parts/dialog.js';
import { ReasonField } from '../parts/fields.js';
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
    <Withdraw title={t.withdrawCount(ids.length)} ids={ids} {...props}>
      <p>
        <bdi>{named}</bdi>
      </p>
    </Withdraw>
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
  const tooMany = ids.length > LIMITS.jobIds;
  return (
    <Withdraw title={t.ofSeller(seller)} ids={tooMany ? [] : ids} {...props}>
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
      {tooMany && <p class="notice">{t.tooMany(LIMITS.jobIds)}</p>}
    </Withdraw>
  );
}

function Withdraw(props: Props & { title: string; ids: string[]; children: ComponentChildren }): JSX.Element {
  const { title, ids, onWithdraw, onClose, children } = props;
  const t = useTexts(findTexts);
  const sent = useRef(false);
  const any = ids.length > 0;
  function withdraw(form: FormData): void {
    if (sent.current) return;
    sent.current = true;
    onClose();
    onWithdraw(ids, String(form.get('reason')).trim() || undefined);
  }
  return (
    <FormDialog title={title} verb={any && t.withdrawCount(ids.length)} danger onSubmit={withdraw} onClose={onClose}>
      {children}
      {any && <p class="notice">{t.withdrawHint}</p>}
      {any && <ReasonField />}
    </FormDialog>
  );
}
