import { readFileSync } from 'node:fs';
import { MessageChannel, type MessagePort, Worker } from 'node:worker_threads';
import { type BirpcReturn, createBirpc } from 'birpc';
import { packageFile } from '../../platform/installation.ts';
import type { Log } from '../log.ts';
import type { Recorder } from '../recorder.ts';
import { ReplayStorage } from './storage.ts';
import type { Host, Replays } from './worker.ts';

const RESTART_MS = 200;

/** Owns the worker that holds the replay buffers. If it dies, a new one rebuilds them from the journal. */
export class ReplayThread {
  readonly storage: ReplayStorage;
  calls!: BirpcReturn<Replays, Host>;
  private worker: Worker | undefined;
  /** The worker's end of the channel, where calls wait until it has started. */
  private port!: MessagePort;
  private closed = false;
  /** Read once: an upgrade may replace the file while this daemon runs. */
  private readonly source = readFileSync(packageFile('dist/replay.cjs'));

  constructor(
    private readonly recorder: Recorder,
    private readonly scrollback: number,
    private readonly log: Log,
  ) {
    this.storage = new ReplayStorage(recorder);
    this.connect();
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.worker?.terminate();
  }

  /** Starts the worker, if it has not started. A restore puts this off, since a busy thread makes each fork slower. */
  start(): void {
    if (this.worker || this.closed) return;
    const { port, calls } = this;
    this.worker = new Worker(this.source.toString(), {
      eval: true,
      workerData: { scrollback: this.scrollback, port },
      transferList: [port],
      resourceLimits: { maxYoungGenerationSizeMb: 8 },
    });
    this.worker.on('error', (error) => this.log('the replay thread failed', error));
    this.worker.on('exit', () => {
      calls.$close(new Error('the replay thread ended: try again'));
      setTimeout(() => {
        this.worker = undefined;
        this.connect();
        this.start();
      }, RESTART_MS).unref();
    });
  }

  private connect(): void {
    const { storage, recorder } = this;
    const { port1: near, port2: far } = new MessageChannel();
    // A new worker reads back events that the old one had in memory, so those must be stored first.
    const synced = recorder.journal.sync();
    /** For a result, the memory that is moved to the worker with it. */
    const moved = new WeakMap<object, ArrayBuffer[]>();
    const host: Host = {
      checkpoint: (...args) => synced.then(() => storage.checkpoint(...args)),
      tail: (...args) => storage.tail(...args),
      async pages(...args) {
        const pages = await storage.pages(...args);
        // A record with memory of its own was read for this call alone. A search would otherwise copy every history.
        const owned = pages.filter(([, record]) => record.length === record.buffer.byteLength);
        if (!recorder.isPrivate(args[0]))
          moved.set(
            pages,
            owned.map(([, { buffer }]) => buffer as ArrayBuffer),
          );
        return pages;
      },
      save: (...args) => storage.save(...args),
      sync: () => recorder.journal.sync(),
      fault: (pane, error) => this.log(`the replay buffer of ${pane} failed`, error),
    };
    this.port = far;
    this.calls = createBirpc<Replays, Host>(host, {
      post: (message) => near.postMessage(message, moved.get(message.r)),
      on: (receive) => near.on('message', receive),
      timeout: -1,
    });
  }
}
