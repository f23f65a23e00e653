import { decode, encode } from './codec.ts';
import type { Fact } from './events.ts';
import { ARCHIVE, CONTROL, keyOf, MANIFESTS, numberOf, paneOf, type Range, rangeOf, TAILS, within } from './keys.ts';
import { type Link, Reader } from './reader.ts';
import type { Put, Store, Stores } from './store.ts';

/** For a range of events, the sequence number up to which they were deleted on purpose. */
export type Trimmed = (reader: Reader, range: Range) => Promise<number>;

const BATCH_RECORDS = 1000;
const record = (key: string, value: unknown): Put => ({ key, value: encode(key, value) });

async function writeAll(records: AsyncIterable<Put>, stores: Store[]): Promise<void> {
  const batch: Put[] = [];
  const flush = (puts: Put[]) => Promise.all(stores.map((store) => store.write(puts)));
  for await (const put of records) if (batch.push(put) >= BATCH_RECORDS) await flush(batch.splice(0));
  await flush(batch);
}

/** Gives the copy the events of a last batch that reached only the main store. */
export async function catchUpCopy({ main, copy }: Stores, after: number): Promise<void> {
  const reader = new Reader({ main, copy: main }, () => undefined);
  for (const range of [CONTROL, ARCHIVE, MANIFESTS]) {
    await writeAll(reader.records(range, { gte: keyOf(range, after + 1), lt: `${range}~` }), [copy]);
  }
  await writeAll(reader.records(TAILS + CONTROL), [copy]);
}

/**
 * Makes two rebuilt stores whole again, and returns what could not be brought back, in words. Each gets the control
 * records that only the other has. A gap in a pane's output is marked, so that it shows and is not damage any more.
 */
export async function mend(stores: Stores, trimmed: Trimmed): Promise<string[]> {
  const { main, copy } = stores;
  const reader = new Reader(stores, () => undefined);
  for (const range of [CONTROL, ARCHIVE, MANIFESTS]) await writeAll(reader.records(range), [main, copy]);

  const tails = await reader.tails();
  for await (const { key } of reader.records('o/')) tails.set(rangeOf(key), tails.get(rangeOf(key)) ?? 0);
  const lost = new Set<string>();
  for (const range of new Set([CONTROL, ARCHIVE, ...tails.keys()])) {
    const pane = paneOf(range);
    const fixes: Put[] = [];
    let last = await trimmed(reader, range);
    const bridge = (seq: number, time: number) => {
      const fact: Fact = pane
        ? { type: 'output.dropped', pane }
        : { type: 'journal.salvaged', keptAt: '', lost: ['events'] };
      fixes.push(record(keyOf(range, seq), [last, time, fact] satisfies Link));
      lost.add(pane ? `some output of pane ${pane}` : `control events ${last + 1} to ${seq}`);
      last = seq;
    };
    let time = 0;
    for await (const { key, value } of reader.records(range, { gte: keyOf(range, last + 1), lt: within(range).lt })) {
      const [prev, at] = decode(value) as Link;
      if (prev > last) bridge(prev, at);
      [last, time] = [numberOf(key), at];
    }
    if ((tails.get(range) ?? 0) > last) bridge(tails.get(range) ?? 0, time);
    if (last) fixes.push(record(TAILS + range, last));
    for (const store of pane ? [main] : [main, copy]) await store.write(fixes);
  }
  return [...lost];
}
