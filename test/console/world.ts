// A marketplace as users have it: long names in two languages, two campaigns whose slots share their names, nested
// groups of which two share a name, caps, and two operators.

export const OPERATORS = ['olivia', 'oscar'];
export const YEAR = new Date().getFullYear() + 1;
export const LONG_SELLER = 'Hsinchu Precision Household Appliances & Kitchenware Trading Company Limited';
export const LONG_TITLE = '【黑五限定】304不鏽鋼雙層防燙快煮壺 1.7L 大容量・附原廠兩年保固與替換濾網組';

const GROUPS = {
  all: ['Merchandising 商品部', null, 'morgan'],
  home: ['Home, Kitchen & Small Appliances', 'all'],
  kitchen: ['廚房家電與餐廚用品審核小組', 'home', 'mei-ling.chang'],
  homeExtras: ['Accessories', 'home', 'omar'],
  tech: ['Consumer Electronics 消費性電子', 'all'],
  audio: ['Headphones, Speakers & Home Audio', 'tech', 'priya.raghunathan'],
  techExtras: ['Accessories', 'tech', 'tom'],
};
const LIMITS = { kitchen: 3, homeExtras: 2, audio: 4, techExtras: 2 };
const PRODUCTS = [
  ['kitchen', LONG_TITLE, '大同電器旗艦館', 1290],
  ['audio', 'Noise-cancelling over-ear headphones with 60-hour battery, midnight blue', 'Kestrel Audio', 4990],
  ['kitchen', 'Cast-iron casserole, 26 cm', LONG_SELLER, 2380],
  ['homeExtras', '矽膠隔熱手套兩入組', '好日子生活選物', 199],
  ['kitchen', '全自動義式咖啡機', '大同電器旗艦館', 12900],
  ['techExtras', '65 W GaN charger, three ports', 'Voltway', 790],
  ['kitchen', 'Air fryer, 5.5 litres', 'Hearth', 2490],
  ['audio', '真無線藍牙耳機 Pro', 'Kestrel Audio', 1990],
  ['kitchen', 'Stand mixer with three attachments', 'Hearth', 6990],
  ['audio', 'Portable speaker, waterproof', 'Voltway', 1490],
  [null, 'Cordless vacuum cleaner', LONG_SELLER, 8990],
  [null, '磁吸行動電源 10000mAh', 'Voltway', 690],
];
const CAMPAIGNS = {
  blackFriday: ['black-friday', `Black Friday ${YEAR}`, ['11-26', '11-27']],
  doubleTwelve: ['double-twelve', '雙12年終感謝祭・全站限時特賣', ['12-12']],
};
const SLOTS = [
  ['Midnight doorbusters', '00'],
  ['午間限時搶購', '12'],
  ['Evening prime time', '20'],
];

let worlds = 0;

/**
 * A channel of its own. Every slot has quotas, and each campaign's first two have `count` applications, whose ids are
 * the slot's and a number. `groups`, `users` and the campaigns give the ids; a user is named after their group's key.
 */
export async function newWorld({ call }, { count = PRODUCTS.length } = {}) {
  const own = (id) => (worlds === 1 ? id : `${id}-${worlds}`);
  worlds++;
  const byKey = (value) => Object.fromEntries(Object.entries(GROUPS).map(([key, row]) => [key, value(key, row)]));
  const groups = byKey((key) => own(`review-${key.toLowerCase()}`));
  const users = byKey((_, [, , user]) => user && `${own(user)}@marketplace.example`);
  const channelId = own('taiwan-flash-deals');
  const channelName = `Taiwan Marketplace Flash Deals 限時特賣${own('').replace('-', ' ')}`;
  const year = own(YEAR);

  await call('PUT', `/v1/channels/${channelId}`, { name: channelName, kind: 'flash_sale' });
  for (const [key, [name, parent]] of Object.entries(GROUPS)) {
    const members = users[key] ? [users[key]] : [];
    await call('PUT', `/v1/groups/${groups[key]}`, { channelId, name, parentId: groups[parent], members });
  }

  const campaigns = {};
  for (const [key, [prefix, name, days]] of Object.entries(CAMPAIGNS)) {
    const id = `${prefix}-${year}`;
    const caps = { perSeller: 4, perProduct: 1 };
    await call('PUT', `/v1/campaigns/${id}`, { channelId, name, timeZone: 'Asia/Taipei', caps });
    const slots = [];
    for (const day of days) {
      for (const [name, hour] of SLOTS) {
        slots.push(`${id}-${YEAR}${day.replace('-', '')}-${hour}00`);
        const [startsAt, endsAt] = [0, 2].map((n) => `${YEAR}-${day}T${`${+hour + n}`.padStart(2, '0')}:00:00+08:00`);
        const batch = { channelId, campaignId: id, name, startsAt, endsAt, caps: { total: 10 } };
        await call('PUT', `/v1/batches/${slots.at(-1)}`, batch);
      }
    }
    const quotas = slots.flatMap((batchId) =>
      Object.entries(LIMITS).map(([key, limit]) => ({ batchId, groupId: groups[key], limit })),
    );
    await call('PUT', '/v1/quotas', { quotas });
    for (const slot of slots.slice(0, 2)) {
      const applications = Array.from({ length: count }, (_, n) => {
        const [group, title, seller, price] = PRODUCTS[n % PRODUCTS.length];
        const attributes = { price, stock: 40 * (n + 1), 出貨說明: '下單後三個工作天內出貨，離島與偏遠地區另計運費' };
        const product = { title: n < PRODUCTS.length ? title : `${title} #${n}`, seller, sku: `TW-${1000 + n}` };
        return { id: `${slot}-${n}`, ...product, assignedGroupId: groups[group], attributes };
      });
      await call('POST', `/v1/batches/${slot}/applications`, { applications });
    }
    campaigns[key] = { id, name, slots };
  }
  return { channelId, channelName, groups, users, ...campaigns };
}
