import { Packr } from 'msgpackr';
import { Calls, type Subscription, TYPING } from '../../../protocol/calls.ts';
import type { Hello, Reply, Request } from '../../../protocol/frames.ts';
import { type Greeting, MAX_MESSAGE_BYTES, type OwnItems, PROOF_HEADER, RECEIPT_BYTES } from '../messages.ts';

const packr = new Packr({ useRecords: false, variableMapSize: true });
const hex = (bytes: Uint8Array) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');

/** A network that drops, or a phone that sleeps, closes no socket, and a page is not shown the server's own pings. */
const BEAT_MS = 5000;
const MAX_SILENT_BEATS = 4;
/** No call has this id, so the answer goes nowhere. */
const PING = TYPING - 1;

export class WrongToken extends Error {}

/** While the server is down, any local program could have its port, so the server has to show that it has the token. */
async function checkServer(token: string): Promise<void> {
  if (!isSecureContext) throw new Error('this address is not private: open it through https or an ssh tunnel');
  const challenge = hex(crypto.getRandomValues(new Uint8Array(16)));
  const signal = AbortSignal.timeout(2 * BEAT_MS);
  const response = await fetch(`?${challenge}`, { method: 'HEAD', signal }).catch(() => null);
  const proof = response?.headers.get(PROOF_HEADER);
  if (!proof) throw new Error('"sarkos web" does not answer');
  const encode = (text: string) => new TextEncoder().encode(text);
  const key = await crypto.subtle.importKey('raw', encode(token), { name: 'HMAC', hash: 'SHA-256' }, false, ['sign']);
  if (proof !== hex(new Uint8Array(await crypto.subtle.sign('HMAC', key, encode(challenge))))) throw new WrongToken();
}

/** One connection to the daemon, through `sarkos web`. */
export class Link extends Calls {
  readonly closed: Promise<string>;
  hello!: Hello & Greeting;
  private readonly greeted: Promise<void>;
  private taken = 0;
  private silentBeats = 0;
  private unsent = 0;

  private constructor(private readonly socket: WebSocket) {
    super();
    this.failure = 'the connection was lost';
    socket.binaryType = 'arraybuffer';
    this.closed = new Promise((resolve) => {
      const end = (reason: string) => {
        clearInterval(beats);
        socket.close();
        resolve(reason || this.failure);
      };
      const beats = setInterval(() => this.beat() || end(''), BEAT_MS);
      socket.addEventListener('close', ({ reason }) => end(reason));
    });
    void this.closed.then(() => this.failAll());
    this.greeted = new Promise((resolve, reject) => {
      void this.closed.then((reason) => reject(new Error(reason)));
      socket.addEventListener('message', ({ data }: MessageEvent<ArrayBuffer>) => {
        this.took(data.byteLength);
        const reply = packr.unpack(new Uint8Array(data)) as Reply;
        if (!('hello' in reply)) return this.receive(reply);
        this.hello = reply.hello as Hello & Greeting;
        resolve();
      });
    });
  }

  static async open(token: string): Promise<Link> {
    await checkServer(token);
    const link = new Link(new WebSocket(new URL('ws', location.href).href.replace(/^http/, 'ws'), token));
    await link.greeted;
    return link;
  }

  get isOpen(): boolean {
    return this.socket.readyState === WebSocket.OPEN;
  }

  watch<T extends keyof OwnItems>(topic: T, params: object, next: (item: OwnItems[T]) => void): Subscription {
    return this.follow(topic, params, next);
  }

  close(): void {
    this.socket.close();
  }

  protected send(request: Request): void {
    const message = packr.pack(request);
    if (message.length > MAX_MESSAGE_BYTES) throw new Error(`that is over the limit of ${MAX_MESSAGE_BYTES >> 20} MiB`);
    this.socket.send(message as Uint8Array<ArrayBuffer>);
  }

  /** Asks a silent server for a sign of life. False once it has been silent for too long. */
  private beat(): boolean {
    const isUploading = this.socket.bufferedAmount < this.unsent;
    this.unsent = this.socket.bufferedAmount;
    this.silentBeats = isUploading ? 0 : this.silentBeats + 1;
    if (this.silentBeats === 2 && this.isOpen) this.send({ id: PING, method: 'ping', params: {} });
    return this.silentBeats <= MAX_SILENT_BEATS;
  }

  private took(bytes: number): void {
    this.silentBeats = 0;
    this.taken += bytes;
    if (this.taken < RECEIPT_BYTES || !this.isOpen) return;
    this.send({ id: 1, method: 'took', params: this.taken });
    this.taken = 0;
  }
}
