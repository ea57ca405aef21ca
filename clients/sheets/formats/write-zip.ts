// The platform's gzip is faster than fflate's own deflate and needs less memory. Between its header and its trailer
// is what a zip stores, and the trailer has the checksum and the size.
import { Zip, type ZipInputFile } from 'fflate';

const DEFLATED = 8;
const HEADER_BYTES = 10;
const TRAILER_BYTES = 8;

type Text = string | AsyncIterable<string>;

async function* gzipPieces(text: Text): AsyncGenerator<Uint8Array> {
  const { readable, writable } = new CompressionStream('gzip');
  const [reader, writer, encoder] = [readable.getReader(), writable.getWriter(), new TextEncoder()];
  async function feed(): Promise<void> {
    try {
      // Node's `ready` lets thousands of pieces queue up, so each write is awaited.
      for await (const piece of typeof text === 'string' ? [text] : text) await writer.write(encoder.encode(piece));
    } finally {
      await writer.close();
    }
  }
  const fed = feed();
  // Its failure is thrown below, in its turn.
  fed.catch(() => {});
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
    await fed;
  } finally {
    await reader.cancel();
  }
}

/** A zip of texts, each whole or in pieces. */
export async function* zipPieces(texts: Record<string, Text>): AsyncGenerator<Uint8Array> {
  const packed: Uint8Array[] = [];
  const zip = new Zip((error, piece) => {
    if (error) throw error;
    packed.push(piece);
  });
  for (const [filename, text] of Object.entries(texts)) {
    const entry: ZipInputFile = { filename, compression: DEFLATED, size: 0, crc: 0 };
    zip.add(entry);
    let held = new Uint8Array();
    let start = HEADER_BYTES;
    for await (const piece of gzipPieces(text)) {
      const joined = new Uint8Array(held.length + piece.length);
      joined.set(held);
      joined.set(piece, held.length);
      held = joined;
      if (held.length <= start + TRAILER_BYTES) continue;
      entry.ondata?.(null, held.subarray(start, -TRAILER_BYTES), false);
      [held, start] = [held.slice(-TRAILER_BYTES), 0];
      yield* packed.splice(0);
    }
    const trailer = new DataView(held.buffer);
    [entry.crc, entry.size] = [trailer.getUint32(0, true), trailer.getUint32(4, true)];
    entry.ondata?.(null, new Uint8Array(), true);
  }
  zip.end();
  yield* packed;
}
