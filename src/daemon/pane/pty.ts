import { closeSync, constants, openSync, readSync, writeSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ReadStream } from 'node:tty';
import * as nodePty from 'node-pty';
import { codeOf } from '../../platform/files.ts';

/**
 * node-pty's native layer. Its JavaScript layer loses the last output at exit, spins on a full PTY, and cannot give
 * bytes without clearing IUTF8, so the descriptor is handled here.
 */
type Native = {
  fork(
    ...args: [
      file: string,
      args: string[],
      env: string[],
      cwd: string,
      cols: number,
      rows: number,
      uid: number,
      gid: number,
      utf8: boolean,
      helper: string,
      onExit: (code: number, signal: number) => void,
    ]
  ): { fd: number; pid: number; pty: string };
  resize(fd: number, cols: number, rows: number, pixelWidth: number, pixelHeight: number): void;
};
const { native } = nodePty as unknown as { native: Native };
/** On macOS node-pty starts each process through this program. */
export const SPAWN_HELPER = join(
  dirname(require.resolve('node-pty')),
  `../prebuilds/darwin-${process.arch}/spawn-helper`,
);

const MAX_QUEUED_INPUT = 32 << 20;
/** Something in the background may print on after the pane's process has exited. */
const MAX_DRAIN_READS = 256;
/** Linux gives at most 4095 bytes a read, and macOS 1024. */
const FULL_READ_BYTES = 1024;
const readBuffer = Buffer.allocUnsafeSlow(64 << 10);

type PtyOptions = {
  argv: string[];
  env: Record<string, string>;
  cwd: string;
  cols: number;
  rows: number;
  helper: string;
};
type PtyEvents = {
  /** `bytes` is valid only during the call. */
  data(bytes: Buffer): void;
  /** Whether a flood may keep the thread for a moment. */
  mayLinger?(): boolean;
  /** Comes after all output. `signal` is 0 unless one ended the process. */
  exit(code: number, signal: number): void;
};

export class Pty {
  readonly pid: number;
  private readonly fd: number;
  private readonly slave: number;
  private readonly stream: ReadStream;
  private queue: Uint8Array[] = [];
  private queuedBytes = 0;
  private readonly pausedBy = new Set<object>();
  private retryMs = 0;
  private closed = false;

  constructor(
    { argv: [file = '', ...args], env, cwd, cols, rows, helper }: PtyOptions,
    private readonly events: PtyEvents,
  ) {
    const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
    const child = native.fork(file, args, variables, cwd, cols, rows, -1, -1, true, helper, (code, signal) => {
      this.drain();
      this.close();
      events.exit(code, signal);
    });
    this.pid = child.pid;
    this.fd = child.fd;
    // With the slave held open, Linux reports no hang-up, which libuv would take for the end before reading all.
    this.slave = openSync(child.pty, constants.O_RDWR | constants.O_NOCTTY);
    const callback = (length: number) => events.data(readBuffer.subarray(0, this.readOn(length)));
    this.stream = new ReadStream(child.fd, { onread: { buffer: readBuffer, callback } } as object);
    this.stream.on('error', () => this.close()).on('end', () => this.close());
    this.stream.resume();
  }

  /** Never blocks: what a busy program does not take yet is queued. */
  write(bytes: Uint8Array): void {
    if (this.closed || !bytes.length) return;
    if (this.queuedBytes + bytes.length > MAX_QUEUED_INPUT) throw new Error('the pane is not reading its input');
    this.queuedBytes += bytes.length;
    if (this.queue.push(bytes) === 1) this.flush();
  }

  /** Whether input is waiting for the program to take it. */
  get congested(): boolean {
    return this.queue.length > 0;
  }

  resize(cols: number, rows: number): void {
    // After the close, the descriptor may be another pane's.
    if (!this.closed) native.resize(this.fd, cols, rows, 0, 0);
  }

  /** It is read only while nobody wants it paused. */
  setPaused(paused: boolean, by: object): void {
    if (paused) this.pausedBy.add(by);
    else this.pausedBy.delete(by);
    if (this.closed) return;
    if (this.pausedBy.size) this.stream.pause();
    else this.stream.resume();
  }

  /** Hangs up, as closing a terminal's window does. */
  close(): void {
    if (this.closed) return;
    this.closed = true;
    this.queue = [];
    closeSync(this.slave);
    this.stream.destroy();
  }

  /** A full read means a flood. Reading on at once costs far less than a turn of the event loop for each 4 kB. */
  private readOn(first: number): number {
    let length = first;
    if (first < FULL_READ_BYTES || !this.events.mayLinger?.()) return length;
    for (let more = first; more && length <= readBuffer.length - FULL_READ_BYTES; length += more) {
      more = attempt(() => readSync(this.fd, readBuffer, length, readBuffer.length - length, null));
    }
    return length;
  }

  private flush(): void {
    for (let next = this.queue[0]; next; next = this.queue[0]) {
      const written = attempt(() => writeSync(this.fd, next));
      if (!written) {
        setTimeout(() => this.flush(), this.retryMs);
        this.retryMs = Math.min(this.retryMs + 1, 50);
        return;
      }
      this.retryMs = 0;
      this.queuedBytes -= written;
      if (written === next.length) this.queue.shift();
      else this.queue[0] = next.subarray(written);
    }
  }

  private drain(): void {
    for (let reads = 0; reads < MAX_DRAIN_READS && !this.closed; reads++) {
      const length = attempt(() => readSync(this.fd, readBuffer));
      if (!length) return;
      this.events.data(readBuffer.subarray(0, length));
    }
  }
}

/** The bytes moved, or 0 where the PTY is full, empty or hung up. */
function attempt(transfer: () => number): number {
  try {
    return transfer();
  } catch (error) {
    if (codeOf(error) === 'EAGAIN' || codeOf(error) === 'EIO') return 0;
    throw error;
  }
}
