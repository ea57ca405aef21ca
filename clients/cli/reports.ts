import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { type ApiOptions, connect } from './api.js';
import { describeCaps } from './caps.js';
import { apiCommand } from './command.js';
import { EXIT, note, print, table } from './output.js';

const POLL_MS = 2_000;
const MAX_WAIT_MINUTES = 30;

type BatchOptions = ApiOptions & { batch: string };

export function auditCommand(): Command {
  return apiCommand('audit', "check each quota's and cap's counter against its approved rows", [
    'audit --batch double-twelve',
  ])
    .requiredOption('--batch <id>', 'the batch')
    .action(async (options: BatchOptions) => {
      const api = await connect(options);
      const audit = await api.call('auditBatch', { id: options.batch });
      const { caps, campaignId } = await api.call('getBatch', { id: options.batch });
      const campaign = campaignId ? await api.call('getCampaign', { id: campaignId }) : undefined;
      const capLines = [
        ...describeCaps(caps),
        ...describeCaps(campaign?.caps ?? {}, `Caps of campaign ${campaignId}`),
        ...audit.caps.map(
          ({ scope, id, per, key, used, rows, limit }) =>
            (used === rows
              ? `! the ${per} cap of ${scope} ${id} is ${limit}, and has ${used} approvals from before it bound them`
              : `✗ the ${per} cap of ${scope} ${id} counts ${used}, but has ${rows} rows`) + (key && `: ${key}`),
        ),
      ];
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
      print(options, audit, () => [
        ...table([['group', 'limit', 'counter', 'rows', 'solr'], ...rows]),
        ...capLines,
        verdict,
      ]);
      if (!audit.consistent) process.exitCode = EXIT.refused;
    });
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
