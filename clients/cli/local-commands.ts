import { once } from 'node:events';
import { Command, Option } from 'commander';
import { interruption } from '../../tools/local/interruption.js';
import { ROLE_NAMES, type Role } from '../../tools/local/issuer.js';
import { issueToken } from '../../tools/local/token.js';
import { command, withExamples } from './command.js';
import { EXIT, note, type OutputOptions, print } from './output.js';

// The stack is imported on use, since loading it would slow every other command.

const SERVERS = "use this machine's PostgreSQL and Redis, and not the embedded ones";

export function devCommand(): Command {
  return withExamples(new Command('dev'), ['dev', 'dev --servers --solr'])
    .description('run the whole stack on 127.0.0.1, with an example sale')
    .option('--servers', SERVERS)
    .option('--solr', 'start Solr too')
    .option('--adopt', 'take the database at DATABASE_URL and the core at SOLR_URL as local: no deployment uses them')
    .action(async (flags: { servers?: boolean; solr?: boolean; adopt?: boolean }) => {
      const signal = interruption();
      const interrupted = once(signal, 'abort');
      const [{ startStack }, { welcome }] = await Promise.all([
        import('../../tools/local/stack.js'),
        import('../../tools/local/welcome.js'),
      ]);
      const options = { ...flags, env: process.env, signal, onWarning: note };
      const stack = await startStack(options);
      const token = process.env.npm_lifecycle_event === 'start' ? 'npm run -s token --' : 'npx checklock token';
      console.log(
        `${welcome(stack, options)}\n\n\`${token} USER [--operator]\` prints a token for anyone. Ctrl-C stops the stack.`,
      );

      const ended = await Promise.race([interrupted, stack.broken]);
      await stack.stop();
      // Ctrl-C reaches the stack's programs too, and one may end before our own signal is handled.
      if (!signal.aborted) throw new Error(`${ended} ended, so the stack has stopped. See ${stack.folder.log}.`);
    });
}

export function demoCommand(): Command {
  return withExamples(new Command('demo'), ['demo'])
    .description('race ten approvals for the last place, on a scratch stack')
    .option('--servers', SERVERS)
    .action(async ({ servers }: { servers?: boolean }) => {
      const signal = interruption();
      const { runDemo } = await import('../../tools/local/demo.js');
      if (!(await runDemo({ env: process.env, servers, print: console.log, signal }))) process.exitCode = EXIT.failed;
    });
}

export function tokenCommand(): Command {
  return command('token', 'print a token for the local stack', [
    'token alice',
    'token olivia --operator',
    'token storefront --role reader',
  ])
    .argument('<user>')
    .option('--operator', 'with the operator role')
    .addOption(new Option('--role <roles...>', 'with these roles').choices(Object.keys(ROLE_NAMES)))
    .action(async (userId: string, options: OutputOptions & { operator?: boolean; role?: Role[] }) => {
      const token = await issueToken(userId, { env: process.env, operator: options.operator, roles: options.role });
      print(options, { token }, () => [token]);
    });
}
