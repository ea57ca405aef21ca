import { n, translated } from '../language/translated.js';

const applications = (count: number): string => `${n(count)} ${count === 1 ? 'application' : 'applications'}`;

export const findTexts = translated(
  {
    searchIn: 'Search in',
    scopes: { campaign: 'Campaign', channel: 'Channel' },
    sellerHint: 'Click a seller to see, or withdraw, all their applications.',
    withdrawSeller: 'Withdraw this seller’s applications',
    ofSeller: (seller: string) => `Withdraw the applications of ${seller}`,
    withdrawCount: (count: number) => `Withdraw ${applications(count)}`,
    sellerScope: (scope: string) => `This takes all of them in ${scope}, whatever the list’s other filters.`,
    withdrawHint: 'A withdrawal cannot be undone. Those that are approved give their places back.',
    noneToWithdraw: 'There is nothing left to withdraw.',
    tooMany: (limit: number) => `At most ${n(limit)} can be withdrawn at once. Select some from the list.`,
    withdrawal: (count: number, whose: string, scope: string) =>
      `Withdraw ${applications(count)} in ${scope}: ${whose}`,
    moveTitle: (title: string) => `Move ${title}`,
    moveTo: (title: string, batch: string) => `Move ${title} to ${batch}`,
    roomFor: (group: string) => `Places are those of ${group}, to which it is assigned.`,
    here: 'Here now',
    room: (count: number) => `${count === 0 ? 'No' : n(count)} ${count === 1 ? 'place' : 'places'} left`,
    noLimit: 'No limit',
    waiting: (count: number) => `${n(count)} pending`,
    intoClosed: 'That batch is closed, so the application cannot be approved there until it is reopened.',
  },
  {
    searchIn: '搜尋範圍',
    scopes: { campaign: '活動', channel: '頻道' },
    sellerHint: '點選賣家即可查看或撤回該賣家的所有報名。',
    withdrawSeller: '撤回這位賣家的報名',
    ofSeller: (seller) => `撤回「${seller}」的報名`,
    withdrawCount: (count) => `撤回 ${n(count)} 件報名`,
    sellerScope: (scope) => `範圍是該賣家在「${scope}」的所有報名，不受清單其他篩選條件影響。`,
    withdrawHint: '撤回後無法復原。已核准的報名會退還配額。',
    noneToWithdraw: '沒有可以撤回的報名。',
    tooMany: (limit) => `一次最多可撤回 ${n(limit)} 件，請從清單中選取。`,
    withdrawal: (count, whose, scope) => `撤回「${scope}」的 ${n(count)} 件報名：${whose}`,
    moveTitle: (title) => `移動「${title}」`,
    moveTo: (title, batch) => `將「${title}」移至「${batch}」`,
    roomFor: (group) => `以下是受指派的「${group}」的剩餘配額。`,
    here: '目前所在',
    room: (count) => (count === 0 ? '沒有名額' : `還可核准 ${n(count)} 件`),
    noLimit: '不限件數',
    waiting: (count) => `${n(count)} 件待審核`,
    intoClosed: '該檔期已關閉，重新開放前無法核准這件報名。',
  },
);
