import type { Socket } from 'node:net';
import type { Observable, Subscription } from 'rxjs';
import type * as z from 'zod';
import { messageOf } from '../../platform/files.ts';
import { TYPING } from '../../protocol/calls.ts';
import { encodeFrame, FrameReader, type Hello, MAX_REQUEST_BYTES, type Reply } from '../../protocol/frames.ts';
import {
  Envelope,
  type Items,
  type Method,
  type Params,
  type Results,
  requests,
  subscriptions,
  type Topic,
} from '../../protocol/requests.ts';

/** What a subscription needs to know of its reader, so as not to outrun it. */
export interface Peer {
  /** Bytes written to it that it has not taken. */
  readonly backlog: number;
  drained(): Promise<void>;
}

export type Handlers = { [M in Method]: (params: Params<M>) => Results[M] | Promise<Results[M]> };
export type Topics = { [T in Topic]: (params: Params<T>, peer: Peer) => Observable<Items[T]> };

const schemas = new Map<string, z.ZodType>(Object.entries({ ...requests, ...subscriptions }));
const MAX_OPEN_CALLS = 4096;
/** A client that asks and never reads is not heard until it has caught up to this. */
const MAX_BACKLOG_BYTES = 8 << 20;

/** One client. Whatever it sends, the worst that follows is the end of this connection. */
export class Connection implements Peer {
  private readonly frames = new FrameReader(MAX_REQUEST_BYTES);
  private readonly subscribed = new Map<number, Subscription>();
  private inFlight = 0;
  private drain: Promise<void> | null = null;

  constructor(
    private readonly socket: Socket,
    hello: Hello,
    private readonly handlers: Handlers,
    private readonly topics: Topics,
    ready: Promise<void>,
  ) {
    socket.on('error', () => socket.destroy());
    socket.on('close', () => {
      for (const subscription of this.subscribed.values()) subscription.unsubscribe();
    });
    this.send({ hello });
    void ready.then(() => socket.on('data', (chunk) => this.receive(chunk)));
  }

  get backlog(): number {
    return this.socket.writableLength;
  }

  drained(): Promise<void> {
    if (!this.socket.writableNeedDrain) return Promise.resolve();
    this.drain ??= new Promise((resolve) => {
      this.socket.once('drain', () => {
        this.drain = null;
        resolve();
      });
    });
    return this.drain;
  }

  private send(reply: Reply): void {
    if (this.socket.writable) this.socket.write(encodeFrame(reply));
    if (this.backlog > MAX_BACKLOG_BYTES && !this.socket.isPaused()) {
      this.socket.pause();
      void this.drained().then(() => this.socket.resume());
    }
  }

  private receive(chunk: Buffer): void {
    try {
      for (const message of this.frames.read(chunk)) {
        const request = Envelope.safeParse(message).data;
        if (!request) throw new Error('a request needs an id, a method and params');
        void this.serve(request);
      }
    } catch (error) {
      this.send({ id: 0, error: messageOf(error) });
      this.socket.removeAllListeners('data').destroySoon();
    }
  }

  private async serve({ id, method, params }: z.infer<typeof Envelope>): Promise<void> {
    this.subscribed.get(id)?.unsubscribe();
    this.subscribed.delete(id);
    if (method === 'cancel') return;
    this.inFlight++;
    try {
      if (this.inFlight + this.subscribed.size > MAX_OPEN_CALLS)
        throw new Error(`over ${MAX_OPEN_CALLS} calls are open`);
      const parsed = parse(method, params) as never;
      if (method in subscriptions) this.subscribe(id, this.topics[method as Topic](parsed, this));
      else if (id === TYPING) await this.handlers[method as Method](parsed);
      else this.send({ id, result: await this.handlers[method as Method](parsed) });
    } catch (error) {
      this.send({ id, error: messageOf(error) });
    } finally {
      this.inFlight--;
    }
  }

  private subscribe(id: number, items: Observable<unknown>): void {
    const subscription = items.subscribe({
      next: (item) => this.send({ id, item }),
      error: (error) => this.send({ id, error: messageOf(error) }),
      complete: () => this.send({ id, result: null }),
    });
    this.subscribed.set(id, subscription);
    subscription.add(() => this.subscribed.delete(id));
  }
}

function parse(method: string, params: unknown): unknown {
  const result = schemas.get(method)?.safeParse(params);
  if (!result)
    throw new Error(`this daemon has no request "${method}": if it is older than the client, run "sarkos upgrade"`);
  const [issue] = result.error?.issues ?? [];
  if (issue)
    throw new Error(`${issue.path.join('.') || 'params'} ${issue.message.replace(/^Invalid \w+:/, 'is wrong:')}`);
  return result.data;
}
