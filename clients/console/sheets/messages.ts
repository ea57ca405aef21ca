import { candidate, type Message, quoted as q, say, type Unfound, type Wording } from '../../sheets/table/messages.js';
import { commonTexts } from '../language/common.js';
import { type Language, n } from '../language/translated.js';
import { fieldInWords, valueInWords, withFieldsInWords } from './field-words.js';

const TIME = '2026-11-11T09:30:00+08:00';
const list = (texts: string[], between = ', '): string => texts.map(q).join(between);

const inRows = (rows: number): string => (rows > 1 ? `（共 ${n(rows)} 列）` : '');
const suchAs = (nearest: string[]): string => (nearest.length > 0 ? `，例如 ${list(nearest, '、')}` : '');
const unfound = (v: Unfound, what: string): string =>
  `${q(v.value)}${inRows(v.rows)}。請填寫${what}${suchAs(v.nearest)}。`;

const fields = (names: string[], language: Language): string[] => names.map((name) => fieldInWords(name, language));

/** Only those whose own English names an option of the command, which the console has as a control. */
const en: Partial<Wording> = {
  wrong_encoding: (v) => `${v.file} is not in ${v.encoding.toUpperCase()}. Choose its encoding above.`,
  several_sheets: (v) => `Several sheets fit: ${list(v.sheets)}. Choose one above.`,
  missing_columns: (v) =>
    `No column is read as ${list(fields(v.missing, 'en'), ' or ')}. Match one above, or check what the file is imported into.`,
  no_header: (v) =>
    `${v.file} has no header with ${list(fields(v.missing, 'en'), ' and ')}. Match its columns above, or choose another encoding.`,
  group_too_large: (v) => `The group ${q(v.groupId)} has too many members to be read.`,
  too_many_names: (v) =>
    `These applications have more than ${v.limit} different details, too many for a column each. Filter the list, or get them all with checklock export --json.`,
  which_group: () => 'reads several ways. Match it to the assigned group, or leave it out.',
  may_be_field: (v) =>
    v.field === 'batchId'
      ? `names batches. Import into the whole campaign and match it to the batch, leave it out, or name it attributes.${v.name}.`
      : `names groups. Match it to the assigned group, leave it out, or name it attributes.${v.name}.`,
  not_in_grid: (v) =>
    `names no ${v.of} of this campaign. Write a name or an ID${v.nearest.length > 0 ? `, such as ${list(v.nearest, ' or ')}` : ''}, or leave it out.`,
  variant_row: (v) =>
    `${q(v.value)} is a duplicate of row ${v.line}, without a title. Give it an ID and a title of its own, or leave out variants.`,
  too_many_attributes: (v) => `has more than ${v.limit} details. Leave some columns out.`,
  two_numbers: (v) =>
    `${q(v.value)} reads two ways, ${v.point ?? 'text'} or ${v.comma ?? 'text'}. Choose above how numbers are written, or put ' before text.`,
  other_decimal: (v) => `${q(v.value)} is not written as you chose for numbers. If it is text, put ' before it.`,
  no_offset: (v) => `${q(v.value)} has no offset. Write it as ${TIME}, or import into the whole campaign.`,
  no_time_zone: (v) => `${q(v.value)} has no offset. Write it as ${TIME}, or give the campaign a time zone.`,
};

