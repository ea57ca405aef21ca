import type { Action, Status } from '../../../shared/contract/command.js';
import type { Text } from '../../../shared/contract/problem.js';
import { FLAWS } from '../formats/flaws.js';

const MAX_QUOTED_CHARS = 70;
const TIME = '2026-11-11T09:30:00+08:00';

export function quoted(value: string | number): string {
  const text = String(value);
  return JSON.stringify(text.length > MAX_QUOTED_CHARS ? `${text.slice(0, MAX_QUOTED_CHARS)}…` : text);
}

const list = (texts: string[], between = ', '): string => texts.map(quoted).join(between);

const shown = (value: string | number | null): string => (value === null ? 'blank' : quoted(value));

type Valued = { value: string };
export type Difference = { header: string } & Record<'file' | 'stored', string | number | null>;
type Headers = { headers: string[] };

/** A group with its path, or a batch with its start. */
export type Candidate = { id: string; name: string; path?: string; startsAt?: string };
/** A value that names nothing, how many rows have it, and what comes closest. */
export type Unfound = Valued & { rows: number; nearest: string[] };

const inRows = (rows: number): string => (rows > 1 ? ` (in ${rows} rows)` : '');
const unfound = (v: Unfound, what: string): string =>
  `${quoted(v.value)}${inRows(v.rows)}. Write ${what}${v.nearest.length > 0 ? `, such as ${list(v.nearest, ' or ')}` : ''}.`;
export const candidate = ({ id, name, path, startsAt }: Candidate): string =>
  `${quoted(path ?? name)} (${[id, startsAt].filter(Boolean).join(', ')})`;

