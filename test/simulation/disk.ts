import type { Bounds } from '../../src/journal/keys.ts';
import type { Put, Scan, Store } from '../../src/journal/store.ts';
import type { SimulatedClock } from './clock.ts';
import type { Random } from './random.ts';

export type Records = ReadonlyMap<string, Buffer>;
/** What is on a disk that has no power. */
export type Image = { main: Records; copy: Records };
export const BLANK: Image = { main: new Map(), copy: new Map() };

/**
 * What befalls the operation numbered `at`. An `error` fails it alone, and an `outage` all that follow for a while.
 * A `lie` breaks the contract of a store: it is an error that goes unreported.
 */
export type Fault = { kind: 'error' | 'outage' | 'cut' | 'lie'; at: number };
type Operation = Exclude<keyof Store, 'close'>;

export const OUTAGE_MS = 2500;
const MAX_LATENCY_MS = 20;

/** Two stores in memory that do the worst that their contract allows. Operations overlap, and end in any order. */
export class Disk {
  readonly stores: { main: MemoryStore; copy: MemoryStore };
  readonly operations: Operation[] = [];
  /** Every operation fails until this time. */
  failsUntil = 0;

  constructor(
    image: Image,
    private readonly clock: SimulatedClock,
    readonly random: Random,
    private readonly fault?: Fault,
  ) {
    this.stores = { main: new MemoryStore(this, image.main), copy: new MemoryStore(this, image.copy) };
  }

  /** Cuts the power. */
  image(): Image {
    this.clock.halt();
    return { main: this.stores.main.survivors(), copy: this.stores.copy.survivors() };
  }

  /** `effect` happens at some moment between the call and its end, and is told whether the operation fails. */
  async perform(operation: Operation, effect: (fails: boolean) => void): Promise<void> {
    await this.clock.sleep(this.random(MAX_LATENCY_MS));
    const kind = this.operations.push(operation) === this.fault?.at ? this.fault.kind : null;
    if (kind === 'outage') this.failsUntil = this.clock.now() + OUTAGE_MS;
    if (kind === 'cut') this.clock.halt();
    const fails = kind !== null || this.clock.now() < this.failsUntil;
    effect(fails);
    await this.clock.sleep(this.random(MAX_LATENCY_MS));
    if (fails && kind !== 'lie') throw new Error(`injected: the ${operation} failed`);
  }
}

const keysIn = (records: Records, { gte, lt }: Bounds) =>
  [...records.keys()].filter((key) => key >= gte && key < lt).sort();

class MemoryStore implements Store {
  private visible: Map<string, Buffer>;
  private readonly durable: Map<string, Buffer>;
  /** Cleared, and not yet compacted away. */
  private readonly buried = new Map<string, Buffer>();
  /** LevelDB's log is broken by a failed write, and a clear is a write: all that follows is lost on reopening. */
  private torn = false;

  constructor(
    private readonly disk: Disk,
    records: Records,
  ) {
    this.visible = new Map(records);
    this.durable = new Map(records);
  }

  survivors(): Records {
    return new Map([...[...this.buried].filter(() => this.disk.random(2)), ...this.durable]);
  }

  write(batch: Put[]): Promise<void> {
    return this.disk.perform('write', (fails) => {
      // A write that fails may have reached the disk all the same.
      const lands = !this.torn && (!fails || this.disk.random(2) === 0);
      for (const { key, value } of batch) {
        if (!fails) this.visible.set(key, value);
        if (lands) this.durable.set(key, value);
      }
      this.torn ||= fails;
    });
  }

  async *scan(scan: Scan): AsyncIterable<Put> {
    const found = keysIn(this.visible, scan).map((key) => ({ key, value: this.visible.get(key) as Buffer }));
    await this.disk.perform('scan', () => scan.reverse && found.reverse());
    yield* found;
  }

  clear(bounds: Bounds): Promise<void> {
    return this.disk.perform('clear', (fails) => {
      const keys = keysIn(this.visible, bounds);
      for (const key of fails ? keys.slice(0, this.disk.random(keys.length)) : keys) {
        this.visible.delete(key);
        const value = this.durable.get(key);
        if (this.torn || !value) continue;
        this.buried.set(key, value);
        this.durable.delete(key);
      }
      this.torn ||= fails;
    });
  }

  compact(bounds: Bounds): Promise<void> {
    return this.disk.perform('compact', (fails) => {
      if (!fails) for (const key of keysIn(this.buried, bounds)) this.buried.delete(key);
    });
  }

  recover(): Promise<void> {
    return this.disk.perform('recover', (fails) => {
      if (fails) return;
      this.visible = new Map(this.durable);
      this.torn = false;
    });
  }

  close(): Promise<void> {
    return Promise.resolve();
  }
}
