/** Not every code: AMD 5600, PHP 8 and TOP 10 are no money. A sign such as ₱ needs no entry here. */
const CODES =
  'AUD BRL CAD CHF CNY CZK DKK EUR GBP HKD IDR INR JPY KRW MXN MYR NOK NZD PLN SEK SGD THB TWD USD VND'.split(' ');
const WORDS = { 元: 'TWD CNY HKD SGD JPY', 円: 'JPY', 원: 'KRW', NT: 'TWD', NTD: 'TWD', RMB: 'CNY' };
const SIGN = /^[A-Z]{0,3}\p{Sc}$|^\$[A-Z]{2}$/u;

let byUnit: Map<string, string[]> | undefined;

function listUnits(): Map<string, string[]> {
  const units = new Map(Object.entries(WORDS).map(([word, codes]) => [word, codes.split(' ')]));
  for (const currency of CODES) {
    for (const currencyDisplay of ['code', 'symbol', 'narrowSymbol'] as const) {
      const parts = new Intl.NumberFormat('en', { style: 'currency', currency, currencyDisplay }).formatToParts(1);
      const unit = parts.find(({ type }) => type === 'currency')?.value ?? currency;
      units.set(unit, [...(units.get(unit) ?? []), currency]);
    }
  }
  return units.set('US$', ['USD']).set('S$', ['SGD']);
}

/** What a unit may stand for, if it is money or percent: `$` is any dollar, and `NT$` only one. */
export function meaningsOf(unit: string): string[] | undefined {
  if (unit === '%') return [unit];
  byUnit ??= listUnits();
  return byUnit.get(unit.replace(/\.$/, '')) ?? (SIGN.test(unit) ? [unit] : undefined);
}

/** The currency that a number format shows, as in `[$€-407]0.00` or `"NT$"#,##0`. */
export function currencyIn(pattern: string): string | undefined {
  const shown = pattern.replace(/\[\$([^\]-]*).*?]|\[.*?]|[_*].|["\\]/g, '$1');
  return shown.match(/[\p{L}\p{Sc}]+/gu)?.find(meaningsOf);
}
