import { useMutation } from '@tanstack/preact-query';
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { STATUSES } from '../../../shared/contract/command.js';
import type { ApplicationRecord } from '../../api/index.js';
import { Button, figure } from '../parts/basics.js';
import { focusList } from '../review/focus.js';
import { type Request, useRequests } from '../review/use-requests.js';
import type { Selection, Tick } from '../review/use-selection.js';
import { useTexts } from '../state/session.js';
import type { World } from '../state/world.js';
import { OrderDialog, type Place, type Verb } from './order-dialog.js';
import { findTexts } from './texts.js';

export const CORRECTING: Verb[] = ['move', 'reassign', 'withdraw', 'restore', 'delete'];

interface Props {
  world: World;
  place: Place;
}

/** A button for each verb, on the selection. */
export function OrderButtons(
  props: Props & { verbs: Verb[]; primary?: Verb; selection: Selection; disabled?: boolean },
): JSX.Element {
  const { verbs, primary, selection, disabled, world, place } = props;
  const { ticks, update, gathered } = selection;
  const t = useTexts(findTexts);
  const requests = useRequests();
  const [verb, ask] = useState<Verb>();
  function send(request: Request): void {
    setTimeout(focusList);
    void requests.decide(request, update);
  }
  return (
    <>
      {verbs.map((each) => (
        <Button
          key={each}
          kind={each === primary ? 'primary' : undefined}
          disabled={disabled || gathered !== undefined}
          onClick={() => ask(each)}
        >
          {t.verbs[each]}
        </Button>
      ))}
      {verb && (
        <OrderDialog
          verb={verb}
          ticks={ticks}
          world={world}
          place={place}
          onConfirm={send}
          onClose={() => ask(undefined)}
        />
      )}
    </>
  );
}

interface FoundProps extends Props {
  verb: Verb;
  find(): Promise<ApplicationRecord[]>;
  tick(row: ApplicationRecord): Tick;
  kind?: string;
  label?: string;
  /** Says in the dialog which applications these are. */
  hint?: string;
  children: ComponentChildren;
}

/** A button on applications that are not selected. It finds them once, so that those counted are those sent. */
export function OrderFound({ find, tick, kind, label, hint, children, ...props }: FoundProps): JSX.Element {
  const t = useTexts(findTexts);
  const requests = useRequests();
  const found = useMutation({
    gcTime: 0,
    async mutationFn() {
      const rows = await find();
      const counts = STATUSES.map((status) => [status, rows.filter((row) => row.status === status).length] as const);
      return { ticks: rows.map(tick), counts: counts.filter(([, count]) => count > 0) };
    },
  });
  return (
    <>
      <Button kind={kind} label={label} onClick={() => found.isPending || found.mutate()}>
        {found.isPending ? t.loading : children}
      </Button>
      {found.error && (
        <span class="outcome refused" role="alert">
          {found.error.message}
        </span>
      )}
      {found.data && (
        <OrderDialog {...props} ticks={found.data.ticks} onConfirm={requests.decide} onClose={found.reset}>
          {hint && <p>{hint}</p>}
          <p class="facts">
            {found.data.counts.map(([status, count]) => (
              <span key={status}>
                {t.statuses[status]} <b>{figure(count, t.locale)}</b>
              </span>
            ))}
          </p>
        </OrderDialog>
      )}
    </>
  );
}
