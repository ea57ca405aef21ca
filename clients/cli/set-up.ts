import { type Command, Option } from 'commander';
import { type BatchRecord, BatchState, ChannelKind, type ChannelRecord } from '../../shared/contract/records.js';
import { unlessNotFound } from '../api/index.js';
import { type ApiOptions, connect } from './api.js';
import { apiCommand } from './command.js';
import { print } from './output.js';

type ChannelOptions = ApiOptions & Partial<Pick<ChannelRecord, 'name' | 'kind'>>;
type BatchOptions = ApiOptions & Partial<Pick<BatchRecord, 'name' | 'state' | 'reviewedFields'>> & { channel?: string };

export function channelCommand(): Command {
  return apiCommand('channel', 'create or change a sales channel', ['channel weekend-deals --name "Weekend deals"'])
    .argument('<id>', "the channel's id")
    .option('--name <name>', 'a new channel is named after its id without this')
    .addOption(
      new Option('--kind <kind>', 'quotas apply only in a flash sale, the default').choices(ChannelKind.options),
    )
    .action(async (id: string, options: ChannelOptions) => {
      const api = await connect(options);
      // A PUT needs the required fields again, also to change another one.
      const before = await api.call('getChannel', { id }).catch(unlessNotFound);
      const { name = before?.name ?? id, kind = before?.kind ?? 'flash_sale' } = options;
      const channel = await api.call('putChannel', { id, body: { name, kind } });
      print(options, channel, () => [`${before ? 'Saved' : 'Created'} channel ${id}: ${name}, ${kind}.`]);
    });
}

export function batchCommand(): Command {
  return apiCommand('batch', 'create, rename, close or reopen a sale batch', [
    'batch new-year --channel midnight-deals --name "New Year"',
    'batch new-year --reviewed-fields title,sku,attributes.price',
    'batch new-year --state closed',
  ])
    .argument('<id>', "the batch's id")
    .option('--channel <id>', 'the channel of a new batch')
    .option('--name <name>', 'a new batch is named after its id without this')
    .addOption(new Option('--state <state>', 'a new batch is open without this').choices(BatchState.options))
    .option(
      '--reviewed-fields <fields>',
      'a change to these sends a decided application back to pending: title, sku, seller, url or attributes.NAME, with commas; "" for none',
      (list) => list.split(',').flatMap((name) => name.trim() || []),
    )
    .action(async (id: string, options: BatchOptions) => {
      const api = await connect(options);
      const before = await api.call('getBatch', { id }).catch(unlessNotFound);
      const { channel: channelId = before?.channelId, name = before?.name ?? id, state, reviewedFields } = options;
      if (!channelId) throw new Error(`There is no batch "${id}". To create it, add --channel.`);
      const batch = await api.call('putBatch', { id, body: { channelId, name, state, reviewedFields } });
      print(options, batch, () => [
        `${before ? 'Saved' : 'Created'} batch ${id}: ${name}, ${batch.state}.`,
        ...(reviewedFields ? [`Reviewed fields: ${batch.reviewedFields.join(', ') || 'none'}.`] : []),
      ]);
    });
}
