import { decode, isIntact } from './codec.ts';
import { type Event, parseFact } from './events.ts';
import { between, CONTROL, isPrecious, MANIFESTS, numberOf, type Range, TAILS, within } from './keys.ts';
import { isCorruption } from './level.ts';
import { merge } from './merge.ts';
import type { Put, Scan, Store, Stores } from './store.ts';

export type Damage = { range: string; problem: string };
/** An event as stored: `prev` is the sequence number of the one before it in the same range, or 0. */
export type Link = [prev: number, time: number, fact: unknown];

/** Reads a journal. A damaged record is reported and passed over, never returned. */
export class Reader {
  constructor(
    private readonly stores: Stores,
    private readonly onDamage: (damage: Damage) => void,
  ) {}

  /** Intact records in key order, from whichever store has them. */
  records(range: string, scan: Scan = within(range)): AsyncIterable<Put> {
    const { main, copy } = this.stores;
    if (!isPrecious(scan.gte)) return this.intact(main, range, scan);
    const sources = [...new Set([main, copy])].map((store) => this.intact(store, range, scan));
    return merge(sources, (a, b) => (a.key < b.key ? -1 : Number(a.key > b.key)) * (scan.reverse ? -1 : 1));
  }

  /** The numbered values of a range, such as checkpoints. The checksum and the format version vouch for the type. */
  async *values<T>(range: Range, scan?: Scan): AsyncIterable<[number, T]> {
    for await (const { key, value } of this.records(range, scan)) yield [numberOf(key), decode(value) as T];
  }

  /** The value with the highest number below `before`. */
  async latest<T>(range: Range, before?: number): Promise<T | undefined> {
    for await (const [, value] of this.values<T>(range, { ...between(range, 0, before), reverse: true })) return value;
    return undefined;
  }

  /** A range's events after `after`. `gap` marks one whose predecessor is missing. */
  async *events(range: Range, after = 0, before?: number): AsyncIterable<Event & { gap?: true }> {
    let last = after;
    for await (const [seq, [prev, time, fact]] of this.values<Link>(range, between(range, after + 1, before))) {
      const event = { seq, time, ...parseFact(fact) };
      const gap = prev > last;
      if (gap) this.onDamage({ range, problem: `events are missing between ${last} and ${seq}` });
      last = seq;
      yield gap ? { ...event, gap } : event;
    }
  }

  /** For each range of events, the sequence number of the last one written. */
  async tails(): Promise<Map<Range, number>> {
    const tails = new Map<Range, number>();
    for (const store of Object.values(this.stores)) {
      for await (const { key, value } of this.intact(store, TAILS, within(TAILS))) {
        const range = key.slice(TAILS.length);
        tails.set(range, Math.max(tails.get(range) ?? 0, decode(value) as number));
      }
    }
    return tails;
  }

  /** Reads every record of both stores, or until a deadline, so that any with a bad checksum is reported. */
  async checkAll(deadline = Infinity): Promise<void> {
    for (const store of Object.values(this.stores)) {
      for await (const _ of this.intact(store, '', { gte: '', lt: '\u{10ffff}' }))
        if (performance.now() > deadline) return;
    }
  }

  private async *intact(store: Store, range: string, scan: Scan): AsyncIterable<Put> {
    try {
      for await (const record of store.scan(scan)) {
        if (isIntact(record.key, record.value)) yield record;
        else this.onDamage({ range, problem: 'a record fails its checksum' });
      }
    } catch (error) {
      if (!isCorruption(error)) throw error;
      this.onDamage({ range, problem: 'a block cannot be read' });
    }
  }
}

/** Folds the control events before `before`, starting from the latest checkpoint that is intact. */
export async function foldControl<S extends { seq: number }>(
  reader: Reader,
  evolve: (state: S, event: Event) => S,
  initial: S,
  before?: number,
): Promise<{ state: S; replayed: number }> {
  let state = (await reader.latest<S>(MANIFESTS, before)) ?? initial;
  let replayed = 0;
  for await (const event of reader.events(CONTROL, state.seq, before)) {
    state = evolve(state, event);
    replayed++;
  }
  return { state, replayed };
}
