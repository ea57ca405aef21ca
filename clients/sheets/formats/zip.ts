// This entry of zip.js packs and unpacks with the platform's own streams, and has neither workers nor WebAssembly.
import { configure, Uint8ArrayReader, ZipReader, ZipWriter } from '@zip.js/zip.js/lib/zip-core-custom.js';

// Pieces are small, since one can unpack to a thousand times its size.
configure({ useWebWorkers: false, chunkSize: 16_384 });

export interface ZipEntry {
  name: string;
  /** Unpacked. An entry that turns out larger fails. */
  size: number;
  pieces(): AsyncGenerator<Uint8Array>;
}

/** What `write` writes, no faster than it is read. */
async function* piecesOf(write: (to: WritableStream<Uint8Array>) => Promise<unknown>): AsyncGenerator<Uint8Array> {
  let control!: TransformStreamDefaultController;
  const { readable, writable } = new TransformStream<Uint8Array>({ start: (controller) => (control = controller) });
  const written = write(writable);
  written.catch((error) => control.error(error));
  const reader = readable.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
    await written;
  } finally {
    await reader.cancel();
  }
}

/** Throws if the bytes are no zip. */
export async function zipEntries(bytes: Uint8Array): Promise<ZipEntry[]> {
  // Nothing is unpacked to a disk, so a name may be anything.
  const zip = new ZipReader(new Uint8ArrayReader(bytes), { strictness: 'tolerant', checkCrc32: true });
  return (await zip.getEntries()).flatMap((entry) =>
    entry.directory
      ? []
      : { name: entry.filename, size: entry.uncompressedSize, pieces: () => piecesOf((to) => entry.getData(to)) },
  );
}

/** A zip of texts, each in pieces. */
export function zipPieces(texts: Record<string, Iterator<string> | AsyncIterator<string>>): AsyncGenerator<Uint8Array> {
  const encoder = new TextEncoder();
  return piecesOf(async (to) => {
    // An entry of unknown size would get Zip64, which not every spreadsheet opens.
    const zip = new ZipWriter(to, { zip64: false, extendedTimestamp: false });
    for (const [name, pieces] of Object.entries(texts)) {
      const pull = async (controller: ReadableStreamDefaultController): Promise<void> => {
        const { done, value } = await pieces.next();
        done ? controller.close() : controller.enqueue(encoder.encode(value));
      };
      await zip.add(name, new ReadableStream({ pull }));
    }
    await zip.close();
  });
}
