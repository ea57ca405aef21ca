// Headers as people write them, and as the console shows them. `Matcher` says when they count. Earlier ones win.

const GROUP = ['Group', 'Review group', 'Group name', '小組', '審核小組', '組別', '小組編號', '小組名稱'];
const BATCH = [
  'Batch',
  'Slot',
  'Slot ID',
  'Batch name',
  'Slot name',
  'Time slot',
  '檔期',
  '檔期編號',
  '檔期名稱',
  '時段',
  '場次',
];
const START = ['Start', 'Starts', 'Start time', 'Sale starts', '開始', '開始時間', '特賣開始', '開賣時間'];

export const APPLICATION_WORDS = {
  id: ['報名編號', '編號'],
  title: ['品名', '商品名稱'],
  sku: ['Variant SKU', 'Product SKU', 'Seller SKU', 'SKU ID', 'SKU code', '貨號', '商品貨號'],
  seller: ['賣家'],
  url: ['Link', '連結'],
  assignedGroupId: [
    'Assigned to',
    'Assigned group',
    'Assigned group’s ID',
    '指派給',
    '指派的小組',
    '指派的小組編號',
    ...GROUP,
  ],
  chargedGroupId: ['Charged group', 'Charged group’s ID', 'Deciding group', '計入的小組', '計入的小組編號'],
  batchId: [...BATCH, ...START],
};

export const QUOTA_WORDS = {
  batchId: [...BATCH, ...START, 'startsAt'],
  groupId: GROUP,
  limit: ['Quota', '配額'],
};

export const GROUP_WORDS = {
  id: ['小組編號', '編號'],
  name: ['名稱', ...GROUP.filter((word) => word !== '小組編號')],
  parentId: ['Parent', 'Parent group', 'Parent group’s ID', '上層小組', '上層小組編號'],
  userId: ['Member', 'Members', 'User', '成員'],
};

export const BATCH_WORDS = {
  id: ['Slot ID', '檔期編號', '編號'],
  name: ['名稱', ...BATCH.filter((word) => !['Slot ID', '檔期編號'].includes(word))],
  startsAt: START,
  endsAt: ['End', 'Ends', 'End time', 'Sale ends', '結束', '結束時間', '特賣結束'],
  closesAt: ['Reviewing ends', 'Deadline', 'Review deadline', '審核截止', '截止時間'],
  state: ['Open or closed', '開放或關閉'],
  reviewedFields: ['須審核的欄位'],
  capTotal: ['Cap in all', 'Cap', '總數上限'],
  capPerSeller: ['每位賣家上限'],
  capPerProduct: ['每項商品上限'],
};
