import { n, translated } from '../language/translated.js';

export const many = (count: number, noun: string): string => `${n(count)} ${noun}${count === 1 ? '' : 's'}`;
export const slots = (count: number): string => many(count, 'slot');

export const boardTexts = translated(
  {
    grid: 'Slots by group',
    gridHint:
      '“2 of 4” means that 2 of 4 places are used. Pending includes the waiting lists. A range such as “0–2 unfilled” depends on what other groups approve. Click a cell for its applications, or a time for its slot.',
    days: 'Days',
    allDays: 'All days',
    undated: 'No date',
    slots,
    total: 'Total',
    unassigned: 'Open to any group',
    itself: (name: string) => `${name} itself`,
    usedOf: (used: number, limit: number) => `${n(used)} of ${n(limit)}`,
    waiting: (count: number, listed: number = 0) =>
      `${n(count)} pending${listed ? `, ${n(listed)} of them on a waiting list` : ''}`,
    ofThemListed: (count: number) => `${n(count)} of them on a waiting list`,
    capReached: (cap: number) => `Cap of ${n(cap)} reached`,
    noQuotas: 'No quotas',
    approvedCount: (count: number) => `${n(count)} approved`,
    marks: {
      full: {
        name: 'Full',
        means: 'No place is left',
        said: (_figure: string): string => 'Full',
        inSlots: (count: number) => `${n(count)} full`,
      },
      extra: {
        name: 'Oversubscribed',
        means: 'Extra applications have no place',
        said: (figure: string) => `${figure} extra`,
        inSlots: (count: number) => `${n(count)} oversubscribed`,
      },
      unfilled: {
        name: 'Will not fill',
        means: 'Unfilled places stay empty',
        said: (figure: string) => `${figure} unfilled`,
        inSlots: (count: number) => `${n(count)} will not fill`,
      },
    },
    showOnly: 'Show only groups that are',
    findGroup: 'Find a group',
    noGroupMatches: 'No group matches',
  },
  {
    grid: '各小組的檔期',
    gridHint:
      '「2 / 4」表示 4 個名額已使用 2 個。待審件數包含候補。「缺 0–2 件」這類範圍，取決於其他小組核准了哪些商品。點選格子可查看報名商品，點選時間可查看檔期。',
    days: '日期',
    allDays: '所有日期',
    undated: '未排定日期',
    slots: (count) => `${n(count)} 個檔期`,
    total: '合計',
    unassigned: '未指派小組',
    itself: (name) => `${name}（直屬）`,
    usedOf: (used, limit) => `${n(used)} / ${n(limit)}`,
    waiting: (count, listed = 0) => `待審 ${n(count)}${listed ? `，其中 ${n(listed)} 件候補中` : ''}`,
    ofThemListed: (count) => `其中 ${n(count)} 件候補中`,
    capReached: (cap) => `已達上限 ${n(cap)} 件`,
    noQuotas: '未設配額',
    approvedCount: (count) => `已核准 ${n(count)}`,
    marks: {
      full: { name: '已滿', means: '沒有剩餘名額', said: () => '已滿', inSlots: (count) => `${n(count)} 個檔期已滿` },
      extra: {
        name: '報名過多',
        means: '多出的報名沒有名額',
        said: (figure) => `多 ${figure} 件`,
        inSlots: (count) => `${n(count)} 個檔期報名過多`,
      },
      unfilled: {
        name: '無法填滿',
        means: '缺少報名，名額將空著',
        said: (figure) => `缺 ${figure} 件`,
        inSlots: (count) => `${n(count)} 個檔期無法填滿`,
      },
    },
    showOnly: '只顯示這類小組',
    findGroup: '搜尋小組',
    noGroupMatches: '沒有符合的小組',
  },
);
