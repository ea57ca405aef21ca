import type { JobRecord } from '../../../shared/contract/records.js';
import { translated } from '../language/translated.js';

export const jobTexts = translated(
  {
    anyBatch: 'Not limited to one batch',
    begun: 'Started',
    jobsIntro: 'Your large decisions and erasures, newest first. They go on when you leave this page.',
    jobErrors: {
      rows_busy: 'An import or another change kept its applications busy.',
      lock_busy: 'Its quota was kept busy for too long.',
      out_of_time: 'One of its steps took too long.',
      redis_unavailable: 'The service that guards the quotas could not be reached.',
      database_unavailable: 'The database was busy or could not be reached.',
      solr_unavailable: 'The search index could not be written, and may still hold the seller’s text.',
      internal_error: 'The server met an error, which its log records.',
      no_worker: 'It made no progress for hours. Ask your administrator to check the job queue.',
      unknown: 'It was cut off several times, and the cause is not known.',
    } satisfies Record<NonNullable<JobRecord['errorCode']>, string>,
  },
  {
    anyBatch: '不限單一檔期',
    begun: '開始於',
    jobsIntro: '您的大量審核與清除作業，由新到舊排列。離開這個頁面後仍會繼續進行。',
    jobErrors: {
      rows_busy: '這些報名正被匯入或其他變更佔用。',
      lock_busy: '配額被其他操作佔用太久。',
      out_of_time: '其中一個步驟執行太久。',
      redis_unavailable: '無法連線到控管配額的服務。',
      database_unavailable: '資料庫忙碌或無法連線。',
      solr_unavailable: '無法寫入搜尋索引，其中可能仍有這位賣家的資料。',
      internal_error: '伺服器發生錯誤，詳情已記錄在系統日誌。',
      no_worker: '已有數小時沒有進度，請系統管理員檢查工作佇列。',
      unknown: '工作多次中斷，原因不明。',
    },
  },
);
