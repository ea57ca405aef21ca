import { SaxesParser } from 'saxes';
import { FlawedFile, flaw } from './flaws.js';
import { type ZipEntry, zipEntries } from './zip.js';

const MAX_UNPACKED_BYTES = 400_000_000;

export type Attributes = Record<string, string | undefined>;

export interface Visitor {
  open?(tag: string, attributes: Attributes): void;
  /** A `v` is a value, and a `t` one run of a text. */
  value?(text: string, tag: 'v' | 't'): void;
  close?(tag: string): void;
}

export interface Link {
  id: string | undefined;
  /** The last word of its type, which is the same in strict and in transitional workbooks. */
  type: string | undefined;
  part: string;
}

class NotUtf8 extends Error {}

const localName = (name: string): string => name.slice(name.indexOf(':') + 1);

/** Names of parts are compared as URLs and without case. Some programs write them with backslashes. */
const partName = (name: string, from = ''): string =>
  new URL(name.replaceAll('\\', '/'), `part:/${from}`).pathname.toLowerCase().replace(/^\/+/, '');

async function* textPieces(entry: ZipEntry): AsyncGenerator<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  for await (const bytes of entry.pieces()) {
    let text: string;
    try {
      text = decoder.decode(bytes, { stream: true });
    } catch (cause) {
      throw new NotUtf8(entry.name, { cause });
    }
    if (text.startsWith('<\0') || text.startsWith('\0<')) throw new NotUtf8(entry.name);
    yield text;
  }
}

/** The XML files in a workbook's zip, and the links by which the packaging standard finds them. */
export class Parts {
  private entries = new Map<string, ZipEntry>();

  constructor(private readonly file: string) {}

  async open(bytes: Uint8Array): Promise<void> {
    const entries = await zipEntries(bytes).catch((cause) => Promise.reject(this.unreadable(cause)));
    this.entries = new Map(entries.map((entry) => [partName(entry.name), entry]));
    if (entries.reduce((sum, { size }) => sum + size, 0) > MAX_UNPACKED_BYTES) {
      throw new FlawedFile(flaw('unpacks_too_large', { file: this.file, megabytes: MAX_UNPACKED_BYTES / 1e6 }));
    }
  }

  unreadable(cause?: unknown): Error {
    const { file } = this;
    const said =
      cause instanceof NotUtf8 ? flaw('part_not_utf8', { file, part: cause.message }) : flaw('damaged', { file });
    return new FlawedFile(said, { cause });
  }

  /** Pauses after each piece of the part, so that the caller can hand on what it has gathered. */
  async *visit(part: string, visitor: Visitor): AsyncGenerator<void> {
    const parser = new SaxesParser({ position: false, xmlns: false });
    let holder: 'v' | 't' | undefined;
    let inPronunciation = false;
    parser.on('opentag', ({ name, attributes }) => {
      const tag = localName(name);
      inPronunciation ||= tag === 'rPh';
      holder = tag === 'v' || (tag === 't' && !inPronunciation) ? tag : undefined;
      visitor.open?.(tag, attributes);
    });
    parser.on('text', (text) => holder && visitor.value?.(text, holder));
    parser.on('cdata', (text) => holder && visitor.value?.(text, holder));
    parser.on('closetag', ({ name }) => {
      const tag = localName(name);
      holder = undefined;
      inPronunciation &&= tag !== 'rPh';
      visitor.close?.(tag);
    });
    try {
      const entry = this.entries.get(part);
      if (!entry) throw new Error(`There is no part ${part}.`);
      for await (const piece of textPieces(entry)) {
        parser.write(piece);
        yield;
      }
      parser.close();
    } catch (cause) {
      throw this.unreadable(cause);
    }
  }

  /** A part that is missing or empty has nothing to visit. */
  async read(part: string | undefined, visitor: Visitor): Promise<void> {
    if (part && this.entries.get(part)?.size) for await (const _ of this.visit(part, visitor));
  }

  async elements(part: string, ...tags: string[]): Promise<Attributes[]> {
    const found: Attributes[] = [];
    await this.read(part, { open: (tag, attributes) => tags.includes(tag) && found.push(attributes) });
    return found;
  }

  /** What a part links to or, without one, the package itself. */
  async links(from = ''): Promise<Link[]> {
    const links = await this.elements(from.replace(/[^/]*$/, '_rels/$&.rels'), 'Relationship');
    return links.flatMap(({ Id, Type, Target, TargetMode }) =>
      Target && TargetMode !== 'External'
        ? { id: Id, type: Type?.split('/').at(-1), part: partName(Target, from) }
        : [],
    );
  }
}
