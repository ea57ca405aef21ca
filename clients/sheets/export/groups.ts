import type { GroupRecord } from '../../api/index.js';
import type { ExportRow, ExportTable } from '../formats/cell.js';
import { FileError } from '../table/faults.js';
import { say } from '../table/messages.js';
import { columnsOf } from './columns.js';

export function groups(records: AsyncIterable<GroupRecord>): ExportTable {
  async function* rows(): AsyncGenerator<ExportRow> {
    for await (const { id, name, parentId, members, channelId, etag, truncated } of records) {
      // Imported again, a group without its members would lose them.
      if (truncated) throw new FileError(say('group_too_large', { groupId: id }));
      for (const userId of members.length > 0 ? members : [null]) yield [id, name, parentId, userId, channelId, etag];
    }
  }
  return { columns: columnsOf('text', ['id', 'name', 'parentId', 'userId', 'channelId', 'etag']), rows: rows() };
}
