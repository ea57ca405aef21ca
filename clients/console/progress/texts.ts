import type { Verdict } from '../../../shared/contract/progress.js';
import { n, translated } from '../language/translated.js';

/** Three digits, so that a slow pace does not read as none. */
const rate = (perHour: number): string => perHour.toLocaleString('en', { maximumSignificantDigits: 3 });

/** The unassigned applications have a row, but are no group. */
const whom = (groups: number, unassigned: boolean): string =>
  [groups > 0 && `${n(groups)} ${groups === 1 ? 'group' : 'groups'}`, unassigned && 'the unassigned applications']
    .filter(Boolean)
    .join(' and ');
const whomInChinese = (groups: number, unassigned: boolean): string =>
  [groups > 0 && ` ${n(groups)} 個小組`, unassigned && '未指派的報名'].filter(Boolean).join('及');

export const progressTexts = translated(
  {
    campaign: 'Campaign',
    noCampaign: 'There is no campaign yet',
    noCampaignHint: 'Progress is shown for the batches of a campaign.',
    noApplications: 'This campaign has no applications yet',
    asOf: 'As of',
    verdicts: {
      at_risk: 'At risk',
      unknown: 'Not known',
      on_track: 'On track',
      no_deadline: 'No deadline',
      nothing_waits: 'Nothing waits',
    } satisfies Record<Verdict, string>,
    headlines: {
      at_risk: (count: number, unassigned: boolean) =>
        `At this pace, ${whom(count, unassigned)} ${count === 1 && !unassigned ? 'misses' : 'miss'} a deadline.`,
      unknown: (count: number, unassigned: boolean) => `It is too early to say for ${whom(count, unassigned)}.`,
      on_track: (): string => 'At this pace, every deadline is met.',
      no_deadline: (): string => 'What waits has no deadline.',
      nothing_waits: (): string => 'Nothing waits for a reviewer.',
    } as Record<Verdict, (count: number, unassigned: boolean) => string>,
    totals: { waiting: 'To review', waitlisted: 'On the waiting list', closed: 'Left in closed batches' },
    byGroup: 'By group',
    legend: 'A bar shows a group’s pace. It meets its deadline if the bar passes the line.',
    unassigned: 'Unassigned',
    waiting: (count: number) => `${n(count)} to review`,
    longest: (span: string) => `longest wait ${span}`,
    longestUnknown: 'longest wait not known',
    waitlisted: (count: number) => `${n(count)} on the waiting list`,
    closed: (count: number) => `${n(count)} in closed batches`,
    pace: (perHour: number, span: string) => `${rate(perHour)} an hour in the last ${span}`,
    noPace: 'No pace yet',
    needs: (perHour: number) => (perHour < 1 / 24 ? 'needs under 1 a day' : `needs ${rate(perHour)} an hour`),
    due: (count: number, time: string) => `${n(count)} due by ${time}`,
    byHour: 'Decisions by hour',
    chart: (from: string, to: string, total: number, most: number) =>
      `Decisions from ${from} to ${to}: ${n(total)}, and at most ${n(most)} in an hour.`,
    asTable: 'All hours as a table',
    hour: 'Hour',
    byReviewer: 'Decisions by reviewer',
    last: (time: string) => `Last: ${time}`,
    noDecisions: 'Nobody has decided yet.',
    work: { approved: 'Approved', rejected: 'Rejected', waitlisted: 'Waiting list', revoked: 'Undone' },
  },
  {
    campaign: '活動',
    noCampaign: '目前沒有活動',
    noCampaignHint: '進度以活動為單位，涵蓋其所有檔期。',
    noApplications: '這個活動還沒有報名',
    asOf: '統計至',
    verdicts: {
      at_risk: '恐來不及',
      unknown: '尚無法判斷',
      on_track: '來得及',
      no_deadline: '沒有期限',
      nothing_waits: '沒有待審',
    },
    headlines: {
      at_risk: (count, unassigned) => `照目前的速度，有${whomInChinese(count, unassigned)}會趕不上期限。`,
      unknown: (count, unassigned) => `有${whomInChinese(count, unassigned)}尚無法判斷。`,
      on_track: () => '照目前的速度，所有期限都來得及。',
      no_deadline: () => '待審核的報名沒有期限。',
      nothing_waits: () => '沒有等待審核的報名。',
    },
    totals: { waiting: '待審核', waitlisted: '候補中', closed: '關閉時未決' },
    byGroup: '各小組',
    legend: '長條是小組目前的速度，超過刻線就趕得上期限。',
    unassigned: '未指派',
    waiting: (count) => `${n(count)} 件待審核`,
    longest: (span) => `最久已等 ${span}`,
    longestUnknown: '最久等待時間不明',
    waitlisted: (count) => `${n(count)} 件候補中`,
    closed: (count) => `${n(count)} 件在已關閉的檔期`,
    pace: (perHour, span) => `最近 ${span}，每小時 ${rate(perHour)} 件`,
    noPace: '尚無速度',
    needs: (perHour) => (perHour < 1 / 24 ? '每天需不到 1 件' : `每小時需 ${rate(perHour)} 件`),
    due: (count, time) => `${time} 前須審完 ${n(count)} 件`,
    byHour: '每小時的審核',
    chart: (from, to, total, most) => `${from} 至 ${to} 共 ${n(total)} 件，單一小時最多 ${n(most)} 件。`,
    asTable: '以表格列出所有時段',
    hour: '時段',
    byReviewer: '各審核人員',
    last: (time) => `最近一次：${time}`,
    noDecisions: '還沒有人審核。',
    work: { approved: '核准', rejected: '駁回', waitlisted: '列入候補', revoked: '撤銷' },
  },
);
