import type { ScreenEvent } from '../../journal/events.ts';
import { evolveScreen } from '../screen/evolve.ts';
import { Screen, type Scrollback } from '../screen/screen.ts';
import type { ScreenState } from '../screen/state.ts';
import { longRuns, looksPlain, standIn } from './flood.ts';
import { History, type HistoryState, type Page } from './history.ts';
import type { Mark, Retention } from './retention.ts';

/** A replay buffer as of the event `seq`. With its pages, it stands for every event up to that one. */
export type Checkpoint = Mark & {
  /** Null in a stand-in for checkpoints that were lost, which has only their pages. */
  screen: ScreenState | null;
  history: HistoryState;
  guarded: boolean;
  /** The last `pane.cleared`, before which nothing may be kept. */
  cleared: number;
};
export type StoredCheckpoint = Checkpoint & { retention: Retention };

/** How much output may wait: a little where all of it has to be parsed, and much where most may be skipped. */
const EAGER_BYTES = 128 << 10;
const FLOOD_BYTES = 2 << 20;
/** Lines longer than this on average are parsed as they come, not kept waiting for a chance to skip them. */
const MAX_WAITING_BYTES_A_LINE = 400;

/**
 * A pane's screen and scrollback, folded from its events. Output waits until something reads the result or there is
 * much of it, which lets a flood be skipped. The result never depends on when that happens.
 */
export class ReplayBuffer {
  readonly history: History;
  seq: number;
  /** How much the pane has ever printed. */
  bytes: number;
  private current: Screen;
  /** From a restore until the user's first input, a program's request to clear the scrollback is ignored. */
  private guarded: boolean;
  private cleared: number;
  private backlog: Uint8Array[] = [];
  private addedBytes = 0;
  private keptBytes = 0;
  private readonly scrollback: Scrollback = {
    push: (row) => this.history.push(row),
    clear: () => this.guarded || this.history.clear(),
  };

  constructor(
    limit: number,
    checkpoint?: Checkpoint,
    private readonly floodBytes = FLOOD_BYTES,
  ) {
    this.history = new History(limit, checkpoint?.history);
    this.seq = checkpoint?.seq ?? 0;
    this.bytes = checkpoint?.bytes ?? 0;
    this.guarded = checkpoint?.guarded ?? false;
    this.cleared = checkpoint?.cleared ?? 0;
    // The size matters only if damage has taken the event that gives it.
    this.current = checkpoint?.screen
      ? Screen.load(checkpoint.screen, this.scrollback)
      : new Screen(120, 40, this.scrollback);
  }

  apply(event: ScreenEvent): void {
    this.seq = event.seq;
    if (event.type === 'output') {
      this.bytes += event.data.length;
      this.enqueue(event.data);
      return;
    }
    this.current = evolveScreen(this.settle(), event, this.scrollback);
    if (event.type === 'pane.started') this.guarded = event.divider !== null;
    if (event.type === 'pane.touched') this.guarded = false;
    if (event.type === 'pane.cleared') {
      this.history.clear();
      this.cleared = event.seq;
    }
  }

  /** Folds in all waiting output. The screen and the history are current until the next event. */
  settle(): Screen {
    this.advance(false);
    return this.current;
  }

  /** The screen as `settle` would leave it. A flood stays waiting, since only its history is costly to work out. */
  peek(): ScreenState {
    if (this.addedBytes + this.keptBytes < Math.min(EAGER_BYTES, this.floodBytes)) return this.settle().save();
    const copy = Screen.load(this.current.save());
    const bytes = Buffer.concat(this.backlog);
    for (const part of skipFloods(copy, bytes, bytes.toString('latin1'), 2 * copy.terminal.rows)) copy.write(part);
    return copy.save();
  }

  checkpoint(): { checkpoint: Checkpoint; pages: Page[] } {
    const screen = this.settle().save();
    const { state, pages } = this.history.save();
    return {
      checkpoint: {
        seq: this.seq,
        bytes: this.bytes,
        screen,
        history: state,
        guarded: this.guarded,
        cleared: this.cleared,
      },
      pages,
    };
  }

  private enqueue(data: Uint8Array): void {
    this.backlog.push(data);
    this.addedBytes += data.length;
    if (this.addedBytes >= Math.max(this.floodBytes, this.keptBytes)) this.advance(true);
    else if (this.addedBytes >= EAGER_BYTES && !this.keptBytes) {
      const sample = Buffer.from(data.subarray(0, 2048)).toString('latin1');
      if (!looksPlain(sample)) this.advance(false);
    }
  }

  /** Parses the backlog, less what can be skipped. With `mayWait`, plain lines at its end stay in it. */
  private advance(mayWait: boolean): void {
    if (!this.backlog.length) return;
    const screen = this.current;
    const bytes = Buffer.concat(this.backlog.splice(0));
    this.addedBytes = this.keptBytes = 0;
    // One screenful clears what was under the cursor, and another is still on display at the end.
    const lines = this.history.limit + 2 * screen.terminal.rows;
    const room = lines * MAX_WAITING_BYTES_A_LINE;
    const text = bytes.length > lines ? bytes.toString('latin1') : '';
    const [skipped, rest] = skipFloods(screen, bytes, text, lines);
    if (mayWait && rest.length + skipped.length < room && looksPlain(text.slice(-2048))) {
      this.backlog = [Buffer.concat([skipped, rest])];
      this.keptBytes = skipped.length + rest.length;
    } else {
      screen.write(skipped);
      screen.write(rest);
    }
  }
}

/**
 * Writes `bytes` up to their last run of more than `lines` plain lines. Returns what is left to write: a stand-in for
 * the start of that run, and the rest. `text` is the same bytes.
 */
function skipFloods(screen: Screen, bytes: Buffer, text: string, lines: number): [skipped: Buffer, rest: Buffer] {
  let done = 0;
  let skipped: Buffer = Buffer.alloc(0);
  for (const { start, keep } of longRuns(text, lines)) {
    screen.write(skipped);
    screen.write(bytes.subarray(done, start));
    const skips = screen.scrollsPlainly;
    skipped = Buffer.from(skips ? standIn(text.slice(start, keep)) : '', 'latin1');
    done = skips ? keep : start;
  }
  return [skipped, bytes.subarray(done)];
}
