import { n, translated } from '../language/translated.js';

const many = (count: number, noun: string): string => `${n(count)} ${noun}${count === 1 ? '' : 's'}`;

export const copyTexts = translated(
  {
    copyToOthers: 'Copy to other slots',
    copy: 'Copy',
    copyOf: (slot: string) => `Copy the quotas of ${slot}`,
    hint: (start: string) =>
      `Choose the slots that get the limits of this one${start && ` (${start})`}. Either all of them change, or none. A higher limit lets in what is on its waiting list.`,
    chooseOpen: 'All open slots',
    chooseNone: 'None',
    changes: (count: number) => (count === 0 ? 'No change' : many(count, 'change')),
    none: 'None',
    differs: {
      used: (used: number) => `It has used ${n(used)} here, so its limit goes no lower.`,
      kept: (limit: number) => `Stays at ${n(limit)}, since it has no quota to copy.`,
    },
    heldUp: (count: number) =>
      `${many(count, 'limit')} will be higher than in this slot, because more is used already.`,
    change: (limits: number) => `Change ${many(limits, 'limit')}`,
    copied: (limits: number, slots: number) => `Changed ${many(limits, 'limit')} in ${many(slots, 'slot')}.`,
    notCopied: (slot: string | undefined, why: string) =>
      `Nothing was copied. ${slot ? `${slot}: ` : ''}${why} Check the list again before you confirm.`,
    tooMany: 'These are too many changes to make at once. Choose fewer slots.',
  },
  {
    copyToOthers: '複製到其他檔期',
    copy: '複製',
    copyOf: (slot) => `複製「${slot}」的配額`,
    hint: (start) =>
      `選擇要套用這個檔期${start && `（${start}）`}配額的檔期。所選檔期會全部變更，或全部不變。配額提高後，候補中的報名會遞補。`,
    chooseOpen: '選取所有開放中的檔期',
    chooseNone: '全部不選',
    changes: (count) => (count === 0 ? '沒有變更' : `${n(count)} 項變更`),
    none: '未設定',
    differs: {
      used: (used) => `在這個檔期已使用 ${n(used)} 件，配額無法再低。`,
      kept: (limit) => `沒有可複製的配額，維持 ${n(limit)} 件。`,
    },
    heldUp: (count) => `有 ${n(count)} 項配額因已使用的件數較多，會高於這個檔期。`,
    change: (limits) => `變更 ${n(limits)} 項配額`,
    copied: (limits, slots) => `已變更 ${n(slots)} 個檔期的 ${n(limits)} 項配額。`,
    notCopied: (slot, why) => `未複製任何配額。${slot ? `${slot}：` : ''}${why}請重新檢查清單後再確認。`,
    tooMany: '一次變更的項目太多，請減少所選的檔期。',
  },
);
