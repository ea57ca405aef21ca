import type { Command } from 'commander';
import { type ProgressRecord, type Verdict, WORK, type Work } from '../../shared/contract/progress.js';
import { writeTime } from '../../shared/contract/zones.js';
import { type ApiOptions, connect } from './api.js';
import { apiCommand } from './command.js';
import { print, table } from './output.js';

const VERDICT_WORDS: Record<Verdict, string> = {
  at_risk: 'AT RISK',
  unknown: 'not known',
  on_track: 'on track',
  no_deadline: 'no deadline',
  nothing_waits: 'nothing waits',
};

const rate = (perHour?: number): string =>
  perHour && perHour < 0.1
    ? '<0.1'
    : (perHour?.toLocaleString('en', { maximumSignificantDigits: 3, useGrouping: false }) ?? '-');
const countsOf = (work: Work): number[] => WORK.map((outcome) => work[outcome]);

function draw(id: string, { at, timeZone, groups, reviewers, hours }: ProgressRecord): string[] {
  const local = (time?: string): string => (time ? writeTime(time, timeZone).slice(0, 16).replace('T', ' ') : '-');
  const section = (head: string[], rows: (string | number)[][]): string[] =>
    rows.length > 0 ? ['', ...table([head, ...rows])] : [];
  return [
    `Campaign ${id} at ${local(at)}, times in ${timeZone}`,
    ...section(
      ['verdict', 'waiting', 'since', 'pace/h', 'needed/h', 'due', 'by', 'waitlisted', 'closed', 'group'],
      groups.map(({ verdict, waiting, waitingSince, pace, deadline, waitlisted, closed, groupId, name }) => [
        VERDICT_WORDS[verdict],
        waiting,
        waiting > 0 && !waitingSince ? 'not known' : local(waitingSince ?? undefined),
        rate(pace?.perHour),
        rate(deadline?.neededPerHour),
        deadline?.due ?? '-',
        local(deadline?.at),
        waitlisted,
        closed,
        groupId ? `${name} (${groupId})` : '(unassigned)',
      ]),
    ),
    ...section(
      [...WORK, 'last', 'reviewer'],
      reviewers.map((reviewer) => [...countsOf(reviewer), local(reviewer.lastAt), reviewer.userId]),
    ),
    ...section(
      ['hour', ...WORK],
      hours.map((work) => [local(work.hour), ...countsOf(work)]),
    ),
    ...(groups.length === 0 ? ['It has no applications.'] : hours.length === 0 ? ['', 'Nobody has decided yet.'] : []),
  ];
}

export function progressCommand(): Command {
  return apiCommand('progress', 'show what waits, and whether reviewing will finish in time (operators and readers)', [
    'progress --campaign twelve-twelve',
  ])
    .requiredOption('--campaign <id>', 'the campaign')
    .action(async (options: ApiOptions & { campaign: string }) => {
      const progress = await (await connect(options)).call('getCampaignProgress', { id: options.campaign });
      print(options, progress, () => draw(options.campaign, progress));
    });
}
