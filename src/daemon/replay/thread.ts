import { readFileSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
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
  private worker!: Worker;
  private closed = false;
  /** Read once: an upgrade may replace the file while this daemon runs. */
  private readonly source = readFileSync(packageFile('dist/replay.cjs'));

  constructor(
    private readonly recorder: Recorder,
    private readonly scrollback: number,
    private readonly log: Log,
  ) {
    this.storage = new ReplayStorage(recorder);
    this.start();
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.worker.terminate();
  }

  private start(): void {
    const { storage, recorder } = this;
    const worker = new Worker(this.source.toString(), {
      eval: true,
      workerData: { scrollback: this.scrollback },
      resourceLimits: { maxYoungGenerationSizeMb: 8 },
    });
    // A new worker reads back events that the old one had in memory, so those must be stored first.
    const synced = recorder.journal.sync();
    /** For a result, the memory that is moved to the worker with it. */
    const moved = new WeakMap<object, ArrayBuffer[]>();
    const host: Host = {
      checkpoint: (pane) => synced.then(() => storage.checkpoint(pane)),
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
    const calls = createBirpc<Replays, Host>(host, {
      post: (message) => worker.postMessage(message, moved.get(message.r)),
      on: (receive) => worker.on('message', receive),
      timeout: -1,
    });
    worker.on('error', (error) => this.log('the replay thread failed', error));
    worker.on('exit', () => {
      calls.$close(new Error('the replay thread ended: try again'));
      if (!this.closed) setTimeout(() => this.start(), RESTART_MS);
    });
    this.worker = worker;
    this.calls = calls;
  }
}
