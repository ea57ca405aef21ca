import { mkdir, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { findPrograms, runProgram } from './program.js';

const PACKAGE = 'apache-solr=10';

/** Shared by every clone and data folder, since Solr and its Java take about a gigabyte. */
function installFolder(): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'checklock', 'solr');
}

/** The folder of the `solr` program: the first on PATH, or else the one that `installSolr` made. */
export function findSolr(): string | undefined {
  return findPrograms(['solr'], [join(installFolder(), 'bin')]);
}

/** Installs Solr and its Java from conda-forge, or fails saying what to install. */
export async function installSolr(onNotice: (message: string) => void, signal?: AbortSignal): Promise<void> {
  const bin = findPrograms(['micromamba']);
  if (!bin) {
    throw new Error(
      '--solr needs Apache Solr 10 (solr) and Java 21 or later on PATH. Install them, or install micromamba, ' +
        "with which --solr fetches conda-forge's apache-solr by itself, or set SOLR_URL to a core that is running.",
    );
  }
  const prefix = installFolder();
  onNotice(`Installing Solr and Java from conda-forge into ${prefix}. This is done once, and takes about 1 GB.`);
  await mkdir(dirname(prefix), { recursive: true });
  const args = ['create', '--yes', '--quiet', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge'];
  try {
    await runProgram(join(bin, 'micromamba'), [...args, PACKAGE], { signal });
  } catch (error) {
    // Half an installation would be found next time, and would not start.
    await rm(prefix, { recursive: true, force: true, maxRetries: 5 });
    throw error;
  }
}
