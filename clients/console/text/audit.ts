import type { ChangeRecord } from '../../../shared/contract/records.js';
import { translated } from './translated.js';

export const auditTexts = translated(
  {
    counters: 'Counters against rows',
    counter: 'Counter',
    rows: 'Approved rows',
    consistent: 'Every counter equals its approved rows.',
    inconsistent: 'A counter differs from its approved rows.',
    changes: 'Set-up changes in all channels, newest first',
    changeKinds: {
      channel: 'Channel',
      group: 'Group',
      member: 'Member',
      batch: 'Batch',
      quota: 'Quota',
      quota_transfer: 'Quota transfer',
      campaign: 'Campaign',
      applications: 'Applications loaded',
      application: 'Application deleted',
    } satisfies Record<ChangeRecord['kind'], string>,
  },
  {
    counters: '計數與實際筆數',
    counter: '計數',
    rows: '已核准筆數',
    consistent: '所有計數都與已核准的筆數相符。',
    inconsistent: '有計數與已核准的筆數不符。',
    changes: '所有頻道的設定變更（由新到舊）',
    changeKinds: {
      channel: '頻道',
      group: '小組',
      member: '成員',
      batch: '檔期',
      quota: '配額',
      quota_transfer: '配額轉移',
      campaign: '活動',
      applications: '載入報名',
      application: '刪除報名',
    },
  },
);
