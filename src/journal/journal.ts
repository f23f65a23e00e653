import { BehaviorSubject } from 'rxjs';
import { encode } from './codec.ts';
import { type Event, type Fact, type Health, isControl, isScreen, type Stamp } from './events.ts';
import { ARCHIVE, type Bounds, CONTROL, isPrecious, keyOf, type Range, streamOf, TAILS } from './keys.ts';
import type { Link } from './reader.ts';
import type { Put, Store, Stores } from './store.ts';

export interface Clock {
  now(): number;
  /** Returns a function that cancels the call. */
  after(ms: number, call: () => void): () => void;
}

export const systemClock: Clock = {
  now: Date.now,
  after(ms, call) {
    const timer = setTimeout(call, ms);
    return () => clearTimeout(timer);
  },
};

export type Value = { key: string; value: unknown };

/** How long an event that nobody waits for stays unsynced, and how much output starts a batch sooner. */
const BATCH_MS = 60;
const BATCH_BYTES = 1 << 20;
const RETRY_MS = 1000;
/** Past this much unwritten output, it is dropped and the loss is recorded. Screens still have it. */
const MAX_QUEUED_BYTES = 32 << 20;
/** What a queued event takes in memory besides its data, which for a spinner is nearly all of it. */
const EVENT_BYTES = 400;

/** What an event counts towards the limit of the queue. Control events have a limit of their own, in `supersede`. */
const weightOf = (event: Event): number =>
  isControl(event) ? 0 : EVENT_BYTES + (event.type === 'output' ? event.data.length : 0);

/** The ranges that an event is stored in. */
function rangesOf(fact: Fact): Range[] {
  const ranges = isControl(fact) ? [CONTROL] : [];
  if (isScreen(fact)) ranges.push(streamOf(fact.pane));
  if (fact.type === 'history.archived') ranges.push(ARCHIVE);
  return ranges;
}

/**
 * Appends events in synced batches, one batch at a time, and never makes the caller wait.
 * While the disk fails it keeps the events, and tries again every second.
 */
export class Journal {
  readonly health$ = new BehaviorSubject<Health>({ state: 'ok' });
  private seq: number;
  private queue: Event[] = [];
  private values: Put[] = [];
  private pinned: Put[] = [];
  private queuedBytes = 0;
  private waiters: ((synced: boolean) => void)[] = [];
  private writing: Promise<boolean> | null = null;
  private readonly clearing = new Set<Promise<boolean>>();
  /** LevelDB acknowledges the writes that follow a failure and loses them, so a batch checks that this is unchanged. */
  private lastFailure: { error: unknown } | null = null;
  private cancelTimer: (() => void) | null = null;
  private closed = false;

  constructor(
    private readonly stores: Stores,
    private readonly tails: Map<Range, number>,
    private readonly clock: Clock,
  ) {
    this.seq = [...tails.values()].reduce((a, b) => Math.max(a, b), 0);
  }

  get lastSeq(): number {
    return this.seq;
  }

  private get behind(): boolean {
    return this.health$.value.state === 'behind';
  }

  /** Gives a fact its place in the order without storing it. */
  stamp<F extends Fact>(fact: F): F & Stamp {
    return { seq: ++this.seq, time: this.clock.now(), ...fact };
  }

  append(event: Event): void {
    this.queue.push(event);
    this.queuedBytes += weightOf(event);
    if (this.queuedBytes > MAX_QUEUED_BYTES) this.dropOutput();
    this.schedule(this.queuedBytes >= BATCH_BYTES ? 0 : BATCH_MS);
  }

  /** Stores checkpoints in the same batch as all events so far. Unlike events, they are not kept when that fails. */
  put(values: Value[], encoded: Put[] = []): Promise<boolean> {
    if (this.behind) return Promise.resolve(false);
    this.values.push(...encoded);
    for (const { key, value } of values) this.values.push({ key, value: encode(key, value) });
    return this.sync();
  }

  /** How many events are waiting for the disk. */
  get queued(): number {
    return this.queue.length;
  }

  /** Lets go of the waiting control events up to `seq`. The checkpoints that stand for them wait in their place. */
  supersede(seq: number, checkpoints: Value[]): void {
    this.queue = this.queue.filter(
      (event) => event.seq > seq || !isControl(event) || event.type === 'history.archived',
    );
    this.pinned = checkpoints.map(({ key, value }) => ({ key, value: encode(key, value) }));
  }

  /** Resolves to whether everything so far is on the disk. */
  sync(): Promise<boolean> {
    if (this.behind || this.closed) return Promise.resolve(false);
    if (!this.queue.length && !this.values.length) return this.writing ?? Promise.resolve(true);
    return new Promise((resolve) => {
      this.waiters.push(resolve);
      this.schedule(0);
    });
  }

  /** Deletes a range, and resolves to whether it could. What covers the deletion must be synced first. */
  clear(bounds: Bounds): Promise<boolean> {
    const cleared = this.onStores(bounds, 'clear').finally(() => this.clearing.delete(cleared));
    this.clearing.add(cleared);
    return cleared;
  }

  compact(bounds: Bounds): Promise<boolean> {
    return this.onStores(bounds, 'compact');
  }

