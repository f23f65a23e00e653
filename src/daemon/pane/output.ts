import { Subject } from 'rxjs';
import type { ScreenFact } from '../../journal/events.ts';
import { QUERY } from '../../projector/replay/signals.ts';
import { collectEvery } from '../collector.ts';
import type { Daemon } from '../daemon.ts';
import type { Folded } from '../replay/worker.ts';

/** Output is journaled and folded in batches. Viewers get it at once. */
const BATCH_MS = 40;
const BATCH_BYTES = 128 << 10;
/** With this much waiting to be parsed, the pane is not read until the worker has caught up. */
const MAX_UNFOLDED_BYTES = 4 << 20;
/** A program that waits for an answer has its query at the very end of what it wrote. */
const TAIL_BYTES = 160;

/** Batches are gathered in memory that is used again, since collecting a flood's garbage would hold up keys. */
const spare: Buffer[] = [];
const MAX_SPARE = 32;
/** Buffers fill little of the heap, so V8 would leave them to a full collection, which takes ten times as long. */
const collectAfter = collectEvery(2 << 20, 'young');

type OutputListener = { folded(result: Folded): void; setPaused(paused: boolean): void };

/** Carries one pane's screen events, in one order, to its viewers, the journal and its replay buffer. */
export class Output {
  /** An item's bytes are valid only during its delivery. */
  readonly live$ = new Subject<ScreenFact>();
  private staged: Buffer | null = null;
  private bytes = 0;
  private unfolded = 0;
  private muted = false;

  constructor(
    private readonly pane: string,
    private readonly daemon: Pick<Daemon, 'recorder' | 'replay' | 'log' | 'colors'>,
    private readonly listener: OutputListener,
  ) {}

  /** Takes one read of the PTY, which is never more than a batch. */
  read(data: Buffer): void {
    if (this.muted) return;
    if (this.live$.observed) this.live$.next({ type: 'output', pane: this.pane, data });
    if (this.bytes + data.length > BATCH_BYTES) this.flush();
    this.staged ??= spare.pop() ?? Buffer.allocUnsafeSlow(BATCH_BYTES);
    this.bytes += data.copy(this.staged, this.bytes);
    if (isUrgent(data)) this.flush();
    else flushSoon(this);
  }

  /** Records a fact that did not come from the PTY, after the output that came before it. */
  record(fact: ScreenFact): void {
    this.flush();
    this.live$.next(fact);
    this.send(fact, 0);
  }

  /** After this, the journal and the replay buffer have been given all that was read. */
  flush(): void {
    const { staged } = this;
    if (!staged) return;
    // Not from the shared pool, all of which would be copied to the worker.
    const data = Buffer.allocUnsafeSlow(this.bytes);
    staged.copy(data);
    if (spare.length < MAX_SPARE) spare.push(staged);
    [this.staged, this.bytes] = [null, 0];
    this.send({ type: 'output', pane: this.pane, data }, data.length);
    collectAfter(data.length);
  }

  /** Discards all further output. */
  mute(): void {
    this.flush();
    this.muted = true;
  }

  private send(fact: ScreenFact, size: number): void {
    const { recorder, replay, log, colors } = this.daemon;
    this.count(size);
    replay.calls
      .fold(this.pane, [recorder.record(fact)], colors)
      .then((result) => this.listener.folded(result))
      .catch((error) => log(`output of ${this.pane} was not folded`, error))
      .finally(() => this.count(-size));
  }

  private count(change: number): void {
    const wasOver = this.unfolded > MAX_UNFOLDED_BYTES;
    this.unfolded += change;
    if (this.unfolded > MAX_UNFOLDED_BYTES !== wasOver) this.listener.setPaused(!wasOver);
  }
}

const due = new Set<Output>();

/** One timer serves all panes, so that many spinners wake the threads together and not each by itself. */
function flushSoon(output: Output): void {
  if (!due.size) {
    setTimeout(() => {
      const all = [...due];
      due.clear();
      for (const each of all) each.flush();
    }, BATCH_MS);
  }
  due.add(output);
}

function isUrgent(data: Buffer): boolean {
  const tail = data.toString('latin1', Math.max(0, data.length - TAIL_BYTES));
  return tail.includes('\x1b]775') || QUERY.test(tail);
}
