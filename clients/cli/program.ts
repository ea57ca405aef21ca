import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { ACTIONS, CORRECTIONS } from '../../shared/contract/command.js';
import { PACKAGE_ROOT } from '../../tools/build/package-root.js';
import { decideCommand } from './decide.js';
import { doctorCommand } from './doctor/command.js';
import { eraseCommand } from './erase.js';
import { eventsCommand } from './events.js';
import { exportCommand } from './export.js';
import { importCommand } from './import.js';
import { demoCommand, devCommand, tokenCommand } from './local-commands.js';
import { migrateCommand } from './migrate.js';
import { progressCommand } from './progress.js';
import { quotaCommand } from './quota.js';
import { auditCommand, reindexCommand } from './reports.js';
import { batchCommand, campaignCommand, channelCommand, groupCommand } from './set-up.js';
import { shiftCommand } from './shift.js';
import { statusCommand } from './status.js';

const sections = (): Record<string, Command[]> => ({
  'Try it:': [demoCommand(), devCommand(), tokenCommand()],
  'Set up a sale:': [
    channelCommand(),
    groupCommand(),
    campaignCommand(),
    batchCommand(),
    shiftCommand(),
    quotaCommand(),
    importCommand(),
  ],
  'Run it:': [
    ...ACTIONS.map(decideCommand),
    statusCommand(),
    progressCommand(),
    eventsCommand(),
    exportCommand(),
    auditCommand(),
  ],
  'Put things right:': [...CORRECTIONS.map(decideCommand), eraseCommand()],
  'Operate:': [migrateCommand(), doctorCommand(), reindexCommand()],
});

const AFTERWORD = `
Commands call the API at CHECKLOCK_URL with CHECKLOCK_TOKEN, or else the local
stack that \`checklock dev\` started in this folder (or in CHECKLOCK_DATA_DIR).

Exit codes: 0 done; 2 some or all were refused, or the audit found a difference;
1 failed. \`checklock COMMAND --help\` has examples.`;

export function createProgram(): Command {
  const program = new Command('checklock')
    .description('Flash-sale approvals that never pass their quota')
    .version(JSON.parse(readFileSync(join(PACKAGE_ROOT, 'package.json'), 'utf8')).version)
    .addHelpText('after', AFTERWORD);
  for (const [heading, commands] of Object.entries(sections())) {
    for (const command of commands) program.addCommand(command.helpGroup(heading));
  }
  return program;
}