const zh: Wording = {
  empty_file: (v) => `${v.file} 是空的。`,
  file_too_large: (v) => `${v.file} 超過 ${v.megabytes} MB 的上限，請分割檔案。`,
  other_format: (v) => `請先將 ${v.file} 另存為 .xlsx 或 .csv。`,
  damaged: (v) => `${v.file} 已損壞、設有密碼，或不是 .xlsx 活頁簿。請重新另存為 .xlsx 或 .csv。`,
  part_not_utf8: (v) => `${v.file} 有部分內容的編碼不是 UTF-8。請重新另存為 .xlsx 或 .csv。`,
  unpacks_too_large: (v) => `${v.file} 解壓縮後超過 ${v.megabytes} MB 的上限，請分割檔案。`,
  wrong_encoding: (v) => `${v.file} 的編碼不是 ${v.encoding.toUpperCase()}，請在上方選擇編碼。`,
  too_many_rows: (v) => `檔案超過 ${n(v.limit)} 列的上限，請分割檔案。`,
  several_sheets: (v) => `有多個工作表符合：${list(v.sheets, '、')}。請在上方選擇一個。`,
  missing_columns: (v) => `沒有欄位對應到 ${list(fields(v.missing, 'zh'), '、')}。請在上方選擇，或確認匯入的對象。`,
  no_header: (v) =>
    `${v.file} 沒有包含 ${list(fields(v.missing, 'zh'), '、')} 的標題列。請在上方對應欄位，或改選編碼。`,
  unknown_header: (v) => `${v.file} 沒有 ${q(v.header)} 這一欄，只有 ${list(v.headers, '、')}。`,
  unknown_field: (v) => `沒有 ${q(v.field)} 這個欄位。`,
  used_and_skipped: (v) => `欄位 ${q(v.header)} 不能同時讀取又略過。`,
  no_ids: (v) => `${v.file} 沒有任何編號。`,
  group_too_large: (v) => `小組 ${q(v.groupId)} 的成員過多，無法讀取。`,
  too_many_names: (v) =>
    `這些報名共有超過 ${v.limit} 種不同的屬性，無法各佔一欄。請先篩選清單，或以 checklock export --json 取得全部資料。`,

  repeated_column: (v) => `與 ${v.column} 欄重複。`,
  bad_attribute_name: (v) => `不能作為屬性名稱：${v.why.zh}`,
  which_group: () => '意思不明確。請對應到指派的小組，或略過這一欄。',
  which_revision: () => '意思不明確。若來自匯出檔，請保留旁邊的 decidedRevision 欄；否則請改名為 attributes.revision。',
  may_be_field: (v) =>
    v.field === 'batchId'
      ? `填的是檔期。請匯入整個活動並對應到檔期、略過這一欄，或改名為 attributes.${v.name}。`
      : `填的是小組。請對應到指派的小組、略過這一欄，或改名為 attributes.${v.name}。`,
  not_in_grid: (v) =>
    `不是這個活動的${v.of === 'group' ? '小組' : '檔期'}。請填寫名稱或編號${suchAs(v.nearest)}，或略過這一欄。`,

  open_quote: () => '有引號沒有結尾。以引號括住的儲存格中，" 要寫成 ""。',
  error_cell: (v) => `含有錯誤值 ${q(v.value)}。`,
  no_date: (v) => `格式是日期，但 ${v.value} 不是有效的日期。`,
  never_calculated: () => '含有尚未計算的公式。請用試算表開啟檔案後重新儲存。',
  refused: (v) => v.why,
  blank: () => '不可空白。',
  invalid: (v) => `${q(v.value)} ${v.why.zh}`,
  stray_cell: (v) =>
    `${q(v.value)} 沒有欄位標題。請加上標題${v.delimiter ? `，或用引號括住含有 ${q(v.delimiter)} 的儲存格` : ''}。`,
  looks_rounded: (v) => `${q(v.value)} 看起來被試算表捨入過。若數值正確，請在前面加上 '。`,
  rounded: (v) => `${q(v.value)} 已被試算表捨入。請將這一欄設為文字格式後重新輸入。`,
  lost_zeros: (v) =>
    `${q(v.value)} 原本是 ${q(v.stored)}，開頭的 0 可能被試算表去掉了。請改用 .xlsx 匯出；若數值正確，請在前面加上 '。`,
  made_date: (v) => `已被試算表轉成日期（${v.date}）。請將這一欄設為文字格式後重新輸入。`,
  not_whole: (v) => `${q(v.value)} 必須是整數。`,
  two_numbers: (v) =>
    `${q(v.value)} 可能是 ${v.point ?? '文字'} 或 ${v.comma ?? '文字'}。請在上方選擇數字格式；若是文字，請在前面加上 '。`,
  other_decimal: (v) => `${q(v.value)} 不符合所選的數字格式。若是文字，請在前面加上 '。`,
  bare_percent: (v) => `${q(v.value)} 是百分比，但同一欄的 ${v.other} 可能也是。請都加上 %，或都不加。`,
  several_members: (v) => `${q(v.value)} 看起來是多位使用者。請每人一列；若只是一位，請先透過 API 加入。`,
  two_currencies: (v) =>
    `${q(v.value)} 與第 ${v.line} 列的 ${q(v.other)} 幣別或單位不同，同一欄只能有一種。若是文字，請在前面加上 '。`,
  merged: (v) => `與下方合併至第 ${v.lastLine} 列。請為每一列分別填值。`,
  hidden_row: () => '位於隱藏的列。請取消隱藏或刪除該列。',
  duplicate: (v) => `${q(v.value)} 與第 ${v.line} 列重複。`,
  variant_row: (v) => `${q(v.value)} 與第 ${v.line} 列重複，且沒有品名。請給它自己的編號與品名，或略過規格列。`,
  other_revision: (v) => `前面的列有 ${q(v.value)} 的另一個版本。`,
  other_decision: (v) => `前面的列有 ${q(v.value)} 的另一筆審核結果。`,
  against_action: (v) => `${q(v.value)} 在檔案中的狀態是 ${q(v.status)}，與這個操作不符。請刪除該列。`,
  not_marked: (v) => `${q(v.value)} 沒有像第 ${v.line} 列一樣標為 ${q(v.status)}。請一併標記，或刪除該列。`,
  other_case: (v) => `${q(v.value)} 沒有對應的屬性，這個檔期的報名使用的是 ${q(v.stored)}。`,
  too_many_attributes: (v) => `屬性超過 ${v.limit} 個的上限，請略過部分欄位。`,
  no_group: (v) => `頻道 ${q(v.channelId)} 沒有小組 ${unfound(v, '小組的名稱或編號')}`,
  no_batch: (v) => `活動 ${q(v.campaignId)} 沒有檔期 ${unfound(v, '檔期的名稱、開始時間或編號')}`,
  several_named: (v) =>
    `${q(v.value)}${inRows(v.rows)}符合 ${n(v.count)} 個對象：${v.fits.map(candidate).join('、')}。請改填編號${v.fits[0]?.path ? '或完整路徑' : ''}。`,
  needs_group_id: (v) => `${q(v.value)} 必須是小組編號，因為您的角色無法讀取小組名稱。`,
  needs_batch: (v) => `必須填寫，因為 ${q(v.value)} 是這個活動的新報名。`,
  in_other_channel: (v) => `${q(v.value)} 屬於頻道 ${q(v.channelId)}。`,
  in_other_campaign: (v) => `${q(v.value)} 屬於活動 ${q(v.campaignId)}。`,
  over_quota: (v) => `這些核准會使 ${q(v.groupId)} 超過配額（${v.needed}/${v.limit}）。請先匯入或提高配額。`,
  over_cap: (v) =>
    `連同前面各列，這會超過${{ seller: '每位賣家的', product: '每項商品的' }[v.per] ?? '總數'}上限（${v.needed}/${v.limit}）。`,
  bare_batch: (v) => `${q(v.value)} 是新檔期，需要名稱或開始時間。若這不是檔期，請刪除該列。`,
  differs: (v) => `${q(v.value)} 與 ${q(v.groupId)} 前面列的 ${q(v.earlier)} 不同。`,
  repeated_member: (v) => `${q(v.value)} 與第 ${v.line} 列重複。每位使用者只能屬於一個小組。`,
  too_many_members: (v) => `${q(v.groupId)} 超過 ${n(v.limit)} 位成員的上限。`,
  cycle: (v) => `這會使 ${q(v.groupId)} 成為自己的下層小組。`,
  no_parent: (v) => `檔案與頻道 ${q(v.channelId)} 都沒有小組 ${unfound(v, '小組的名稱或編號')}`,

  names_batch: (v) => `${q(v.value)} 填寫的檔期是 ${q(v.batchId)}。`,
  arrives_decided: (v) =>
    `${q(v.value)} 將直接成為「${commonTexts.zh.statuses[v.status]}」${v.uncharged ? '，且不計入任何配額' : ''}。`,
  blank_over: (v) => `${q(v.value)} 目前是 ${q(v.stored)}。`,
  changed_since: (v) =>
    `${q(v.value)} ${v.unsure ? '在檔案中沒有版本，匯出後可能' : '在匯出後'}已被修改。` +
    '與檔案的差異如下，其中可能有您自己的修改：' +
    v.differences
      .map(
        ({ header, stored, file }) =>
          `「${header}」目前是 ${stored === null ? '空白' : q(stored)}，檔案中是 ${file === null ? '空白' : q(file)}。`,
      )
      .join(''),
  deleted: (v) => `${q(v.value)} 已被刪除。這一列會建立它。`,
  other_seller: (v) =>
    `${q(v.value)} 屬於 ${q(v.stored)}，這一列${v.file ? `填寫的是 ${q(v.file)}` : '沒有填寫賣家'}。`,
  member_left_out: (v) => `${q(v.value)} 是 ${q(v.groupId)} 的成員。`,

  not_a_time: (v) =>
    `${q(v.value)} 必須是${v.zoned ? '日期加時間，例如 2026-11-11 20:00' : `含時差的時間，例如 ${TIME}`}。`,
  day_or_month: (v) => `${q(v.value)} 無法判斷是日在前還是月在前。請寫成 ${TIME}。`,
  no_offset: (v) => `${q(v.value)} 沒有時差。請寫成 ${TIME}，或改為匯入整個活動。`,
  no_time_zone: (v) => `${q(v.value)} 沒有時差。請寫成 ${TIME}，或為活動設定時區。`,
  date_alone: (v) => `${q(v.value)} 只有日期。請加上時間，例如 2026-11-11 23:59。`,
  time_skipped: (v) => `${v.timeZone} 因調整時鐘而沒有 ${q(v.value)} 這個時間。`,
  time_doubled: (v) => `${v.timeZone} 因調整時鐘而有兩個 ${q(v.value)}。請加上 ${v.offsets.join(' 或 ')}。`,
};

/** The import names a stored setting by its field, and the user knows it by its label. */
function inWords(message: Message, language: Language): Message {
  if (message.code === 'refused') return say('refused', { why: withFieldsInWords(message.values.why, language) });
  if (message.code !== 'changed_since') return message;
  const differences = message.values.differences.map(({ header, stored, file }) => {
    const shown = (value: typeof file): typeof file =>
      typeof value === 'string' ? valueInWords(header, value, language) : value;
    return { header: fieldInWords(header, language), stored: shown(stored), file: shown(file) };
  });
  return say('changed_since', { ...message.values, differences });
}

export function word(message: Message, language: Language): string {
  const { code, values, text } = inWords(message, language);
  return { en, zh }[language][code]?.(values as never) ?? text;
}
