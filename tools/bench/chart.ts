import type { Row } from './crowd.js';
import { rounded } from './figures.js';

const [WIDTH, LABELS, BAR, LINE, HEADING] = [720, 170, 13, 18, 32];

/** Approvals a second as bars, grouped by the size of the crowd, on one scale. */
export function drawChart(rows: Row[]): string {
  const scale = (WIDTH - LABELS - 60) / Math.max(...rows.map(({ perSecond }) => perSecond));
  const shapes: string[] = [];
  let y = 0;
  for (const [index, { contender, callers, perSecond }] of rows.entries()) {
    if (callers !== rows[index - 1]?.callers) {
      y += HEADING;
      shapes.push(`<text x="12" y="${y}" font-weight="700">Approvals a second, ${callers} calling</text>`);
    }
    y += LINE;
    const length = Math.max(1, Math.round(perSecond * scale));
    const fill = contender === 'checklock' ? '#0b6bcb' : contender.startsWith('postgres') ? '#5d6b7a' : '#b4bec9';
    shapes.push(
      `<text x="${LABELS - 8}" y="${y}" text-anchor="end">${contender}</text>`,
      `<rect x="${LABELS}" y="${y - BAR + 2}" width="${length}" height="${BAR}" rx="2" fill="${fill}"/>`,
      `<text x="${LABELS + length + 6}" y="${y}">${rounded(perSecond)}</text>`,
    );
  }
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${y + LINE}" font-family="sans-serif" font-size="12" fill="#1c2530">`,
    '<title>Approvals a second, by contender and number of callers</title>',
    '<rect width="100%" height="100%" fill="#fff"/>',
    ...shapes,
    '</svg>\n',
  ].join('\n');
}
