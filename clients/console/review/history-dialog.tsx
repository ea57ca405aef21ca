import type { JSX } from 'preact';
import { isDone } from '../../../shared/contract/command.js';
import { ApiError, type ApplicationRecord, type DecisionRecord, type EventRecord } from '../../api/index.js';
import { Time } from '../parts/basics.js';
import { Dialog } from '../parts/dialog.js';
import { OutcomeText } from '../parts/outcome.js';
import { ReadState } from '../parts/read-state.js';
import { useLoaded } from '../state/queries.js';
import { useSession, useTexts } from '../state/session.js';
import type { Sale, World } from '../state/world.js';
import { before, Differences, useAttributes } from './differences.js';
import { reviewTexts } from './texts.js';
import { waitingTexts } from './waiting-texts.js';

const POLL_MS = 10_000;

interface History {
  /** Missing once it is deleted. */
  application: ApplicationRecord | undefined;
  decisions: DecisionRecord[];
  events: EventRecord[];
}

type Around = Pick<Sale, 'groups' | 'batches'>;

const isReassignment = ({ type, data: { previous = {} } }: EventRecord): boolean =>
  type === 'application.updated' &&
  'assignedGroupId' in previous &&
  Object.keys(previous).every((field) =>
    ['assignedGroupId', 'chargedGroupId', 'revision', 'decidedRevision'].includes(field),
  );
const isMove = (event: EventRecord): boolean => event.type === 'application.moved' || isReassignment(event);

export function HistoryDialog(props: {
  id: string;
  sale: Around;
  campaigns: World['campaigns'];
  onClose(): void;
}): JSX.Element {
  const { id, sale, campaigns, onClose } = props;
  const { api } = useSession();
  const t = useTexts(reviewTexts);
  const { label, show } = useAttributes();
  const history = useLoaded(
    ['history', id],
    async (signal): Promise<History> => {
      const query = { applicationId: id };
      const [application, decisions] = await Promise.all([
        api.call('getApplication', { id, signal }).catch((error) => {
          if (error instanceof ApiError && error.status === 404) return undefined;
          throw error;
        }),
        api.all('listDecisions', { query, signal }),
      ]);
      const events: EventRecord[] = [];
      for await (const { items } of api.events(query, { signal })) events.push(...items);
      return { application, decisions, events };
    },
    { pollMs: POLL_MS },
  );
  const { application, events = [] } = history.data ?? {};
  const firstEdit = events.find(
    ({ data }) => data.previous?.revision && data.previous.revision === application?.decidedRevision,
  );
  const { batchId } = application ?? events.at(-1)?.data.application ?? {};
  const campaignId = sale.batches.find((batch) => batch.id === batchId)?.campaignId;
  const timeZone = campaigns.find((campaign) => campaign.id === campaignId)?.timeZone ?? undefined;
  const facts = application && [
    [t.id, id],
    ['SKU', application.sku],
    [t.seller, application.seller],
    [t.status, application.waitlistedAt ? t.outcomes.waitlisted : t.statuses[application.status]],
    ...Object.entries(application.attributes).map(([name, value]) => [label(name), show(name, value)]),
  ];

  return (
    <Dialog title={application?.title ?? events.at(-1)?.data.application?.title ?? id} onClose={onClose}>
      <ReadState reads={[history]} />
      {history.data && !application && <p class="notice">{t.gone}</p>}
      <dl class="details">
        {facts
          ?.filter(([, value]) => value !== null)
          .map(([name, value], index) => (
            <div key={index}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
      </dl>
      {application?.url && /^https?:\/\//i.test(application.url) && (
        <a href={application.url} target="_blank" rel="noopener noreferrer">
          {t.productPage} ↗
        </a>
      )}
      {application && firstEdit && (
        <div class="notice">
          {t.sinceDecision}
          <Differences was={before(firstEdit)} is={application} sale={sale} />
        </div>
      )}
      {history.data && <Timeline history={history.data} sale={sale} timeZone={timeZone} />}
    </Dialog>
  );
}

/** Decisions and refusals, edits, and a decision that came with the application from another system, by time. */
function Timeline({
  history: { application, decisions, events },
  sale,
  timeZone,
}: {
  history: History;
  sale: Around;
  timeZone: string | undefined;
}): JSX.Element {
  const { filled } = useTexts(waitingTexts);
  const t = useTexts(reviewTexts);
  const entry = (
    at: string | null | undefined,
    what: JSX.Element,
    who: (string | null | undefined)[],
    more?: JSX.Element | string | null,
  ) => ({ at: at ?? '', what, who, more });
  const movers = new Set(events.filter(isMove).map(({ data }) => data.userId));
  const done = decisions.filter(({ outcome }) => isDone(outcome));
  const hasListing = events.some(({ type }) => type === 'application.waitlisted');
  const isListing = (decision: DecisionRecord): boolean =>
    decision.outcome === 'waitlisted' ||
    (decision.outcome === 'revoked' && done[done.indexOf(decision) - 1]?.outcome === 'waitlisted');
  const entries = decisions
    // Their events tell of these in words of their own.
    .filter((decision) => !hasListing || !isListing(decision))
    // The event of a move says as much, and also from where to where.
    .filter(({ outcome, userId }) => outcome !== 'moved' || !movers.has(userId))
    .map((decision) => {
      const { decidedAt, userId, action, outcome, quota, reason } = decision;
      const group = quota ? (sale.groups.find(({ id }) => id === quota.groupId)?.name ?? quota.groupId) : undefined;
      const charge = outcome === 'approved' ? t.chargedTo(group) : null;
      const how = decision.requestId.startsWith('waitlist-') ? filled : t.actions[action];
      return entry(decidedAt, <OutcomeText result={decision} />, [userId, how, charge], reason);
    });
  for (const event of events) {
    const kind = isReassignment(event) ? 'reassigned' : event.type.replace('application.', '');
    if (!(kind in t.edits)) continue;
    const { application: after = {}, userId, reason, truncated } = event.data;
    const more = (
      <>
        <Differences was={before(event)} is={after} sale={sale} />
        {kind === 'moved' && event.data.previous?.waitlistedAt && <small>{t.edits.unlisted}</small>}
        {reason && <q>{reason}</q>}
        {truncated && <small>{t.largeAttributes}</small>}
      </>
    );
    entries.push(entry(event.time, <span>{t.edits[kind as keyof typeof t.edits]}</span>, [userId], more));
  }
  entries.sort((a, b) => a.at.localeCompare(b.at));

  const { status = 'pending', decidedBy, decidedAt, reason } = events[0] ? before(events[0]) : (application ?? {});
  if (
    status !== 'pending' &&
    !decisions.some((decision) => isDone(decision.outcome) && decision.decidedAt === decidedAt)
  ) {
    entries.unshift(
      entry(
        decidedAt,
        <span>
          {t.imported}: {t.statuses[status]}
        </span>,
        [decidedBy],
        reason,
      ),
    );
  }

  return (
    <>
      <h3>{t.history}</h3>
      {entries.length === 0 && <p class="muted">{t.noHistory}</p>}
      <ol class="timeline">
        {entries.map(({ at, what, who, more }, index) => (
          <li key={index}>
            {what}
            <small>
              {who.filter(Boolean).map((word) => (
                <span key={word}>
                  <bdi>{word}</bdi> ·{' '}
                </span>
              ))}
              {at && <Time iso={at} timeZone={timeZone} />}
            </small>
            {typeof more === 'string' ? more && <q>{more}</q> : more}
          </li>
        ))}
      </ol>
    </>
  );
}
