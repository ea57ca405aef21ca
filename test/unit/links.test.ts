import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const docs = readdirSync('docs').filter((name) => name.endsWith('.md'));
const PAGES = ['README.md', 'CHANGELOG.md', 'shared/lock/README.md', ...docs.map((name) => `docs/${name}`)];

const prose = (page) => readFileSync(page, 'utf8').replace(/```.*?```/gs, '');

/** The anchors that GitHub gives a page's headings, apart from the numbered ones of a repeated heading. */
const anchors = (page) =>
  [...prose(page).matchAll(/^#+ (.+)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

function resolves(page, link) {
  const [path, anchor] = link.split('#');
  const target = path ? join(dirname(page), path) : page;
  return existsSync(target) && (anchor === undefined || anchors(target).includes(anchor));
}

test.each(PAGES)('every relative link in %s leads somewhere', (page) => {
  const links = [...prose(page).matchAll(/\]\((?![a-z]+:)([^)\s]+)/g)].map(([, link]) => link);

  expect(links.filter((link) => !resolves(page, link))).toEqual([]);
});

test('a missing page or heading is noticed', () => {
  const links = ['rules.md#caps', '#limits', 'rules.md#limits', 'none.md'];

  expect(links.map((link) => resolves('docs/api.md', link))).toEqual([true, true, false, false]);
});
