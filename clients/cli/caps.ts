import type { BatchRecord } from '../api/index.js';

export type Caps = Partial<BatchRecord['caps']>;

const WORDS = { total: 'in all', perSeller: 'per seller', perProduct: 'per product' };

export function capsInWords(caps: Caps): string {
  return Object.entries(WORDS)
    .flatMap(([name, words]) =>
      typeof caps[name as keyof Caps] === 'number' ? `${caps[name as keyof Caps]} ${words}` : [],
    )
    .join(', ');
}

/** One line, or none if there are no caps. */
export const describeCaps = (caps: Caps, label = 'Caps'): string[] =>
  capsInWords(caps) ? [`${label}: ${capsInWords(caps)}.`] : [];
