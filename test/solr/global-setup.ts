import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startSolr } from '../../tools/local/solr.js';
import { findSolr } from '../../tools/local/solr-install.js';

/** One Solr for the files that need not stop it. */
export default async function setup(project) {
  if (!findSolr()) {
    throw new Error(
      'These tests need Solr. Put solr on PATH, or run `npm start -- --solr` once, which installs it with micromamba.',
    );
  }
  const dataDir = await mkdtemp(join(tmpdir(), 'checklock-solr-'));
  const solr = await startSolr({ dataDir });
  project.provide('solrUrl', solr.url);

  return async () => {
    await solr.stop();
    await rm(dataDir, { recursive: true, force: true });
  };
}
