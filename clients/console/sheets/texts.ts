import { n, translated } from '../language/translated.js';

export const sheetTexts = translated(
  {
    kinds: {
      applications: 'Applications',
      batches: 'Batches',
      quotas: 'Quotas',
      groups: 'Groups',
      decisions: 'Decisions',
    },
    export: 'Export',
    thisList: 'This list',
    csvHint: 'Excel drops leading zeros and shortens long numbers when it opens a CSV file.',
    exporting: (file: string) => `Export ${file}`,
    exported: (rows: number, file: string) => `Exported ${n(rows)} ${rows === 1 ? 'row' : 'rows'} to ${file}`,
    noWorker: 'The spreadsheet code could not be run. Try again, or reload the page.',
    importOf: (file: string, into: string) => `Import ${file} into ${into}`,
    importStates: { storing: 'Importing… Keep this tab open.', stored: 'Imported', stopped: 'Not finished' },
    cutOff: 'This import did not finish, and part of it may be stored. Import the same file again to finish it.',
    showImport: 'Show',
  },
  {
    kinds: { applications: '報名商品', batches: '檔期', quotas: '配額', groups: '小組', decisions: '審核紀錄' },
    export: '匯出',
    thisList: '這份清單',
    csvHint: '用 Excel 開啟 CSV 檔時，開頭的 0 會消失，過長的數字會被截短。',
    exporting: (file) => `匯出 ${file}`,
    exported: (rows, file) => `已將 ${n(rows)} 列匯出至 ${file}`,
    noWorker: '無法執行試算表功能。請重試，或重新整理頁面。',
    importOf: (file, into) => `將 ${file} 匯入「${into}」`,
    importStates: { storing: '匯入中… 請勿關閉這個分頁。', stored: '匯入完成', stopped: '尚未完成' },
    cutOff: '這次匯入沒有完成，可能已存入一部分。再匯入同一個檔案即可完成。',
    showImport: '查看',
  },
);
