import type { Socket } from 'node:net';

const PROTOCOL_MAJOR_VERSION = 3;
const CANCEL_REQUEST = 80_877_102;
const [QUERY, SYNC, FLUSH, TERMINATE] = Buffer.from('QSHX');

export interface WireRequest {
  bytes: Buffer;
  /** False after a Flush, when the client has more to say about the same statement. */
  complete: boolean;
}

/** Cuts what a PostgreSQL client sends into runs of messages, each ending where the client expects an answer. */
export async function* readRequests(socket: Socket): AsyncGenerator<WireRequest> {
  let run: Buffer[] = [];
  for await (const message of readMessages(socket)) {
    const type = message[0];
    if (type === TERMINATE) return;
    if (isOpening(message) && message.readUInt16BE(4) !== PROTOCOL_MAJOR_VERSION) {
      if (message.readUInt32BE(4) === CANCEL_REQUEST) return;
      socket.write('N'); // Declines encryption; the client goes on without it.
      continue;
    }
    run.push(message);
    if (isOpening(message) || type === QUERY || type === SYNC || type === FLUSH) {
      yield { bytes: Buffer.concat(run), complete: type !== FLUSH };
      run = [];
    }
  }
}

async function* readMessages(socket: Socket): AsyncGenerator<Buffer> {
  let unread = Buffer.alloc(0);
  for await (const chunk of socket) {
    unread = Buffer.concat([unread, chunk]);
    while (unread.length >= 5) {
      const size = isOpening(unread) ? unread.readUInt32BE(0) : 1 + unread.readUInt32BE(1);
      if (size < 5) throw new Error('This is not the PostgreSQL protocol.');
      if (unread.length < size) break;
      yield unread.subarray(0, size);
      unread = unread.subarray(size);
    }
  }
}

/** The messages that open a connection have no type byte: they start with their length, whose first byte is 0. */
function isOpening(message: Buffer): boolean {
  return message[0] === 0;
}
