import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { unzipSync } from 'fflate';
import { afterAll, beforeAll } from 'vitest';
import { buildService, SERVERLESS_BIN } from '../../tools/build/service.js';
import { freePort, LOOPBACK } from '../../tools/local/loopback.js';
import { LOCAL_AWS } from '../../tools/local/queue.js';
import { run } from '../local/servers.js';

/** What `serverless package --stage prod` makes, with these lines in .env.prod. */
export function usePackaged(settings = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'checklock-package-'));
  const read = (file) => readFileSync(join(folder, '.serverless', file));
  const templateText = () => read('cloudformation-template-update-stack.json').toString();
  const resources = () => JSON.parse(templateText()).Resources;

  beforeAll(async () => {
    await buildService(folder);
    const lines = Object.entries(settings).map(([name, value]) => `${name}=${value}\n`);
    writeFileSync(join(folder, '.env.prod'), lines.join(''));
    // A call to AWS would go to a closed port on this machine.
    const env = { ...LOCAL_AWS, AWS_ENDPOINT_URL: `http://${LOOPBACK}:${await freePort()}`, HOME: folder };
    await run(process.execPath, [SERVERLESS_BIN, 'package', '--stage', 'prod'], { cwd: folder, env });
  });
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  const allOfType = (type) => Object.values(resources()).filter(({ Type }) => Type === type);
  const lambda = (name) =>
    allOfType('AWS::Lambda::Function').find(({ Properties }) => Properties.FunctionName === `checklock-prod-${name}`);
  const files = (name) => unzipSync(read(`${name}.zip`));
  return {
    read,
    templateText,
    resources,
    lambda,
    files,
    propertiesOf: (type) => allOfType(type).map(({ Properties }) => Properties),
    statements: (name) =>
      resources()[lambda(name).Properties.Role['Fn::GetAtt'][0]].Properties.Policies[0].PolicyDocument.Statement,
    /** Unpacks a function's zip where no node_modules can be found, and returns the file that its handler names. */
    unpack(name) {
      const root = join(folder, 'unpacked', name);
      for (const [file, bytes] of Object.entries(files(name))) {
        mkdirSync(dirname(join(root, file)), { recursive: true });
        writeFileSync(join(root, file), bytes);
      }
      return join(root, lambda(name).Properties.Handler.replace(/\.handler$/, '.mjs'));
    },
  };
}
