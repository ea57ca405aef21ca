/** Why a file, a row or a cell cannot be read. */
export const FLAWS = {
  damaged: (v: { file: string }) =>
    `${v.file} is damaged, has a password or is no .xlsx workbook. Save it again as .xlsx or .csv.`,
  part_not_utf8: (v: { file: string; part: string }) =>
    `${v.file} holds ${v.part} in UTF-16 or another encoding than UTF-8. Save it again as .xlsx or .csv.`,
  unpacks_too_large: (v: { file: string; megabytes: number }) =>
    `${v.file} unpacks to more than the limit of ${v.megabytes} MB. Split it.`,
  open_quote: () => 'a quote is never closed. Inside a quoted cell, write " as "".',
  error_cell: (v: { value: string }) => `holds the error ${v.value}.`,
  no_date: (v: { value: string }) => `holds ${v.value} in a format for dates, and that is no date.`,
  never_calculated: () =>
    'holds a formula that was never calculated. Open the file in a spreadsheet and save it again.',
};

type Flaws = typeof FLAWS;

/** `text` is in English. `code` and `values` say the same, for a caller that words it itself. */
export type Flaw = { [C in keyof Flaws]: { code: C; values: Parameters<Flaws[C]>[0]; text: string } }[keyof Flaws];

export function flaw<C extends keyof Flaws>(code: C, ...[values]: Parameters<Flaws[C]>): Flaw {
  return { code, values, text: (FLAWS[code] as (values: unknown) => string)(values) } as Flaw;
}

export class FlawedFile extends Error {
  constructor(
    readonly said: Flaw,
    options?: ErrorOptions,
  ) {
    super(said.text, options);
  }
}
