import { decode } from '../../journal/codec.ts';
import type { ScreenEvent } from '../../journal/events.ts';
import { bufferOf } from '../../projector/buffer.ts';
import { type Colors, withAnswers } from '../../projector/replay/answers.ts';
import { ReplayBuffer } from '../../projector/replay/replay-buffer.ts';
import type { Retention } from '../../projector/replay/retention.ts';
import type { Row } from '../../projector/screen/row.ts';
import { hasRows, recordsOf } from './page-records.ts';
import type { ReplayStorage } from './storage.ts';

export type Storage = Pick<ReplayStorage, 'checkpoint' | 'tail' | 'pages' | 'save'> & { sync(): Promise<boolean> };

/** Events wait unparsed, and the buffer unloaded, until there is this much output or someone needs the result. */
const WAITING_BYTES = 64 << 10;
/** A busy pane gets a checkpoint after this much output, which bounds its replay. */
const CHECKPOINT_BYTES = 16 << 20;
/** Plain lines replay faster, and each checkpoint has to emulate a whole scrollback of them. */
const FLOOD_CHECKPOINT_BYTES = 64 << 20;
/** Or after this many events, which for a spinner comes first. */
const CHECKPOINT_EVENTS = 2000;

type Rows = (from?: number, to?: number) => Promise<Row[]>;
/** The scrollback a page at a time, where `read` gives the rows of a stored one. */
type Pages = (read: (record: Buffer) => Row[], from?: number, to?: number) => Promise<Iterable<Row[]>>;

/**
 * One pane's replay buffer, which is in memory only while it is in use. Calls take effect in the order they are made.
 * Stored events from `liveFrom` on are never read back: they arrive through `add`.
 */
export class Slot {
  private buffer: ReplayBuffer | null = null;
  private waiting: ScreenEvent[] = [];
  private waitingBytes = 0;
  private unsavedEvents = 0;
  private saved = { seq: 0, bytes: 0 };
  private retention: Retention | undefined;
  /** The stored state could not be read, so the buffer started blank and must never be saved over it. */
  private detached = false;
  private liveFrom = Infinity;
  private turn: Promise<unknown> = Promise.resolve();
  private saving: Promise<unknown> | null = null;

  constructor(
    private readonly pane: string,
    private readonly limit: number,
    private readonly storage: Storage,
    private readonly onFault: (error: unknown) => void,
    /** For a look at the past: the first event to leave out. */
    private readonly until?: number,
  ) {}

  /** With `colors`, the events hold a query, and this resolves to the answers. */
  add(events: ScreenEvent[], colors?: Colors): Promise<string> {
    return this.inTurn(async () => {
      this.liveFrom = Math.min(this.liveFrom, events[0]?.seq ?? Infinity);
      let answers = '';
      for (const event of events) {
        if (colors && event.type === 'output') {
          const buffer = await this.load();
          answers += withAnswers(buffer.settle(), colors, () => {
            buffer.apply(event);
            buffer.settle();
          });
        } else {
          this.waiting.push(event);
          if (event.type === 'output') this.waitingBytes += event.data.length;
        }
      }
      this.unsavedEvents += events.length;
      const isMany = this.unsavedEvents >= CHECKPOINT_EVENTS;
      const buffer = this.buffer || isMany || this.waitingBytes >= WAITING_BYTES ? await this.load() : null;
      const dueAt = this.saved.bytes + (buffer?.isFlooded ? FLOOD_CHECKPOINT_BYTES : CHECKPOINT_BYTES);
      if (buffer && !this.saving && (isMany || buffer.bytes >= dueAt)) void this.save(buffer, false);
      return answers;
    });
  }

  /** Reads the buffer as it is after every event added so far. */
  read<T>(use: (buffer: ReplayBuffer, rows: Rows, pages: Pages) => T | Promise<T>): Promise<T> {
    return this.inTurn(async () => {
      await this.saving;
      const buffer = await this.load();
      const { history } = buffer;
      const pages: Pages = async (read, from = 0, to = Infinity) => {
        const stored = await this.storage.pages(this.pane, ...history.pagesFor(from, to));
        const records = new Map(stored.filter(hasRows));
        const decoded = (index: number) => {
          const record = records.get(index);
          return record && read(bufferOf(record));
        };
        return history.pages(decoded, from, to);
      };
      const rows: Rows = async (from, to) => [...(await pages((record) => decode(record) as Row[], from, to))].flat();
      return use(buffer, rows, pages);
    });
  }

  /** Stores the buffer and lets go of it. Resolves to false if the disk would not take it. */
  rest(): Promise<boolean> {
    return this.inTurn(async () => {
      await this.saving;
      if (!this.buffer && !this.waiting.length) return true;
      const buffer = await this.load();
      const stored = this.detached
        ? await this.storage.sync()
        : buffer.seq === this.saved.seq || (await this.save(buffer, true));
      if (stored) {
        this.buffer = null;
        this.detached = false;
        this.liveFrom = Infinity;
      }
      return stored;
    });
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.turn.then(work);
    this.turn = result.then(() => undefined, this.onFault);
    return result;
  }

  private async load(): Promise<ReplayBuffer> {
    this.buffer ??= await this.replay().catch((error) => {
      this.onFault(error);
      this.detached = true;
      return new ReplayBuffer(this.limit);
    });
    this.waitingBytes = 0;
    for (const event of this.waiting.splice(0)) this.apply(this.buffer, event);
    return this.buffer;
  }

  private async replay(): Promise<ReplayBuffer> {
    const checkpoint = await this.storage.checkpoint(this.pane, this.until);
    const buffer = new ReplayBuffer(this.limit, checkpoint);
    this.retention = checkpoint?.retention;
    this.saved = { seq: buffer.seq, bytes: buffer.bytes };
    for (;;) {
      const tail = await this.storage.tail(this.pane, buffer.seq, Math.min(this.liveFrom, this.until ?? 1e12 - 1));
      if (!tail.length) return buffer;
      for (const event of tail) this.apply(buffer, event);
    }
  }

  /** Output that makes the emulator throw is passed over, so that it cannot fail every later replay too. */
  private apply(buffer: ReplayBuffer, event: ScreenEvent): void {
    try {
      if (event.seq > buffer.seq) buffer.apply(event);
    } catch (error) {
      this.onFault(error);
    }
  }

  private save(buffer: ReplayBuffer, isQuiet: boolean): Promise<boolean> {
    this.unsavedEvents = 0;
    if (this.detached) return Promise.resolve(false);
    const { checkpoint, pages } = buffer.checkpoint();
    this.saved = { ...this.saved, bytes: checkpoint.bytes };
    const saving = this.storage
      .save(this.pane, checkpoint, recordsOf(this.pane, pages), this.retention, isQuiet)
      .then((retention) => {
        if (!retention) return false;
        this.retention = retention;
        this.saved = { seq: checkpoint.seq, bytes: checkpoint.bytes };
        buffer.history.release(checkpoint.history.base);
        return true;
      });
    this.saving = saving.catch(this.onFault).finally(() => {
      this.saving = null;
    });
    return saving;
  }
}
