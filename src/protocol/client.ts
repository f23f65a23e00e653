import { connect, type Socket } from 'node:net';
import { Calls } from './calls.ts';
import { encodeFrame, FrameReader, type Hello, MAX_REQUEST_BYTES, type Reply, type Request } from './frames.ts';

const HELLO_TIMEOUT_MS = 30_000;
const NOT_RUNNING = new Set(['ENOENT', 'ECONNREFUSED', 'ENOTDIR', 'ECONNRESET']);

/** The one client of the daemon's socket. */
export class Client extends Calls {
  readonly closed: Promise<void>;

  private constructor(
    readonly socket: Socket,
    readonly daemon: Hello,
  ) {
    super();
    this.closed = new Promise((resolve) => socket.once('close', () => resolve()));
    void this.closed.then(() => this.failAll());
  }

  /** Null if no daemon is listening. */
  static connect(path: string): Promise<Client | null> {
    return new Promise((resolve, reject) => {
      const socket = connect(path);
      const frames = new FrameReader();
      let client: Client | undefined;
      socket.setTimeout(HELLO_TIMEOUT_MS, () => socket.destroy(new Error('the daemon does not answer')));
      socket.on('error', (error: NodeJS.ErrnoException) =>
        NOT_RUNNING.has(error.code ?? '') ? resolve(null) : reject(error),
      );
      socket.on('close', () => resolve(null));
      socket.on('data', (chunk) => {
        for (const reply of frames.read(chunk) as Iterable<Reply>) {
          if ('hello' in reply) {
            client = new Client(socket.setTimeout(0), reply.hello);
            resolve(client);
          } else client?.receive(reply);
        }
      });
    });
  }

  get isOpen(): boolean {
    return this.socket.writable;
  }

  close(): void {
    this.socket.destroy();
  }

  protected send(request: Request): void {
    const frame = encodeFrame(request);
    if (frame.length > MAX_REQUEST_BYTES)
      throw new Error(`the request is over the limit of ${MAX_REQUEST_BYTES >> 20} MiB`);
    this.socket.write(frame);
  }
}
