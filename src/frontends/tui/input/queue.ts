import type { Token } from './tokens.ts';

/** Longer than the daemon waits for a slow disk before it answers. */
const ANSWER_MS = 12_000;
/** What is waited for may never come: a pane can close before any state lists it. */
const CONDITION_MS = 3000;

/**
 * Input in the order it came. It waits while an earlier key is still taking effect, so that keys sent in one burst do
 * what they would do if typed slowly.
 */
export class InputQueue {
  private tokens: Token[] = [];
  private holds = 0;
  private readonly conditions = new Set<() => void>();
  private closed = false;

  constructor(private readonly sink: { handle(token: Token): void; flush(): void }) {}

  add(tokens: Token[]): void {
    const all = this.tokens.concat(tokens);
    let at = 0;
    while (at < all.length && !this.holds && !this.closed) this.sink.handle(all[at++] as Token);
    this.tokens = all.slice(at);
    this.sink.flush();
  }

  /** Holds input back until some work is over, however it ends. */
  during<T>(work: Promise<T>): Promise<T> {
    this.holds++;
    let timer: NodeJS.Timeout | undefined;
    const tooLong = new Promise((resolve) => {
      timer = setTimeout(resolve, ANSWER_MS).unref();
    });
    void Promise.race([Promise.allSettled([work]), tooLong]).then(() => {
      clearTimeout(timer);
      this.holds--;
      this.add([]);
    });
    return work;
  }

  /** Resolves once something is so, as found by `recheck`, or has been waited for too long. */
  until(isSo: () => boolean): Promise<void> {
    return new Promise((resolve) => {
      const end = () => {
        clearTimeout(timer);
        this.conditions.delete(check);
        resolve();
      };
      const check = () => isSo() && end();
      const timer = setTimeout(end, CONDITION_MS).unref();
      this.conditions.add(check);
      check();
    });
  }

  recheck(): void {
    for (const check of this.conditions) check();
  }

  close(): void {
    this.closed = true;
  }
}
