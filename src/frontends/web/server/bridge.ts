import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { WebSocket } from 'ws';
import * as z from 'zod';
import { messageOf } from '../../../platform/files.ts';
import type { Settings } from '../../../platform/settings.ts';
import type { Client } from '../../../protocol/client.ts';
import { type Hello, pack, type Reply, unpackRequest } from '../../../protocol/frames.ts';
import { Envelope, type Method, type Topic } from '../../../protocol/requests.ts';
import { watchTrace, watchUsage } from '../../../usage/live-usage.ts';
import { versionNotice } from '../../connect.ts';
import { watchManifest } from '../../watch-manifest.ts';
import { type Greeting, RECEIPT_BYTES } from '../messages.ts';

const REQUESTS = new Set<string>([
  'open',
  'split',
  'rename',
  'close',
  'workspace',
  'arrange',
  'rows',
  'resize',
  'input',
  'keys',
  'history',
  'search',
  'resume',
  'sleep',
  'restart',
  'stopJobs',
  'timeline',
  'screenAt',
  'colors',
] satisfies Method[]);
const TOPICS = new Set<string>(['state', 'screen', 'attention', 'notices', 'jobLog'] satisfies Topic[]);
const MAX_UNTAKEN_BYTES = 4 * RECEIPT_BYTES;
const MAX_SUBSCRIPTIONS = 256;
const PING_MS = 15_000;

/** Carries one page's calls to a connection of its own to the daemon. When either ends, so does the other. */
export class Bridge {
  private readonly subscribed = new Map<number, () => void>();
  private manifest: ReturnType<typeof watchManifest> | undefined;
  private untaken = 0;

  constructor(
    private readonly page: WebSocket,
    private readonly daemon: Client,
    keys: Settings['keys'],
  ) {
    // A phone that has gone to sleep would otherwise go on counting as looking at its pane.
    let answered = true;
    const pings = setInterval(() => {
      if (answered) page.ping();
      else page.terminate();
      answered = false;
    }, PING_MS);
    page.on('pong', () => {
      answered = true;
    });
    page.on('message', (data: Buffer) => this.receive(data));
    page.on('close', () => {
      clearInterval(pings);
      for (const cancel of this.subscribed.values()) cancel();
      daemon.close();
    });
    void daemon.closed.then(() => page.close());
    const hello: Hello & Greeting = {
      ...daemon.daemon,
      warning: versionNotice(daemon) ?? undefined,
      home: resolve(homedir()),
      keys,
    };
    this.send({ hello });
  }

  private send(reply: Reply): void {
    const message = pack(reply);
    this.page.send(message);
    this.untaken += message.length;
    // The daemon then sees a slow reader, and sends it the latest state in place of a backlog.
    if (this.untaken > MAX_UNTAKEN_BYTES) this.daemon.socket.pause();
  }

  private receive(data: Buffer): void {
    try {
      const { id, method, params } = Envelope.parse(unpackRequest(data));
      if (method === 'took') {
        this.untaken -= z.int().positive().parse(params);
        if (this.untaken <= MAX_UNTAKEN_BYTES) this.daemon.socket.resume();
        return;
      }
      this.subscribed.get(id)?.();
      if (method === 'cancel') return;
      this.serve(id, method, params).then(
        (result) => this.send({ id, result }),
        (error) => this.send({ id, error: messageOf(error) }),
      );
    } catch {
      this.page.close(1007, 'a message is malformed');
    }
  }

  private async serve(id: number, method: string, params: unknown): Promise<unknown> {
    if (method === 'ping') return null;
    if (REQUESTS.has(method)) return this.daemon.request(method as Method, params as never);
    if (this.subscribed.size >= MAX_SUBSCRIPTIONS) throw new Error(`over ${MAX_SUBSCRIPTIONS} subscriptions are open`);
    const next = (item: unknown) => this.send({ id, item });
    const { ended, cancel } = TOPICS.has(method)
      ? this.daemon.subscribe(method as Topic, params as never, next)
      : this.own(method, params, next);
    this.subscribed.set(id, cancel);
    return ended.finally(() => this.subscribed.get(id) === cancel && this.subscribed.delete(id));
  }

  private own(method: string, params: unknown, next: (item: unknown) => void) {
    if (method !== 'usage' && method !== 'trace') throw new Error(`a page cannot ask for "${method}"`);
    const stop = new AbortController();
    const follow = async () => {
      this.manifest ??= watchManifest(this.daemon);
      const manifest = await this.manifest;
      const items =
        method === 'usage'
          ? watchUsage(manifest, stop.signal)
          : watchTrace(manifest, z.object({ pane: z.string() }).parse(params).pane, stop.signal);
      for await (const item of items) if (this.untaken <= MAX_UNTAKEN_BYTES) next(item);
      return null;
    };
    return { ended: follow(), cancel: () => stop.abort() };
  }
}
