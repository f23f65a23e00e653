import type { ScreenEvent } from '../../journal/events.ts';
import { between, checkpointsOf, keyOf, numberOf, pagesOf, streamOf } from '../../journal/keys.ts';
import { bufferOf } from '../../projector/buffer.ts';
import { PAGE_ROWS } from '../../projector/replay/history.ts';
import type { Checkpoint, StoredCheckpoint } from '../../projector/replay/replay-buffer.ts';
import { retain } from '../../projector/replay/retention.ts';
import type { Recorder } from '../recorder.ts';
import type { PageRecord } from './page-records.ts';

const TAIL_BYTES = 4 << 20;
const TAIL_EVENTS = 10_000;
/** Deleted output frees no disk until it is compacted, which is worth doing after this much. */
const COMPACT_BYTES = 16 << 20;
/** Compacting costs a flood more than parsing it does, so it is put off. */
const COMPACT_IN_FLOOD_BYTES = 128 << 20;

const rangesOf = (pane: string) => [streamOf(pane), pagesOf(pane), checkpointsOf(pane)];

/** Where replay buffers keep what is not in memory: the journal or, for a private pane, the daemon's own memory. */
export class ReplayStorage {
  private readonly unstored = new Map<string, { checkpoint: StoredCheckpoint; pages: Map<number, Uint8Array> }>();
  private readonly deletedBytes = new Map<string, number>();
  private cleaning: Promise<unknown> = Promise.resolve();

  constructor(private readonly recorder: Recorder) {}

  /** The latest, or the latest before an event. */
  async checkpoint(pane: string, before?: number): Promise<StoredCheckpoint | undefined> {
    if (this.recorder.isPrivate(pane)) return this.unstored.get(pane)?.checkpoint;
    const { reader } = this.recorder;
    const stored = await reader.latest<StoredCheckpoint>(checkpointsOf(pane), before);
    if (stored || before) return stored;
    // Damage may have taken every checkpoint and left the pages.
    const indexes: number[] = [];
    for await (const [index] of reader.values(pagesOf(pane))) indexes.push(index);
    if (!indexes.length) return undefined;
    const history = { start: (indexes[0] ?? 0) * PAGE_ROWS, base: ((indexes.at(-1) ?? 0) + 1) * PAGE_ROWS, recent: [] };
    const origin = { seq: 0, bytes: 0 };
    return { ...origin, screen: null, history, guarded: false, cleared: 0, retention: { marks: [], trimmed: origin } };
  }

  /** The next few stored events between two sequence numbers, with a marker where some are missing. */
  async tail(pane: string, after: number, before: number): Promise<ScreenEvent[]> {
    const events: ScreenEvent[] = [];
    let bytes = 0;
    for await (const { gap, ...event } of this.recorder.reader.events(streamOf(pane), after, before)) {
      if (gap) events.push({ type: 'output.dropped', pane, seq: event.seq - 1, time: event.time });
      events.push(event as ScreenEvent);
      if (event.type === 'output') bytes += event.data.length;
      if (bytes >= TAIL_BYTES || events.length >= TAIL_EVENTS) break;
    }
    return events;
  }

  async pages(pane: string, from: number, before: number): Promise<PageRecord[]> {
    const kept = this.unstored.get(pane)?.pages;
    if (kept) return [...kept].filter(([index]) => index >= from && index < before);
    const pages: PageRecord[] = [];
    const range = pagesOf(pane);
    for await (const { key, value } of this.recorder.reader.records(range, between(range, from, before)))
      pages.push([numberOf(key), value]);
    return pages;
  }

  /** Stores a checkpoint, then deletes what it makes needless. Resolves to it as stored, or null if that failed. */
  async save(
    pane: string,
    fresh: Checkpoint,
    pages: PageRecord[],
    previous?: StoredCheckpoint['retention'],
    isQuiet = true,
  ) {
    const retention = retain(previous, fresh);
    const checkpoint: StoredCheckpoint = { ...fresh, retention };
    const firstPage = Math.floor(fresh.history.start / PAGE_ROWS);
    if (this.recorder.isPrivate(pane)) {
      const all = [...(this.unstored.get(pane)?.pages ?? []), ...pages];
      this.unstored.set(pane, { checkpoint, pages: new Map(all.filter(([index]) => index >= firstPage)) });
      return retention;
    }
    const saved = await this.recorder.journal.put(
      [{ key: keyOf(checkpointsOf(pane), fresh.seq), value: checkpoint }],
      pages.map(([index, record]) => ({ key: keyOf(pagesOf(pane), index), value: bufferOf(record) })),
    );
    if (!saved) return null;
    this.cleaning = this.cleaning.then(() => this.clean(pane, retention, previous, firstPage, isQuiet));
    return retention;
  }

  /** Makes what has been deleted of a pane leave the disk. */
  async compact(pane: string): Promise<boolean> {
    await this.cleaning;
    let done = true;
    for (const range of rangesOf(pane)) done &&= await this.recorder.journal.compact(between(range, 0));
    return done;
  }

  /** Erases all that is stored of a closed pane's screen. */
  async erase(pane: string): Promise<boolean> {
    this.deletedBytes.delete(pane);
    if (this.unstored.delete(pane)) return true;
    await this.cleaning;
    // The checkpoints go last: they are what tells the deleted events from damage.
    let done = await this.recorder.dropRange(streamOf(pane));
    for (const range of rangesOf(pane)) done &&= await this.recorder.journal.clear(between(range, 0));
    return done && this.compact(pane);
  }

  private async clean(
    pane: string,
    now: StoredCheckpoint['retention'],
    before: typeof now | undefined,
    firstPage: number,
    isQuiet: boolean,
  ) {
    const { journal } = this.recorder;
    const { trimmed, marks } = now;
    if (firstPage > 0) await journal.clear(between(pagesOf(pane), 0, firstPage));
    if (marks[0]?.seq !== before?.marks[0]?.seq)
      await journal.clear(between(checkpointsOf(pane), 0, marks[0]?.seq ?? 0));
    if (trimmed.seq === (before?.trimmed.seq ?? 0)) return;
    const output = between(streamOf(pane), 0, trimmed.seq + 1);
    await journal.clear(output);
    const deleted = (this.deletedBytes.get(pane) ?? 0) + trimmed.bytes - (before?.trimmed.bytes ?? 0);
    const isDue = deleted >= (isQuiet ? COMPACT_BYTES : COMPACT_IN_FLOOD_BYTES);
    this.deletedBytes.set(pane, isDue ? 0 : deleted);
    if (isDue) await journal.compact(output);
  }
}
