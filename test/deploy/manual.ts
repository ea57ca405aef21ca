import { readFileSync } from 'node:fs';

/** The text of a page's fenced blocks in one language. */
export const blocksOf = (page, language) =>
  [...readFileSync(page, 'utf8').matchAll(/^ *```(\w*)\n(.*?)^ *```/gms)]
    .filter(([, given]) => given === language)
    .map(([, , text]) => text);
