import type { Reply, Request } from './frames.ts';
import type { Items, Method, Params, Results, Topic } from './requests.ts';

/** The id of every call that is answered only if it fails. No other call counts this far. */
export const TYPING = 2 ** 31 - 1;

type Call = { resolve(result: unknown): void; reject(error: Error): void; next?(item: unknown): void };
export type Subscription = { ended: Promise<unknown>; cancel(): void };

/** The calls of one connection to the daemon, whatever carries them. */
export abstract class Calls {
  protected failure = 'the daemon closed the connection: see "sarkos status"';
  private readonly calls = new Map<number, Call>();
  private lastId = 0;

  abstract get isOpen(): boolean;
  /** It throws if the request is too large. */
  protected abstract send(request: Request): void;

  request<M extends Method>(method: M, params: Params<M>): Promise<Results[M]> {
    return this.call(++this.lastId, method, params) as Promise<Results[M]>;
  }

  /** Types into a pane. Only a failure is answered, which keeps a message out of the way of the echo. */
  type(params: Params<'input'>, failed: (error: Error) => void): void {
    const call = { resolve: () => {}, reject: failed };
    try {
      this.begin({ id: TYPING, method: 'input', params }, call);
    } catch (error) {
      failed(error as Error);
    }
  }

  subscribe<T extends Topic>(topic: T, params: Params<T>, next: (item: Items[T]) => void): Subscription {
    return this.follow(topic, params, next);
  }

  protected follow(topic: string, params: unknown, next: (item: never) => void): Subscription {
    const id = ++this.lastId;
    return {
      ended: this.call(id, topic, params, next as Call['next']),
      cancel: () => {
        this.calls.get(id)?.resolve(null);
        if (this.calls.delete(id) && this.isOpen) this.send({ id, method: 'cancel', params: {} });
      },
    };
  }

  protected receive(reply: Exclude<Reply, { hello: unknown }>): void {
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

  protected failAll(): void {
    for (const call of this.calls.values()) call.reject(new Error(this.failure));
  }

  private call(id: number, method: string, params: unknown, next?: Call['next']): Promise<unknown> {
    return new Promise((resolve, reject) => this.begin({ id, method, params }, { resolve, reject, next }));
  }

  private begin(request: Request, call: Call): void {
    if (!this.isOpen) throw new Error(this.failure);
    this.send(request);
    this.calls.set(request.id, call);
  }
}
