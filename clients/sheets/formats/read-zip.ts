// fflate unpacks an entry either whole or in the order of the file, and checks no checksum. A workbook's parts are
// needed a piece at a time and in another order, so the zip's directory is read here.

const SIGNATURE = { entry: 0x02014b50, end: 0x06054b50, zip64Locator: 0x07064b50 };
const MAX_COMMENT_BYTES = 65_535;
/** In place of a size or an offset, this says that the true one is in the entry's Zip64 field. */
const IN_ZIP64 = 0xffffffff;
const METHOD = { stored: 0, deflated: 8 };
const GZIP_HEADER = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0];
/** Small, since a piece can unpack to a thousand times its size. */
const PIECE_BYTES = 16_384;

export interface ZipEntry {
  name: string;
  /** Unpacked. An entry that turns out larger fails. */
  size: number;
  pieces(): AsyncGenerator<Uint8Array>;
}

interface Packed {
  data: Uint8Array;
  method: number;
  checksum: number;
  size: number;
}

const littleEndian = (value: number, bytes: number): number[] =>
  Array.from({ length: bytes }, (_, index) => (value >>> (8 * index)) & 0xff);

/** As gzip, the platform both unpacks an entry and verifies its checksum. */
function* asGzip({ data, method, checksum, size }: Packed): Generator<Uint8Array> {
  const storedBlock = (length: number): number[] => [
    length ? 0 : 1,
    ...littleEndian(length, 2),
    ...littleEndian(~length, 2),
  ];
  yield Uint8Array.from(GZIP_HEADER);
  for (let at = 0; at < data.length; at += PIECE_BYTES) {
    const piece = data.subarray(at, at + PIECE_BYTES);
    if (method === METHOD.stored) yield Uint8Array.from(storedBlock(piece.length));
    yield piece;
  }
  if (method === METHOD.stored) yield Uint8Array.from(storedBlock(0));
  yield Uint8Array.from([...littleEndian(checksum, 4), ...littleEndian(size, 4)]);
}

async function* unpack(packed: Packed): AsyncGenerator<Uint8Array> {
  if (!Object.values(METHOD).includes(packed.method)) throw new Error(`Unknown compression method ${packed.method}.`);
  const gzip = asGzip(packed);
  const source = new ReadableStream({
    pull(controller) {
      const { done, value } = gzip.next();
      done ? controller.close() : controller.enqueue(value);
    },
  });
  const reader = source.pipeThrough<Uint8Array>(new DecompressionStream('gzip')).getReader();
  try {
    let size = 0;
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      size += next.value.length;
      if (size > packed.size) throw new Error('An entry is larger than the zip says.');
      yield next.value;
    }
  } finally {
    await reader.cancel();
  }
}

/** Throws if the bytes are no zip. */
export function zipEntries(bytes: Uint8Array): ZipEntry[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const u16 = (at: number): number => view.getUint16(at, true);
  const u32 = (at: number): number => view.getUint32(at, true);
  const u64 = (at: number): number => Number(view.getBigUint64(at, true));

  let end = bytes.length - 22;
  while (u32(end) !== SIGNATURE.end) if (--end < bytes.length - 22 - MAX_COMMENT_BYTES) throw new Error('No zip.');
  let at = u32(end - 20) === SIGNATURE.zip64Locator ? u64(u64(end - 12) + 48) : u32(end + 16);

  const decoder = new TextDecoder();
  const entries: ZipEntry[] = [];
  while (u32(at) === SIGNATURE.entry) {
    const extras = at + 46 + u16(at + 28);
    const extrasEnd = extras + u16(at + 30);
    let zip64 = extras;
    while (zip64 < extrasEnd && u16(zip64) !== 1) zip64 += 4 + u16(zip64 + 2);
    let taken = 0;
    const wide = (value: number): number => (value === IN_ZIP64 ? u64(zip64 + 4 + 8 * taken++) : value);
    const [size, packedSize, header] = [wide(u32(at + 24)), wide(u32(at + 20)), wide(u32(at + 42))];
    const [method, checksum] = [u16(at + 10), u32(at + 16)];
    entries.push({
      name: decoder.decode(bytes.subarray(at + 46, extras)),
      size,
      pieces() {
        const start = header + 30 + u16(header + 26) + u16(header + 28);
        return unpack({ data: bytes.subarray(start, start + packedSize), method, checksum, size });
      },
    });
    at = extrasEnd + u16(at + 32);
  }
  return entries;
}
