import { n, translated } from '../language/translated.js';

export const effectTexts = translated(
  {
    none: 'This changes nothing about who can approve, or how many.',
    effects: {
      removed: (group: string) => `The members of ${group} will be removed, and can no longer review in this channel.`,
      blocked: (group: string) =>
        `${group} will have no group under it, so its members can approve nothing where it has no quota.`,
      exempt: (group: string) =>
        `${group} will have a group under it, so its members can approve any number where it has no quota.`,
      loses: (group: string) => `The members of ${group} can no longer decide or undo for the groups that move.`,
      gains: (group: string) => `The members of ${group} can then decide and undo for the groups that move.`,
    },
    noMembers: 'It has no members yet.',
    andMore: (count: number) => `and ${n(count)} more`,
    released: (count: number) => `${n(count)} on its waiting list will be approved, as far as the caps allow.`,
    noSlot: 'No open slot is affected at present.',
    inSlots: (count: number) => `In ${n(count)} open ${count === 1 ? 'slot' : 'slots'}`,
    changed: 'What this affects has changed since you opened it. Read it again, then confirm.',
  },
  {
    none: '這不會改變誰可以核准，也不會改變可核准的件數。',
    effects: {
      removed: (group) => `「${group}」的成員將被移除，無法再於這個頻道審核。`,
      blocked: (group) => `「${group}」將沒有下層小組，成員在沒有配額的檔期將無法核准。`,
      exempt: (group) => `「${group}」將有下層小組，成員在沒有配額的檔期核准將不限件數。`,
      loses: (group) => `「${group}」的成員將無法再審核或撤銷被移動小組的報名。`,
      gains: (group) => `「${group}」的成員將可以審核及撤銷被移動小組的報名。`,
    },
    noMembers: '這個小組還沒有成員。',
    andMore: (count) => `及另外 ${n(count)} 位`,
    released: (count) => `候補名單上的 ${n(count)} 件將在上限允許的範圍內獲得核准。`,
    noSlot: '目前沒有開放中的檔期受到影響。',
    inSlots: (count) => `影響 ${n(count)} 個開放中的檔期`,
    changed: '您開啟這個視窗後，影響範圍已有變動。請重新閱讀後再確認。',
  },
);
