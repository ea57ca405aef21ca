import type { JSX } from 'preact';
import type { ProgressRecord } from '../../../shared/contract/progress.js';
import { groupLabels } from '../groups/label.js';
import { n } from '../language/translated.js';
import { Empty, Time } from '../parts/basics.js';
import { ReadState } from '../parts/read-state.js';
import { useRead } from '../state/queries.js';
import { useTexts } from '../state/session.js';
import type { ViewProps } from '../state/world.js';
import { Groups } from './groups.js';
import { progressTexts } from './texts.js';
import { clockOf } from './times.js';
import { Hours, Reviewers } from './work.js';

const POLL_MS = 30_000;

export function Progress({ world, place: { campaign } }: ViewProps): JSX.Element {
  const t = useTexts(progressTexts);
  const read = useRead('getCampaignProgress', { id: campaign?.id ?? '' }, { pollMs: POLL_MS, enabled: !!campaign });
  if (!campaign) return <Empty title={t.noCampaign}>{t.noCampaignHint}</Empty>;

  return (
    <>
      <header class="heading">
        <div>
          <h2>
            <bdi>{campaign.name}</bdi>
          </h2>
          {read.data && (
            <p class="muted">
              {t.asOf} <Time iso={read.data.at} timeZone={read.data.timeZone} />
            </p>
          )}
        </div>
      </header>
      <ReadState reads={[read]} />
      {read.data && <Report progress={read.data} labelOf={groupLabels(world.all.groups)} />}
    </>
  );
}

function Report({ progress, labelOf }: { progress: ProgressRecord; labelOf(groupId: string): string }): JSX.Element {
  const t = useTexts(progressTexts);
  const { groups, hours, timeZone } = progress;
  const worst = groups[0]?.verdict;
  if (!worst) return <Empty title={t.noApplications} />;

  const affected = groups.filter(({ verdict }) => verdict === worst);
  const named = affected.filter(({ groupId }) => groupId !== null).length;
  const shown = { progress, clock: clockOf(t.locale, timeZone) };
  return (
    <>
      <p class="headline" data-verdict={worst}>
        {t.headlines[worst](named, named < affected.length)}
      </p>
      <dl class="figures progress-totals">
        {(['waiting', 'waitlisted', 'closed'] as const).map((kind) => (
          <div key={kind} class="card">
            <dt>{t.totals[kind]}</dt>
            <dd>{n(groups.reduce((sum, group) => sum + group[kind], 0))}</dd>
          </div>
        ))}
      </dl>
      <div class="progress-report">
        <Groups {...shown} labelOf={labelOf} />
        {hours.length === 0 ? (
          <p class="card empty">{t.noDecisions}</p>
        ) : (
          <div>
            <Hours {...shown} />
            <Reviewers {...shown} />
          </div>
        )}
      </div>
    </>
  );
}
