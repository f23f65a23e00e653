import { connect, type Socket } from 'node:net';
import { encodeFrame, FrameReader, type Hello, MAX_REQUEST_BYTES, type Reply } from './frames.ts';
import type { Items, Method, Params, Results, Topic } from './requests.ts';

type Call = { resolve(result: unknown): void; reject(error: Error): void; next?(item: unknown): void };
export type Subscription = { ended: Promise<unknown>; cancel(): void };

const HELLO_TIMEOUT_MS = 30_000;
const NOT_RUNNING = new Set(['ENOENT', 'ECONNREFUSED', 'ENOTDIR', 'ECONNRESET']);

/** The one client of the daemon's protocol. */
export class Client {
  readonly closed: Promise<void>;
  private readonly calls = new Map<number, Call>();
  private lastId = 0;
  private failure = 'the daemon closed the connection: see "sarkos status"';

  private constructor(
    readonly socket: Socket,
    readonly daemon: Hello,
  ) {
    this.closed = new Promise((resolve) => socket.once('close', () => resolve()));
    void this.closed.then(() => {
      for (const call of this.calls.values()) call.reject(new Error(this.failure));
    });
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

  request<M extends Method>(method: M, params: Params<M>): Promise<Results[M]> {
    return this.call(++this.lastId, method, params) as Promise<Results[M]>;
  }

  subscribe<T extends Topic>(topic: T, params: Params<T>, next: (item: Items[T]) => void): Subscription {
    const id = ++this.lastId;
    return {
      ended: this.call(id, topic, params, next as Call['next']),
      cancel: () => {
        this.calls.get(id)?.resolve(null);
        if (this.calls.delete(id) && this.socket.writable)
          this.socket.write(encodeFrame({ id, method: 'cancel', params: {} }));
      },
    };
  }

  close(): void {
    this.socket.destroy();
  }

  private call(id: number, method: string, params: unknown, next?: Call['next']): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const frame = encodeFrame({ id, method, params });
      if (frame.length > MAX_REQUEST_BYTES)
        throw new Error(`the request is over the limit of ${MAX_REQUEST_BYTES >> 20} MiB`);
      if (!this.socket.writable) throw new Error(this.failure);
      this.calls.set(id, { resolve, reject, next });
      this.socket.write(frame);
    });
  }

  private receive(reply: Exclude<Reply, { hello: Hello }>): void {
    const call = this.calls.get(reply.id);
    if ('item' in reply) {
      call?.next?.(reply.item);
      return;
    }
    this.calls.delete(reply.id);
    if ('result' in reply) call?.resolve(reply.result);
    else if (reply.id === 0) this.failure = reply.error;
    else call?.reject(new Error(reply.error));
  }
}
