import { Zip, ZipDeflate } from 'fflate';

/** A zip of texts, each whole or in pieces. */
export async function* zipPieces(texts: Record<string, string | AsyncIterable<string>>): AsyncGenerator<Uint8Array> {
  const encoder = new TextEncoder();
  const packed: Uint8Array[] = [];
  const zip = new Zip((error, piece) => {
    if (error) throw error;
    packed.push(piece);
  });
  for (const [name, text] of Object.entries(texts)) {
    // A sheet's XML is so repetitive that higher levels cost time and save little.
    const entry = new ZipDeflate(name, { level: 1 });
    zip.add(entry);
    for await (const piece of typeof text === 'string' ? [text] : text) {
      entry.push(encoder.encode(piece));
      yield* packed.splice(0);
    }
    entry.push(new Uint8Array(), true);
  }
  zip.end();
  yield* packed;
}