  /** Makes a last try at writing what is queued. */
  async close(): Promise<void> {
    this.closed = true;
    this.cancelTimer?.();
    await this.writing;
    if (this.queue.length || this.values.length) await this.writeBatch();
    await Promise.all([this.stores.main.close(), this.stores.copy.close()]);
  }

  private async onStores(bounds: Bounds, action: 'clear' | 'compact'): Promise<boolean> {
    if (this.behind || this.closed) return false;
    try {
      await this.stores.main[action](bounds);
      if (isPrecious(bounds.gte)) await this.stores.copy[action](bounds);
      return true;
    } catch (error) {
      this.fallBehind(error);
      this.schedule(RETRY_MS);
      return false;
    }
  }

  private schedule(ms: number): void {
    if (this.writing || this.closed) return;
    if (this.cancelTimer && (ms > 0 || this.behind)) return;
    this.cancelTimer?.();
    this.cancelTimer = null;
    if (ms === 0 && !this.behind) this.startBatch();
    else this.cancelTimer = this.clock.after(this.behind ? RETRY_MS : ms, () => this.startBatch());
  }

  private startBatch(): void {
    this.cancelTimer = null;
    this.writing = this.writeBatch().then((synced) => {
      this.writing = null;
      const oldest = this.queue[0];
      const urgent = this.waiters.length > 0 || this.queuedBytes >= BATCH_BYTES;
      if (this.behind) this.schedule(RETRY_MS);
      else if (urgent) this.schedule(0);
      else if (oldest) this.schedule(Math.min(BATCH_MS, Math.max(0, oldest.time + BATCH_MS - this.clock.now())));
      return synced;
    });
  }

  private async writeBatch(): Promise<boolean> {
    const recovering = this.behind;
    const { main, copy } = this.stores;
    let events: Event[] = [];
    let waiters: typeof this.waiters = [];
    const failure = this.lastFailure;
    try {
      if (recovering) await all([main.recover(), copy.recover()]);
      events = this.queue.splice(0);
      waiters = this.waiters.splice(0);
      this.queuedBytes = 0;
      const { puts, tails } = this.link(events);
      const { pinned } = this;
      const batch = puts.concat(pinned, this.values.splice(0));
      const precious = batch.filter(({ key }) => isPrecious(key));
      // In this order, so that a copy that is ahead can only mean damage.
      await this.writeSurely(main, batch, failure);
      if (precious.length) await this.writeSurely(copy, precious, failure);
      for (const [range, seq] of tails) this.tails.set(range, seq);
      if (this.pinned === pinned) this.pinned = [];
      if (recovering) this.health$.next({ state: 'ok' });
      for (const resolve of waiters) resolve(true);
      return true;
    } catch (error) {
      this.queue = events.concat(this.queue);
      for (const event of events) this.queuedBytes += weightOf(event);
      this.fallBehind(error);
      for (const resolve of waiters) resolve(false);
      return false;
    }
  }

  /** A clear is a write too, so a batch that overlapped one is safe only once that is known to have succeeded. */
  private async writeSurely(store: Store, batch: Put[], knownFailure: typeof this.lastFailure): Promise<void> {
    await store.write(batch);
    await Promise.all(this.clearing);
    if (this.lastFailure !== knownFailure) throw this.lastFailure?.error;
  }

  private fallBehind(error: unknown): void {
    this.lastFailure = { error };
    this.values = [];
    for (const resolve of this.waiters.splice(0)) resolve(false);
    const cause = error instanceof Error ? error.message : String(error);
    if (!this.behind) this.health$.next({ state: 'behind', since: this.clock.now(), cause });
  }

  /** Encodes events, each linked to the one before it in its range so that a reader can tell when one is missing. */
  private link(events: Event[]): { puts: Put[]; tails: Map<Range, number> } {
    const puts: Put[] = [];
    const tails = new Map<Range, number>();
    const add = (key: string, value: unknown) => puts.push({ key, value: encode(key, value) });
    for (const { seq, time, ...fact } of events) {
      for (const range of rangesOf(fact)) {
        add(keyOf(range, seq), [tails.get(range) ?? this.tails.get(range) ?? 0, time, fact] satisfies Link);
        tails.set(range, seq);
      }
    }
    for (const [range, seq] of tails) add(TAILS + range, seq);
    return { puts, tails };
  }

  /** Drops the queued output of the pane that has most, so that a flood costs no other pane anything. */
  private dropOutput(): void {
    const bytes = new Map<string, number>();
    for (const event of this.queue) {
      if (isScreen(event)) bytes.set(event.pane, (bytes.get(event.pane) ?? 0) + weightOf(event));
    }
    const [pane, dropped] = [...bytes].reduce((a, b) => (b[1] > a[1] ? b : a));
    const isLost = (event: Event) => isScreen(event) && !isControl(event) && event.pane === pane;
    const last = this.queue.findLast(isLost);
    this.queue = this.queue.flatMap((event): Event[] => {
      if (event === last) return [{ seq: event.seq, time: event.time, type: 'output.dropped', pane }];
      return isLost(event) ? [] : [event];
    });
    this.queuedBytes -= dropped - EVENT_BYTES;
  }
}

/** Like `Promise.all`, but waits for every one even after a failure: nothing may be in flight during a retry. */
async function all(promises: Promise<void>[]): Promise<void> {
  for (const result of await Promise.allSettled(promises)) if (result.status === 'rejected') throw result.reason;
}
