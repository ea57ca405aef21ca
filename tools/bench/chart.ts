import { describe, MAIN, type Row } from './crowd.js';
import { rounded } from './figures.js';

const [LABELS, COLUMN, BAR, LINE, HEADING] = [150, 310, 13, 18, 30];

/** Approvals a second as bars on one scale: a block for each crowd, and a column for each commit delay. */
export function drawChart(all: Row[]): string {
  const rows = all.filter(({ contender }) => MAIN.includes(contender));
  const scale = (COLUMN - 50) / Math.max(...rows.map(({ perSecond }) => perSecond));
  const delays = [...new Set(rows.map(({ commitDelayMs }) => commitDelayMs))];
  const shapes = ['<text x="12" y="22" font-size="14" font-weight="700">Approvals a second</text>'];
  let y = 0;
  for (const [column, delay] of delays.entries()) {
    const x = LABELS + column * COLUMN;
    y = LINE;
    for (const [index, row] of rows.filter(({ commitDelayMs }) => commitDelayMs === delay).entries()) {
      const { contender, perSecond } = row;
      if (index % MAIN.length === 0) {
        y += HEADING;
        shapes.push(`<text x="${x}" y="${y}" font-weight="700">${describe(row)}</text>`);
      }
      y += LINE;
      const length = Math.max(1, Math.round(perSecond * scale));
      const fill = contender === 'checklock' ? '#0b6bcb' : contender.startsWith('postgres') ? '#5d6b7a' : '#b4bec9';
      if (column === 0) shapes.push(`<text x="${x - 8}" y="${y}" text-anchor="end">${contender}</text>`);
      shapes.push(
        `<rect x="${x}" y="${y - BAR + 2}" width="${length}" height="${BAR}" rx="2" fill="${fill}"/>`,
        `<text x="${x + length + 6}" y="${y}">${rounded(perSecond)}</text>`,
      );
    }
  }
  const width = LABELS + delays.length * COLUMN + 20;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${y + LINE}" font-family="sans-serif" font-size="12" fill="#1c2530">`,
    '<title>Approvals a second, by contender, number of callers and commit delay</title>',
    '<rect width="100%" height="100%" fill="#fff"/>',
    ...shapes,
    '</svg>\n',
  ].join('\n');
}
