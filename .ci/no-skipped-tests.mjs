// Fails unless vitest's JSON reports show that every test ran: with every server present, none has a reason not to.
import { globSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';

const files = process.argv.slice(2).flatMap((report) => JSON.parse(readFileSync(report, 'utf8')).testResults);
const missing = globSync('test/**/*.test.ts').filter((path) => !files.some(({ name }) => name === resolve(path)));
const skipped = files.flatMap((file) => file.assertionResults).filter((test) => test.status !== 'passed');
for (const name of [...missing, ...skipped.map((test) => test.fullName)]) console.error(`Not run: ${name}`);
process.exitCode = missing.length + skipped.length > 0 ? 1 : 0;
