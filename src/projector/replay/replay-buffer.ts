import type { ScreenEvent } from '../../journal/events.ts';
import { evolveScreen } from '../screen/evolve.ts';
import { Screen, type Scrollback } from '../screen/screen.ts';
import type { ScreenState } from '../screen/state.ts';
import { Flood } from './flood.ts';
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

/** A pane's screen and scrollback, folded from its events. The result never depends on when a flood is skipped. */
export class ReplayBuffer {
  readonly history: History;
  seq: number;
  /** How much the pane has ever printed. */
  bytes: number;
  private current: Screen;
  /** From a restore until the user's first input, a program's request to clear the scrollback is ignored. */
  private guarded: boolean;
  private cleared: number;
  private readonly flood: Flood;
  private readonly scrollback: Scrollback = {
    push: (row) => this.history.push(row),
    clear: () => this.guarded || this.history.clear(),
  };

  constructor(limit: number, checkpoint?: Checkpoint, shedBytes?: number) {
    this.flood = new Flood(limit, shedBytes);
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

  get isFlooded(): boolean {
    return this.flood.isWaiting;
  }

  apply(event: ScreenEvent): void {
    this.seq = event.seq;
    if (event.type === 'output') {
      this.bytes += event.data.length;
      this.flood.add(this.current, event.data);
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
    this.flood.drain(this.current);
    return this.current;
  }

  /** The screen as `settle` would leave it. A flood stays waiting, since only its history is costly to work out. */
  peek(): Screen {
    if (!this.isFlooded) return this.settle();
    const copy = Screen.load(this.current.save());
    for (const part of this.flood.parts(copy, 0)) copy.write(part);
    return copy;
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
}
