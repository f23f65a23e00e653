import type { Row } from '../screen/row.ts';

export const PAGE_ROWS = 256;
const MISSING = ' [some scrollback is missing here]';

/** Rows are numbered in the order they left the screen. Page `n` holds those from `n * PAGE_ROWS`. */
export type Page = [index: number, rows: Row[]];
/** The scrollback is the rows from `start`. Those before `base` are in stored pages, and the rest in `recent`. */
export type HistoryState = { start: number; base: number; recent: Row[] };

/** A pane's scrollback. It holds only the rows that are not yet in a stored page, and never more than it can show. */
export class History {
  private first: number;
  private base: number;
  private recent: Row[];

  constructor(
    readonly limit: number,
    state: HistoryState = { start: 0, base: 0, recent: [] },
  ) {
    this.first = state.start;
    this.base = state.base;
    this.recent = [...state.recent];
  }

  get end(): number {
    return this.base + this.recent.length;
  }

  get start(): number {
    return Math.max(this.first, this.end - this.limit);
  }

  push(row: Row): void {
    this.recent.push(row);
    if (this.recent.length >= this.limit + 4 * PAGE_ROWS) this.release(this.start - (this.start % PAGE_ROWS));
  }

  clear(): void {
    this.first = this.end;
    this.recent.fill(' ');
  }

  /** The full pages to store, and the state that goes with them. Call `release(state.base)` once they are stored. */
  save(): { state: HistoryState; pages: Page[] } {
    const base = this.end - (this.end % PAGE_ROWS);
    const pages: Page[] = [];
    for (let from = this.base; from < base; from += PAGE_ROWS) {
      const offset = from - this.base;
      if (from + PAGE_ROWS > this.start) pages.push([from / PAGE_ROWS, this.recent.slice(offset, offset + PAGE_ROWS)]);
    }
    return { state: { start: this.start, base, recent: this.recent.slice(base - this.base) }, pages };
  }

  /** Lets go of the rows before a page boundary. */
  release(base: number): void {
    if (base <= this.base) return;
    this.recent = this.recent.slice(base - this.base);
    this.base = base;
  }

  /** The stored pages that `pages` needs, as a first index and one past the last. */
  pagesFor(from = this.start, to = this.end): [number, number] {
    return [Math.floor(Math.max(from, this.start) / PAGE_ROWS), Math.ceil(Math.min(to, this.base) / PAGE_ROWS)];
  }

  /**
   * The rows in a range, a page at a time, so that a reader who drops each leaves only short-lived garbage. A page that
   * is missing reads as one note and blank rows, so that numbers stay true.
   */
  *pages(stored: (index: number) => Row[] | undefined, from = 0, to = Infinity): Iterable<Row[]> {
    const [start, stop] = [Math.max(from, this.start), Math.min(to, this.end)];
    for (let base = start - (start % PAGE_ROWS); base < stop; base += PAGE_ROWS) {
      const page =
        base >= this.base
          ? this.recent.slice(base - this.base, base - this.base + PAGE_ROWS)
          : stored(base / PAGE_ROWS);
      const [first, end] = [Math.max(start - base, 0), Math.min(stop - base, PAGE_ROWS)];
      yield page?.slice(first, end) ?? Array.from({ length: end - first }, (_, at) => (at ? ' ' : MISSING));
    }
  }
}
