import type { Place } from '../../../../projector/replay/search.ts';
import { ansiOf, isContinuation, type Row } from '../../../../projector/screen/row.ts';
import type { Calls } from '../../../../protocol/calls.ts';

const PAGE_ROWS = 300;
const MAX_PAGE_ROWS = 10_000;

/** `row` is the daemon's number for its first row, which is how pages are joined without a gap or a double. */
export type Line = { row: number; ansi: string };

/** The end of a pane's scrollback, read backwards a page at a time. */
export class PastRows {
  isComplete = false;
  private first = 0;
  private rows: Row[] = [];

  constructor(private readonly pane: string) {}

  /** Reads the last page in place of all that it has. */
  async readLatest(client: Calls): Promise<void> {
    this.take(await client.request('rows', { pane: this.pane, count: PAGE_ROWS }), []);
  }

  /** Reads at least one older page, and on until it has a row. */
  async readOlder(client: Calls, until = this.first): Promise<void> {
    do {
      const { first: before, rows } = this;
      const count = Math.min(MAX_PAGE_ROWS, Math.max(0, before - until) + PAGE_ROWS);
      const page = await client.request('rows', { pane: this.pane, before, count });
      if (rows !== this.rows) return;
      this.take(page, rows);
    } while (!this.isComplete && this.first > until);
  }

  lines(onScreen: Row[]): Line[] {
    const lines: Line[] = [];
    for (const [at, row] of [...this.rows, ...onScreen].entries()) {
      const last = isContinuation(row) ? lines.at(-1) : undefined;
      if (last) last.ansi += ansiOf(row);
      else lines.push({ row: this.first + at, ansi: ansiOf(row) });
    }
    return lines;
  }

  private take({ rows, first, next }: { rows: Row[]; first: number; next: number | null }, newer: Row[]): void {
    [this.first, this.rows, this.isComplete] = [
      Math.min(first, newer.length ? this.first : first),
      [...rows, ...newer],
      next === null,
    ];
  }
}

export function lineAt(lines: Line[], { row, below }: Place): Line | undefined {
  const holder = lines.findLastIndex((line) => line.row <= row);
  return holder < 0 ? undefined : lines[holder + below];
}
