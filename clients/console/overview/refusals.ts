import { ApiError } from '../../api/index.js';
import type { commonTexts } from '../language/common.js';
import type { overviewTexts } from './texts.js';

/** Rewords a refusal that speaks of the API's fields and ids, in the words of the form. */
export function inFormWords(error: Error, t: typeof overviewTexts.en & typeof commonTexts.en): Error {
  const problem = error instanceof ApiError ? error.problem : undefined;
  if (!problem) return error;
  const { code, detail, field, cap, seller } = problem;
  const labels: Record<string, string> = {
    name: t.name,
    startsAt: t.startsAt,
    endsAt: t.endsAt,
    closesAt: t.closesAt,
    timeZone: t.timeZone,
    reviewedFields: t.reviewedFields,
    'caps.total': t.caps.total,
    'caps.perSeller': t.caps.perSeller,
    'caps.perProduct': t.caps.perProduct,
  };
  const label = field && labels[field];
  const rest = field && detail.startsWith(field) ? detail.slice(field.length) : undefined;
  let words = detail;
  if (code === 'cap_exceeded' && cap) words = t.capBelowUse(cap, seller);
  else if (code === 'batch_closed' && field === 'state') words = t.closedByTheClock;
  else if (rest) words = label ? label + rest : rest.replace(/^[:：] ?(.)/, (_, first: string) => first.toUpperCase());
  error.message = error.message.replace(detail, () => words);
  return error;
}
