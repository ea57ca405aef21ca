import type { JSX } from 'preact';
import type { ApplicationRecord } from '../../../shared/contract/records.js';
import { useSession, useTexts } from '../state/session.js';
import { useLoad } from '../state/use-load.js';
import { reviewTexts } from '../text/review.js';
import { Dialog, figure, Time, Waiting } from './basics.js';
import { OutcomeText } from './outcome.js';

const MAX_SHOWN = 1_000;

export function HistoryDialog({
  application,
  onClose,
}: {
  application: ApplicationRecord;
  onClose(): void;
}): JSX.Element {
  const { api } = useSession();
  const t = useTexts(reviewTexts);
  const { id, title, sku, seller, url, attributes, status, decidedBy, decidedAt } = application;
  const history = useLoad(
    () => api.all('listDecisions', { query: { applicationId: id } }, (count) => count < MAX_SHOWN),
    [id],
  );
  const labels = new Map([
    ['price', t.price],
    ['stock', t.stock],
  ]);
  const facts = [
    ['ID', id],
    ['SKU', sku],
    [t.seller, seller],
    // Any other number may be a year or a code, so its digits are not grouped.
    ...Object.entries(attributes).map(([name, value]) =>
      labels.has(name) ? [labels.get(name), figure(value, t.locale)] : [name, value],
    ),
  ];

  return (
    <Dialog title={title} onClose={onClose}>
      <dl>
        {facts
          .filter(([, value]) => value !== null)
          .map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
      </dl>
      {url && /^https?:\/\//i.test(url) && (
        <a href={url} target="_blank" rel="noopener noreferrer">
          {t.productPage} ↗
        </a>
      )}
      <h3>{t.history}</h3>
      {!history.data && <Waiting loaded={history} />}
      {history.data?.length === 0 && (
        <p class="muted">
          {status === 'pending' ? t.noHistory : `${t.imported}: ${t.statuses[status]} ${decidedBy ?? ''} `}
          {decidedAt && <Time iso={decidedAt} />}
        </p>
      )}
      <ol class="timeline">
        {history.data?.map((decision) => (
          <li key={`${decision.userId} ${decision.requestId}`}>
            <OutcomeText result={decision} />
            <small>
              <bdi>{decision.userId}</bdi> · {t.actions[decision.action]} · <Time iso={decision.decidedAt} />
            </small>
            {decision.reason && <q>{decision.reason}</q>}
          </li>
        ))}
      </ol>
    </Dialog>
  );
}
