import { Packr } from 'msgpackr/pack';

/** It changes only when a client and a daemon could misunderstand each other. `stop` and `list` work across all values. */
export const PROTOCOL = 1;
export const MAX_REQUEST_BYTES = 16 << 20;

export type Hello = { protocol: number; version: string; pid: number; warning?: string };
export type Request = { id: number; method: string; params: unknown };
/** The daemon says hello first. A subscription has items until its result or error. An error with id 0 is fatal. */
export type Reply =
  { hello: Hello } | { id: number; item: unknown } | { id: number; result: unknown } | { id: number; error: string };

const HEADER_BYTES = 4;
const packr = new Packr({ useRecords: false, variableMapSize: true });

export const pack = (message: Request | Reply): Buffer => packr.pack(message);

/** A frame is a 32-bit big-endian length, then that many bytes of MessagePack. */
export function encodeFrame(message: Request | Reply): Buffer {
  const body = pack(message);
  const frame = Buffer.allocUnsafe(HEADER_BYTES + body.length);
  frame.writeUInt32BE(body.length);
  frame.set(body, HEADER_BYTES);
  return frame;
}

/**
 * Cuts a byte stream into messages. It throws on a frame that is too long, before buffering it, or malformed.
 * With `maxBytes` the sender is not trusted, and what a frame may unpack to is limited too.
 */
export class FrameReader {
  private chunks: Buffer[] = [];
  private length = 0;
  private needed = HEADER_BYTES;

  constructor(private readonly maxBytes = Infinity) {}

  *read(chunk: Buffer): Iterable<unknown> {
    this.chunks.push(chunk);
    this.length += chunk.length;
    while (this.length >= this.needed) {
      const bytes = this.chunks.length === 1 ? (this.chunks[0] as Buffer) : Buffer.concat(this.chunks);
      const size = bytes.readUInt32BE();
      if (size > this.maxBytes) throw new Error(`a request of ${size} bytes is over the limit of ${this.maxBytes}`);
      const end = HEADER_BYTES + size;
      const whole = bytes.length >= end;
      const rest = whole ? bytes.subarray(end) : bytes;
      this.chunks = rest.length ? [rest] : [];
      this.length = rest.length;
      this.needed = whole ? HEADER_BYTES : end;
      if (!whole) return;
      const body = bytes.subarray(HEADER_BYTES, end);
      yield this.maxBytes < Infinity ? unpackRequest(body) : unpack(body);
    }
  }
}

/** The largest request, of keys, has a tenth of these. */
const MAX_VALUES = 100_000;
const MAX_DEPTH = 32;
/** msgpackr's `undefined`. Its other extensions build patterns, huge integers and cycles. */
const UNDEFINED = Buffer.from([0xd4, 0, 0]);
const MALFORMED = 'a frame is not valid MessagePack';

/** Walks a request without building it: one byte can unpack to an object of sixty, so its length is no bound. */
function checkShape(body: Buffer): void {
  let at = 0;
  let values = 0;
  const walk = (depth: number): void => {
    if (++values > MAX_VALUES) throw new Error(`a request is over the limit of ${MAX_VALUES} values`);
    if (depth > MAX_DEPTH) throw new Error(`a request is nested more than ${MAX_DEPTH} deep`);
    const [bytes, children] = extentOf(body, at);
    at += bytes;
    for (let child = 0; child < children; child++) walk(depth + 1);
  };
  walk(0);
}

/** How many bytes the MessagePack value at a position takes itself, and how many values within it follow those. */
function extentOf(body: Buffer, at: number): [bytes: number, children: number] {
  const count = (width: number) => {
    if (at + width >= body.length) throw new Error(MALFORMED);
    return body.readUIntBE(at + 1, width);
  };
  const type = body[at];
  if (type === undefined) throw new Error(MALFORMED);
  if (type < 0x80 || type >= 0xe0 || type === 0xc0 || type === 0xc2 || type === 0xc3) return [1, 0];
  if (type < 0x90) return [1, 2 * (type - 0x80)];
  if (type < 0xa0) return [1, type - 0x90];
  if (type < 0xc0) return [1 + type - 0xa0, 0];
  // Each family of types has a number, or a count, whose width doubles from one type to the next.
  const widthIn = (first: number, last: number, least: number) =>
    type >= first && type <= last ? least << (type - first) : 0;
  const number = widthIn(0xca, 0xcb, 4) || widthIn(0xcc, 0xcf, 1) || widthIn(0xd0, 0xd3, 1);
  if (number) return [1 + number, 0];
  const bytes = widthIn(0xc4, 0xc6, 1) || widthIn(0xd9, 0xdb, 1);
  if (bytes) return [1 + bytes + count(bytes), 0];
  const array = widthIn(0xdc, 0xdd, 2);
  if (array) return [1 + array, count(array)];
  const map = widthIn(0xde, 0xdf, 2);
  if (map) return [1 + map, 2 * count(map)];
  if (UNDEFINED.equals(body.subarray(at, at + UNDEFINED.length))) return [UNDEFINED.length, 0];
  throw new Error(MALFORMED);
}

/** For a sender that is not trusted. */
export function unpackRequest(body: Buffer): unknown {
  checkShape(body);
  return unpack(body);
}

function unpack(body: Buffer): unknown {
  try {
    return packr.unpack(body);
  } catch (cause) {
    throw new Error(MALFORMED, { cause });
  }
}
