import { translated } from './translated.js';

/** For saying what has changed in the set-up: after a conflict, and in the audit's log. */
export const conflictTexts = translated(
  {
    none: 'none',
    settings: {
      channelId: 'Channel',
      kind: 'Kind',
      parentId: 'Under',
      state: 'Status',
      campaignId: 'Campaign',
      startsAt: 'Sale starts',
      endsAt: 'Sale ends',
      closesAt: 'Reviewing ends',
      timeZone: 'Time zone',
      reviewedFields: 'Reviewed fields',
      total: 'Cap in all',
      perSeller: 'Cap per seller',
      perProduct: 'Cap per product',
    },
    membersAdded: 'Members added',
    membersRemoved: 'Members removed',
    changedSince: (name: string, changes: string[]) =>
      `Someone has changed “${name}” since you opened this${changes.length > 0 ? `: ${changes.join('; ')}` : ''}. Confirm again to make your change on top of theirs.`,
    createdSince: (name: string) => `Someone has created “${name}” since you opened this.`,
    createAnother: 'Confirm again to create yours as well.',
    keepSlot: 'Confirm again to keep theirs and add the rest.',
    placedSince: (user: string, group: string | undefined) =>
      `Someone has changed the members since you opened this: ${user} is in ${group ?? 'no group'}.`,
  },
  {
    none: '無',
    settings: {
      channelId: '頻道',
      kind: '類型',
      parentId: '上層小組',
      state: '狀態',
      campaignId: '活動',
      startsAt: '開賣時間',
      endsAt: '結束時間',
      closesAt: '審核期限',
      timeZone: '時區',
      reviewedFields: '審核欄位',
      total: '總數上限',
      perSeller: '每位賣家上限',
      perProduct: '每項商品上限',
    },
    membersAdded: '新增的成員',
    membersRemoved: '移除的成員',
    changedSince: (name, changes) =>
      `您開啟這個視窗後，有人修改了「${name}」${changes.length > 0 ? `：${changes.join('；')}` : ''}。再確認一次，即可在對方的修改之上套用您的變更。`,
    createdSince: (name) => `您開啟這個視窗後，有人建立了「${name}」。`,
    createAnother: '再確認一次，即可另外建立您的這一個。',
    keepSlot: '再確認一次，即可保留對方的檔期並新增其餘檔期。',
    placedSince: (user, group) =>
      `您開啟這個視窗後，有人調整了成員：${user} 目前${group === undefined ? '不屬於任何小組' : `在 ${group}`}。`,
  },
);
