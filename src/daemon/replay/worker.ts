// The thread that parses output, so that the one that reads PTYs and relays keys never has to.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import type { ScreenEvent } from '../../journal/events.ts';
import type { Colors } from '../../projector/replay/answers.ts';
import { capture } from '../../projector/replay/capture.ts';
import { type Signal, scan } from '../../projector/replay/signals.ts';
import { Slot, type Storage } from './slot.ts';

export type Host = Storage & { fault(pane: string, error: string): void };
export type Folded = { signals: Signal[]; answers: string };
export type Replays = typeof replays;

/** A pane that has been quiet and unread for this long leaves memory. */
const QUIET_MS = 1500;

type Entry = { slot: Slot; carry: string; timer: NodeJS.Timeout };
const entries = new Map<string, Entry>();
const { scrollback } = workerData as { scrollback: number };
/** Panes go to rest one at a time, so that a hundred that fall quiet together are never all loaded. */
let resting: Promise<unknown> = Promise.resolve();

function entryOf(pane: string): Entry {
  let entry = entries.get(pane);
  if (!entry) {
    const fault = (error: unknown) => void host.fault(pane, error instanceof Error ? `${error.stack}` : String(error));
    const slot = new Slot(pane, scrollback, host, fault);
    const rest = async () => {
      if (entries.get(pane)?.slot === slot && !(await slot.rest())) timer.refresh();
    };
    const timer = setTimeout(() => {
      resting = resting.then(rest).catch(fault);
    }, QUIET_MS);
    entry = { slot, carry: '', timer };
    entries.set(pane, entry);
  }
  entry.timer.refresh();
  return entry;
}

const replays = {
  async fold(pane: string, events: ScreenEvent[], colors: Colors): Promise<Folded> {
    const entry = entryOf(pane);
    const signals: Signal[] = [];
    let asks = false;
    for (const event of events) {
      if (event.type !== 'output') continue;
      const { buffer, byteOffset, length } = event.data;
      const scanned = scan(entry.carry, Buffer.from(buffer, byteOffset, length).toString('latin1'));
      entry.carry = scanned.carry;
      asks ||= scanned.asks;
      signals.push(...scanned.signals);
    }
    return { signals, answers: await entry.slot.add(events, asks ? colors : undefined) };
  },

  capture: (pane: string, history: boolean, ansi: boolean) =>
    entryOf(pane).slot.read(async (buffer, rows) => capture(buffer.settle(), history ? await rows() : null, ansi)),

  snapshot: (pane: string) => entryOf(pane).slot.read((buffer) => buffer.settle().save()),

  /** Stores a pane's buffer, and forgets the pane. */
  async retire(pane: string): Promise<void> {
    const entry = entries.get(pane);
    if (!entry || !(await entry.slot.rest())) return;
    clearTimeout(entry.timer);
    entries.delete(pane);
  },
};

const port = parentPort as MessagePort;
const host = createBirpc<Host, Replays>(replays, {
  post: (message) => port.postMessage(message),
  on: (receive) => port.on('message', receive),
  timeout: -1,
});
