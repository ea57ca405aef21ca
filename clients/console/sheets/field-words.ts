import { importTexts } from '../import/texts.js';
import { commonTexts } from '../language/common.js';
import type { Language } from '../language/translated.js';
import { reviewedText } from '../state/reviewed.js';

/** Users' own text is in quotes. */
const QUOTED_OR_NAME = /「[^」]*」|"[^"]*"|\b(?:caps\.\w+|[a-z]+[A-Z]\w*)|\b\d{4}-\d\d-\d\dT[\d:.]+Z/g;
const TIME = /^(.{10})T(\d\d:\d\d)(?::00(?:\.0+)?|(:[\d.]+))?(?:Z|([+-].+))$/;

/** On the clocks that it was written for, which in a sheet are its campaign's. */
const timeInWords = (iso: string): string => iso.replace(TIME, '$1 $2$3 (GMT$4)');

const lookUp = (words: Record<string, string>, key: string): string =>
  Object.hasOwn(words, key) ? (words[key] as string) : key;

/** A field, as the choices beside each column name it. */
export function fieldInWords(name: string, language: Language): string {
  const { columnFields, ids, campaign } = importTexts[language];
  const { fields, channel } = commonTexts[language];
  const labels = { ...fields, ...columnFields, id: ids.quotas, campaignId: campaign, channelId: channel };
  return lookUp(
    labels,
    name.replace(/^caps\.(.)/, (_, first: string) => `cap${first.toUpperCase()}`),
  );
}

/** The API's sentences give fields and times as a program sends them. */
export const withFieldsInWords = (sentence: string, language: Language): string =>
  sentence.replace(QUOTED_OR_NAME, (found) => {
    const label = fieldInWords(found, language);
    return label === found ? timeInWords(found) : language === 'zh' ? `「${label}」` : `“${label}”`;
  });

/** A cell of a sheet, as the rest of the console shows that field. */
export function valueInWords(field: string, value: string, language: Language): string {
  const t = commonTexts[language];
  if (field === 'status') return lookUp(t.statuses, value);
  if (field === 'state') return lookUp(t.batchState, value);
  if (field === 'reviewedFields') return reviewedText(value.split(','), t);
  return ['startsAt', 'endsAt', 'closesAt', 'decidedAt'].includes(field) ? timeInWords(value) : value;
}
