import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { type ApiOptions, connect } from './api.js';
import { apiCommand } from './command.js';
import { bar, EXIT, note, print, table } from './output.js';

const POLL_MS = 2_000;
const MAX_WAIT_MINUTES = 30;

type BatchOptions = ApiOptions & { batch: string };

function reportCommand(name: string, description: string): Command {
  return apiCommand(name, description, [`${name} --batch double-twelve`]).requiredOption('--batch <id>', 'the batch');
}

export function statusCommand(): Command {
  return reportCommand('status', "draw each group's use of its quota").action(async (options: BatchOptions) => {
    const batch = await (await connect(options)).call('getBatch', { id: options.batch });
    const counts = Object.entries(batch.counts).map(([status, count]) => `${count} ${status}`);
    const rows = batch.groups.map(({ groupId, name, used, limit, enforced }) => {
      return [groupId, bar(used, limit), `${used}/${limit}`, enforced ? name : `${name} (exempt)`];
    });
    print(options, batch, () => [
      `${batch.name} (${batch.id}), ${batch.state}`,
      counts.join(', ') + (batch.uncharged > 0 ? `; ${batch.uncharged} approved outside any quota` : ''),
      '',
      ...(rows.length > 0 ? table(rows) : ['No group has a quota in this batch.']),
    ]);
  });
}

export function auditCommand(): Command {
  return reportCommand('audit', "check each group's counter against its approved rows").action(
    async (options: BatchOptions) => {
      const audit = await (await connect(options)).call('auditBatch', { id: options.batch });
      const rows = audit.groups.map(({ groupId, limit, used, rows, solr }) => {
        const remark =
          used !== rows
            ? '✗ the counter differs'
            : solr !== null && solr !== rows
              ? 'Solr differs; it may be behind'
              : '';
        return [groupId, limit, used, rows, solr ?? '-', remark];
      });
      const verdict = audit.consistent ? 'Every counter equals its rows.' : 'A counter differs from its rows.';
      print(options, audit, () => [...table([['group', 'limit', 'counter', 'rows', 'solr'], ...rows]), verdict]);
      if (!audit.consistent) process.exitCode = EXIT.refused;
    },
  );
}

export function reindexCommand(): Command {
  return apiCommand('reindex', "rebuild Solr's index, while the sale runs", ['reindex']).action(
    async (options: ApiOptions) => {
      const api = await connect(options);
      let index = await api.call('reindex');
      if (index.rebuilding) note('Rebuilding. The sweep function goes on with it, also if you stop this.');
      for (
        const until = performance.now() + MAX_WAIT_MINUTES * 60_000;
        index.rebuilding;
        index = await api.call('getIndex')
      ) {
        if ((await api.call('getHealth')).solr === 'down')
          throw new Error('Solr is away. The rebuild goes on once it is back.');
        if (performance.now() > until)
          throw new Error(`The rebuild is still under way after ${MAX_WAIT_MINUTES} minutes.`);
        await sleep(POLL_MS);
      }
      print(options, index, () => ['The index is rebuilt.']);
    },
  );
}
