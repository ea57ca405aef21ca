import { translated } from './translated.js';

export const conflictTexts = translated(
  {
    changedSince: (name: string, changes: string[]) =>
      `Someone has changed “${name}” since you opened this${changes.length > 0 ? `: ${changes.join('; ')}` : ''}. Confirm again to make your change on top of theirs.`,
    createdSince: (name: string) => `Someone has created “${name}” since you opened this.`,
    createAnother: 'Confirm again to create yours as well.',
    keepSlot: 'Confirm again to keep theirs and add the rest.',
    placedSince: (user: string, group: string | undefined) =>
      `Someone has changed the members since you opened this: ${user} is in ${group ?? 'no group'}.`,
  },
  {
    changedSince: (name, changes) =>
      `您開啟這個視窗後，有人修改了「${name}」${changes.length > 0 ? `：${changes.join('；')}` : ''}。再確認一次，即可在對方的修改之上套用您的變更。`,
    createdSince: (name) => `您開啟這個視窗後，有人建立了「${name}」。`,
    createAnother: '再確認一次，即可另外建立您的這一個。',
    keepSlot: '再確認一次，即可保留對方的檔期並新增其餘檔期。',
    placedSince: (user, group) =>
      `您開啟這個視窗後，有人調整了成員：${user} 目前${group === undefined ? '不屬於任何小組' : `在 ${group}`}。`,
  },
);
