import { type Command, Option } from 'commander';
import { command } from '../command.js';
import { EXIT, type OutputOptions, print, table } from '../output.js';
import type { Finding } from './check.js';

interface DoctorOptions extends OutputOptions {
  stage?: string;
  deployed?: boolean;
  wait: string;
}

export function doctorCommand(): Command {
  return command('doctor', 'try the services, a stage before deploying, or a live deployment', [
    'doctor',
    'doctor --stage prod',
    'doctor --deployed',
  ])
    .addOption(new Option('--stage <name>', 'check what deploying this stage needs').conflicts('deployed'))
    .option('--deployed', 'run a race, a job and an event at CHECKLOCK_URL, in a channel of its own')
    .option('--wait <seconds>', 'with --deployed, how long the job and the event may take', '30')
    .action(async (options: DoctorOptions) => {
      const checks = await examine(options);
      const rows = checks.flatMap(({ name, ok, found, mend }) => [
        [ok ? '✓' : '✗', name, found],
        ...(mend ? [['', '', mend]] : []),
      ]);
      print(options, { ok: checks.every(({ ok }) => ok), checks }, () => table(rows));
      if (checks.some(({ ok }) => !ok)) process.exitCode = EXIT.failed;
    });
}

async function examine({ stage, deployed, wait }: DoctorOptions): Promise<Finding[]> {
  if (!/^[1-9]\d{0,2}$/.test(wait)) throw new Error('--wait must be from 1 to 999 seconds.');
  if (deployed) return (await import('./deployment.js')).examineDeployment(Number(wait) * 1_000);
  if (stage) return (await import('./stage.js')).examineStage(stage);
  return (await import('./services.js')).examineServices();
}
