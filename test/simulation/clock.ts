import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Clock } from '../../src/journal/journal.ts';

const PATIENCE_MS = 3_600_000;

/** A clock that jumps to its next timer whenever nothing else can happen. */
export class SimulatedClock implements Clock {
  private time = 0;
  private timers: { at: number; call: () => void }[] = [];
  private halted = false;

  now = (): number => this.time;

  after(ms: number, call: () => void): () => void {
    const timer = { at: this.time + ms, call };
    this.timers.splice(this.timers.findLastIndex(({ at }) => at <= timer.at) + 1, 0, timer);
    return () => {
      this.timers = this.timers.filter((other) => other !== timer);
    };
  }

  sleep = (ms: number): Promise<void> => new Promise((resolve) => this.after(ms, resolve));

  /** No timer fires after this, as when the power has gone. */
  halt(): void {
    this.halted = true;
  }

  /** Lets time pass until the work is done or the clock is halted. It throws if the work hangs. */
  async run(work: Promise<unknown>): Promise<void> {
    let done = false;
    void Promise.allSettled([work]).then(() => {
      done = true;
    });
    for (await nextTurn(); !done && !this.halted; await nextTurn()) {
      const timer = this.timers.shift();
      if (!timer || timer.at > PATIENCE_MS) throw new Error('the work never ends');
      this.time = timer.at;
      timer.call();
    }
    if (done) await work;
  }
}
