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

/** A frame is a 32-bit big-endian length, then that many bytes of MessagePack. */
export function encodeFrame(message: Request | Reply): Buffer {
  const body = packr.pack(message);
  const frame = Buffer.allocUnsafe(HEADER_BYTES + body.length);
  frame.writeUInt32BE(body.length);
  frame.set(body, HEADER_BYTES);
  return frame;
}

/** Cuts a byte stream into messages. It throws on a frame that is too long, before buffering it, or malformed. */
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
      if (whole) yield unpack(bytes.subarray(HEADER_BYTES, end));
    }
  }
}

function unpack(body: Buffer): unknown {
  try {
    return packr.unpack(body);
  } catch (cause) {
    throw new Error('a frame is not valid MessagePack', { cause });
  }
}
