import { Command } from 'commander';

export function withExamples(plain: Command, examples: string[]): Command {
  return plain
    .addHelpText('after', `\nExamples:\n${examples.map((example) => `  checklock ${example}`).join('\n')}`)
    .showHelpAfterError('Add --help for the options and examples.');
}

/** In `--reason $EMPTY --dry-run`, commander takes the flag for the reason, and the command would act for real. */
function refuseFlagsAsValues(called: Command): void {
  for (const option of called.options) {
    const value: unknown = called.getOptionValue(option.attributeName());
    const isFlag = typeof value === 'string' && called.options.some(({ long }) => long === value.split('=')[0]);
    if (isFlag) called.error(`error: option '${option.flags}' argument missing before ${value}`);
  }
}

/** A command that prints a result. */
export function command(name: string, description: string, examples: string[]): Command {
  return withExamples(new Command(name), examples)
    .description(description)
    .option('--json', 'print the result as JSON')
    .hook('preAction', refuseFlagsAsValues);
}

/** A command that calls the HTTP API. Its options are `ApiOptions`. */
export function apiCommand(name: string, description: string, examples: string[]): Command {
  return command(name, description, examples).option(
    '--as <user>',
    'on a local stack, act as this reviewer and not as an operator',
  );
}
