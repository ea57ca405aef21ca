import { translated } from '../language/translated.js';

export const placeTexts = translated(
  {
    choose: { channel: 'Choose a channel', campaign: 'Choose a campaign', batch: 'Choose a batch' },
    search: 'Search by name or date',
    narrow: 'There are more. Search to narrow the list.',
    noPlace: 'Nothing matches',
    missing: {
      channel: (id: string) => `The channel “${id}” was not found`,
      campaign: (id: string) => `The campaign “${id}” was not found`,
      batch: (id: string) => `The batch “${id}” was not found`,
    },
    missingHint: 'It may be deleted or archived, or in a channel where you have no group. Choose another above.',
    noBatchHere: 'There is no batch here',
    noBatchHereHint: 'Choose another campaign above. Operators add batches in Overview.',
  },
  {
    choose: { channel: '選擇頻道', campaign: '選擇活動', batch: '選擇檔期' },
    search: '以名稱或日期搜尋',
    narrow: '還有更多項目，請搜尋以縮小範圍。',
    noPlace: '沒有符合的項目',
    missing: {
      channel: (id) => `找不到頻道「${id}」`,
      campaign: (id) => `找不到活動「${id}」`,
      batch: (id) => `找不到檔期「${id}」`,
    },
    missingHint: '它可能已被刪除或封存，或是您不在該頻道的任何小組。請在上方另選一個。',
    noBatchHere: '這裡還沒有檔期',
    noBatchHereHint: '請在上方選擇其他活動。營運人員可以在總覽新增檔期。',
  },
);