/** The English for each code. Another language needs a table of the type `Wording`. */
const ENGLISH = {
  // A whole file.
  empty_file: (v: { file: string }) => `${v.file} is empty.`,
  file_too_large: (v: { file: string; megabytes: number }) =>
    `${v.file} is over the limit of ${v.megabytes} MB. Split it.`,
  other_format: (v: { file: string }) => `Save ${v.file} as .xlsx or .csv first.`,
  ...FLAWS,
  wrong_encoding: (v: { file: string; encoding: string; why: string }) =>
    `${v.why}. Name the file's encoding with --encoding, such as big5, gb18030 or utf-16le.`,
  too_many_rows: (v: { limit: number }) => `The file is over the limit of ${v.limit} rows. Split it.`,
  several_sheets: (v: { file: string; sheets: string[] }) =>
    `${v.file} has several sheets that fit. Choose with --sheet: ${list(v.sheets)}.`,
  missing_columns: (v: Headers & { file: string; line: number; missing: string[] }) =>
    `${v.file}, line ${v.line}: the header has no column ${list(v.missing, ' or ')}. It has ${list(v.headers)}.\n` +
    `Name the column to use with ${v.missing.map((name) => `--column ${name}=HEADER`).join(' ')}.`,
  no_header: (v: Headers & { file: string; line: number; missing: string[]; broken?: { text: string } }) =>
    `${v.file} has no header with ${list(v.missing, ' and ')}. Line ${v.line}: ${v.broken?.text ?? list(v.headers)}\n` +
    (v.headers.join().includes('\0')
      ? 'If it is UTF-16, add --encoding utf-16le.'
      : `If that is the header, add ${v.missing.map((name) => `--column ${name}=HEADER`).join(' ')}.`),
  unknown_header: (v: Headers & { file: string; header: string }) =>
    `${v.file} has no column ${quoted(v.header)}. It has ${list(v.headers)}.`,
  unknown_field: (v: { field: string; fields: string[] }) =>
    `There is no field ${quoted(v.field)}. --column takes ${v.fields.join(', ')}.`,
  used_and_skipped: (v: { header: string }) => `The column ${quoted(v.header)} is both used and skipped.`,
  no_ids: (v: { file: string }) => `${v.file} has no ids.`,
  group_too_large: (v: { groupId: string }) =>
    `Group "${v.groupId}" is too large to be read. PUT a shorter list of members first.`,
  too_many_names: (v: { limit: number }) =>
    `These applications have more than ${v.limit} different attributes, too many for a column each. Export fewer with a filter, choose columns with --attribute NAME, or get them all with --json and no --out.`,

  // A header.
  repeated_column: (v: { column: string }) => `is a duplicate of column ${v.column}.`,
  bad_attribute_name: (v: { why: Text }) => `is no attribute's name: it ${v.why.en}`,
  // As an attribute it would leave the applications open to every group, which nobody who wrote it meant.
  which_group: () => 'reads several ways. Name it assignedGroupId, chargedGroupId or attributes.groupId.',
  which_revision: () =>
    'reads two ways. If it is from an export, keep the column decidedRevision beside it. If not, name it attributes.revision.',
  may_be_field: (v: { header: string; field: string; name: string }) =>
    v.field === 'batchId'
      ? `names batches. To send each row to its own, use --campaign with --column batchId=${quoted(v.header)}. To keep it as an attribute, name it attributes.${v.name}.`
      : `names groups. To assign the rows to them, add --column ${v.field}=${quoted(v.header)}. To keep it as an attribute, name it attributes.${v.name}.`,
  not_in_grid: (v: { header: string; of: 'group' | 'batch'; nearest: string[] }) =>
    `names no ${v.of} of this campaign. Write a name or an id${v.nearest.length > 0 ? `, such as ${list(v.nearest, ' or ')}` : ''}. To leave it out, add --skip ${quoted(v.header)}.`,

  // A row or a cell.
  refused: (v: { why: string }) => v.why,
  blank: () => 'must not be empty.',
  invalid: (v: { value: string | number; why: Text }) => `${quoted(v.value)} ${v.why.en}`,
  stray_cell: (v: Valued & { delimiter?: string }) =>
    `${quoted(v.value)} has no header. Add one${v.delimiter ? `, or quote the cell that holds ${quoted(v.delimiter)}` : ''}.`,
  looks_rounded: (v: Valued) => `${quoted(v.value)} looks rounded by a spreadsheet. If it is right, put ' before it.`,
  rounded: (v: { value: string | number }) =>
    `${quoted(v.value)} has been rounded by a spreadsheet. Format the column as text and enter it again.`,
  lost_zeros: (v: Valued & { stored: string }) =>
    `${quoted(v.value)} is stored as ${quoted(v.stored)}, and a spreadsheet may have dropped the zeros. Export as .xlsx, or if it is right, put ' before it.`,
  made_date: (v: { date: string }) =>
    `a spreadsheet has made this a date (${v.date}). Format the column as text and enter it again.`,
  not_whole: (v: Valued) => `${quoted(v.value)} must be a whole number.`,
  two_numbers: (v: Valued & { point?: number; comma?: number }) =>
    `${quoted(v.value)} reads two ways, ${v.point ?? 'text'} or ${v.comma ?? 'text'}. Add --decimal point or --decimal comma, or put ' before text.`,
  other_decimal: (v: Valued & { decimal: string }) =>
    `${quoted(v.value)} does not go with --decimal ${v.decimal}. If it is text, put ' before it.`,
  two_currencies: (v: Valued & { other: string; line: number }) =>
    `${quoted(v.value)} is not in the currency or unit of ${quoted(v.other)} on line ${v.line}. A column holds one. If it is text, put ' before it.`,
  bare_percent: (v: Valued & { other: number }) =>
    `${quoted(v.value)} is a percentage, and the column also has ${v.other}, which may be meant as one. Give both the sign, or neither.`,
  merged: (v: { lastLine: number }) => `is merged down to line ${v.lastLine}. Give each row its own value.`,
  hidden_row: () => 'is in a hidden row. Show the row or delete it.',
  duplicate: (v: Valued & { line: number }) => `${quoted(v.value)} is a duplicate of line ${v.line}.`,
  variant_row: (v: Valued & { line: number }) =>
    `${quoted(v.value)} is a duplicate of line ${v.line}, without a title. If it is a variant, give it an id and a title of its own, or add --skip-variants.`,
  other_revision: (v: Valued) => `an earlier line has "${v.value}" at another revision.`,
  other_decision: (v: Valued) => `an earlier line has "${v.value}" with another decision.`,
  against_action: (v: Valued & { status: string; action: Action }) =>
    `"${v.value}" is ${quoted(v.status)} in the file. Delete the rows not to ${v.action}, or export only the others with --status.`,
  not_marked: (v: Valued & { status: string; line: number }) =>
    `"${v.value}" is not marked ${quoted(v.status)}, as line ${v.line} is. Mark it too, or delete its row.`,
  other_case: (v: Valued & { stored: string }) =>
    `${quoted(v.value)} matches nothing: the batch's applications have ${quoted(v.stored)}.`,
  too_many_attributes: (v: { limit: number }) =>
    `is over the limit of ${v.limit} attributes. Leave columns out with --skip.`,
  no_group: (v: Unfound & { channelId: string }) =>
    `channel "${v.channelId}" has no group ${unfound(v, "a group's name or id")}`,
  no_batch: (v: Unfound & { campaignId: string }) =>
    `campaign "${v.campaignId}" has no batch ${unfound(v, "a batch's name, start or id")}`,
  several_named: (v: Valued & { rows: number; count: number; fits: Candidate[] }) =>
    `${quoted(v.value)}${inRows(v.rows)} fits ${v.fits.map(candidate).join(' and ')}` +
    `${v.count > v.fits.length ? ` and ${v.count - v.fits.length} more` : ''}. Write the id${v.fits[0]?.path ? ' or the path' : ''}.`,
  needs_group_id: (v: Valued) => `${quoted(v.value)} must be a group's id, since your role cannot read their names.`,
  needs_batch: (v: Valued) => `is needed, because "${v.value}" is new to the campaign.`,
  in_other_channel: (v: Valued & { channelId: string }) => `"${v.value}" is in channel "${v.channelId}".`,
  in_other_campaign: (v: Valued & { campaignId: string }) => `"${v.value}" is in campaign "${v.campaignId}".`,
  over_quota: (v: { groupId: string; needed: number; limit: number }) =>
    `these approvals would put "${v.groupId}" over its limit (${v.needed}/${v.limit}). Import or raise its quota first.`,
  over_cap: (v: { per: string; needed: number; limit: number }) =>
    `with the rows before it, this would pass the cap ${v.per === 'total' ? 'in total' : `per ${v.per}`} (${v.needed}/${v.limit}).`,
  bare_batch: (v: Valued) =>
    `"${v.value}" is new, so it needs a name or a start time. If it is no batch, delete the row.`,
  differs: (v: Valued & { earlier: string; groupId: string }) =>
    `${quoted(v.value)} differs from ${quoted(v.earlier)} on an earlier line of "${v.groupId}".`,
  repeated_member: (v: Valued & { line: number }) =>
    `${quoted(v.value)} is a duplicate of line ${v.line}. A user has one group.`,
  several_members: (v: Valued) =>
    `${quoted(v.value)} looks like several users. Give each a row. If it is one user, first add them through the API.`,
  too_many_members: (v: { groupId: string; limit: number }) =>
    `"${v.groupId}" is over the limit of ${v.limit} members.`,
  cycle: (v: { groupId: string }) => `this would put "${v.groupId}" below itself.`,
  no_parent: (v: Unfound & { channelId: string }) =>
    `neither the file nor channel "${v.channelId}" has a group ${unfound(v, "a group's name or id")}`,

  // A case of a question.
  names_batch: (v: Valued & { batchId: string }) => `"${v.value}" is for batch ${quoted(v.batchId)}.`,
  arrives_decided: (v: Valued & { status: Status; uncharged: boolean }) =>
    `"${v.value}" would arrive ${v.status}${v.uncharged ? ', against no quota' : ''}.`,
  blank_over: (v: Valued & { stored: string | number }) => `"${v.value}" has ${quoted(v.stored)}.`,
  changed_since: (v: Valued & { differences: Difference[]; unsure?: boolean }) =>
    [
      `"${v.value}" ${v.unsure ? 'has no revision in the file, and may have' : 'has'} changed since the export.`,
      'It differs from the file, perhaps by your own edits:',
      ...v.differences.map(
        ({ header, stored, file }) => `${header} is ${shown(stored)}, and ${shown(file)} in the file.`,
      ),
    ].join(' '),
  deleted: (v: Valued) => `"${v.value}" was deleted. The row would create it.`,
  other_seller: (v: Valued & { stored: string; file: string }) =>
    `"${v.value}" belongs to ${quoted(v.stored)}, and the row names ${v.file ? quoted(v.file) : 'no seller'}.`,
  member_left_out: (v: Valued & { groupId: string }) => `${quoted(v.value)} is a member of "${v.groupId}".`,

  // A time.
  not_a_time: (v: Valued & { zoned: boolean }) =>
    `${quoted(v.value)} must be a ${v.zoned ? 'date and a time, such as 2026-11-11 20:00' : `time with its offset, such as ${TIME}`}.`,
  day_or_month: (v: Valued) => `${quoted(v.value)} reads two ways, day first or month first. Write it as ${TIME}.`,
  no_offset: (v: Valued) =>
    `${quoted(v.value)} has no offset. Write it as ${TIME}, or add --utc-offset +08:00 or the like.`,
  no_time_zone: (v: Valued) =>
    `${quoted(v.value)} has no offset, and there is no campaign's time zone to read it in. Write it as ${TIME}, or give the campaign a --time-zone.`,
  date_alone: (v: Valued) => `${quoted(v.value)} is a date alone. Add the time of day, as in 2026-11-11 23:59.`,
  time_skipped: (v: Valued & { timeZone: string }) =>
    `${quoted(v.value)} does not exist in ${v.timeZone}, where the clocks skip it.`,
  time_doubled: (v: Valued & { timeZone: string; offsets: string[] }) =>
    `${quoted(v.value)} comes twice in ${v.timeZone}, as the clocks go back. Add ${v.offsets.join(' or ')}.`,
};

export type Wording = typeof ENGLISH;
export type Code = keyof Wording;

/** `text` is in English. `code` and `values` say the same, for a caller that words it itself. */
export type Message = { [C in Code]: { code: C; values: Parameters<Wording[C]>[0]; text: string } }[Code];

export function say<C extends Code>(code: C, ...[values]: Parameters<Wording[C]>): Message {
  return { code, values, text: (ENGLISH[code] as (values: unknown) => string)(values) } as Message;
}
