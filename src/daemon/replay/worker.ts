// The thread that parses output, so that the one that reads PTYs and relays keys never has to.
import { type MessagePort, workerData } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import type { ScreenEvent } from '../../journal/events.ts';
import type { Colors } from '../../projector/replay/answers.ts';
import { capture } from '../../projector/replay/capture.ts';
import { search, sieveOf } from '../../projector/replay/search.ts';
import { type Signal, scanBytes } from '../../projector/replay/signals.ts';
import { collectEvery } from '../collector.ts';
import { sift } from './sift.ts';
import { Slot, type Storage } from './slot.ts';

export type Host = Storage & { fault(pane: string, error: string): void };
export type Folded = { signals: Signal[]; answers: string };
export type Replays = typeof replays;

/** A pane that has been quiet and unread for this long leaves memory. */
const QUIET_MS = 1500;
/** One that has printed much holds megabytes of rows, so it leaves sooner. */
const HEAVY_BYTES = 512 << 10;
const HEAVY_QUIET_MS = 100;
/** A full collection is worth its few milliseconds after this much output. */
const COLLECT_BYTES = 2 << 20;

/** `bytes` is the output since the pane last went to rest. */
type Entry = { slot: Slot; carry: string; bytes: number; timer?: NodeJS.Timeout };
const entries = new Map<string, Entry>();
const { scrollback, port } = workerData as { scrollback: number; port: MessagePort };
/** Panes go to rest one at a time, so that a hundred that fall quiet together are never all loaded. */
let resting: Promise<unknown> = Promise.resolve();

/** Left alone, V8 lets the buffers of dozens of resting panes pile up, and malloc never gives that peak back. */
const collectAfter = collectEvery(COLLECT_BYTES, 'all');

const faultOf = (pane: string) => (error: unknown) =>
  void host.fault(pane, error instanceof Error ? `${error.stack}` : String(error));

function restAfter(ms: number, pane: string, entry: Entry): void {
  const rest = async () => {
    if (entries.get(pane) !== entry) return;
    const { bytes } = entry;
    entry.bytes = 0;
    if (await entry.slot.rest()) collectAfter(bytes);
    else restAfter(QUIET_MS, pane, entry);
  };
  clearTimeout(entry.timer);
  entry.timer = setTimeout(() => {
    resting = resting.then(rest).catch(faultOf(pane));
  }, ms);
}

/** Also puts off the pane's rest. */
function entryOf(pane: string, addedBytes = 0): Entry {
  const entry = entries.get(pane) ?? { slot: new Slot(pane, scrollback, host, faultOf(pane)), carry: '', bytes: 0 };
  entries.set(pane, entry);
  entry.bytes += addedBytes;
  restAfter(entry.bytes >= HEAVY_BYTES ? HEAVY_QUIET_MS : QUIET_MS, pane, entry);
  return entry;
}

const replays = {
  async fold(pane: string, events: ScreenEvent[], colors: Colors): Promise<Folded> {
    const bytes = events.reduce((sum, event) => sum + (event.type === 'output' ? event.data.length : 0), 0);
    const entry = entryOf(pane, bytes);
    const signals: Signal[] = [];
    let asks = false;
    for (const event of events) {
      if (event.type !== 'output') continue;
      const scanned = scanBytes(entry.carry, event.data);
      entry.carry = scanned.carry;
      asks ||= scanned.asks;
      signals.push(...scanned.signals);
    }
    return { signals, answers: await entry.slot.add(events, asks ? colors : undefined) };
  },

  capture: (pane: string, history: boolean, ansi: boolean) =>
    entryOf(pane).slot.read(async (buffer, rows) =>
      history ? capture(buffer.settle(), await rows(), ansi) : capture(buffer.peek(), null, ansi),
    ),

  rows: (pane: string, before: number | undefined, count: number) =>
    entryOf(pane).slot.read(async (buffer, rows) => {
      const screen = buffer.settle();
      const end = before ?? buffer.history.end;
      const covered = before === undefined ? screen.coveredRows() : [];
      const first = Math.max(end - count, buffer.history.start);
      return {
        rows: [...(await rows(first, end)), ...covered],
        first,
        next: first > buffer.history.start ? first : null,
      };
    }),

  search: (pane: string, text: string, latest = Infinity) =>
    entryOf(pane).slot.read(async (buffer, _, pages) => {
      const screen = buffer.settle();
      const sieve = sieveOf(text);
      const scrollback = await pages((record) => sift(record, sieve));
      function* all() {
        yield* scrollback;
        yield* [screen.coveredRows(), screen.rows()];
      }
      return search(all(), text, buffer.history).slice(-latest);
    }),

  snapshot: (pane: string) => entryOf(pane).slot.read((buffer) => buffer.peek().save()),

  screenAt: (pane: string, seq: number) =>
    new Slot(pane, 0, host, faultOf(pane), seq + 1).read((buffer) => buffer.peek().save()),

  /** Stores a pane's buffer now. Resolves to false if the disk would not take it. */
  store: async (pane: string) => (await entries.get(pane)?.slot.rest()) ?? true,

  /** Stores the buffer of a pane that gets no more events, and forgets the pane. */
  async retire(pane: string): Promise<boolean> {
    const entry = entries.get(pane);
    if (entry && !(await entry.slot.rest())) return false;
    clearTimeout(entry?.timer);
    entries.delete(pane);
    return true;
  },
};

const host = createBirpc<Host, Replays>(replays, {
  post: (message) => port.postMessage(message),
  on: (receive) => port.on('message', receive),
  timeout: -1,
});
