import { ansiOf, isContinuation, joinRows, type Row, textOf } from '../../projector/screen/row.ts';
import { Screen } from '../../projector/screen/screen.ts';
import type { Client } from '../../protocol/client.ts';
import { columnsOf, widthOf } from './draw/canvas.ts';

/** A cell of the scrollback. `row` counts upwards from the last row, so that it stays true as older pages arrive. */
export type Spot = { row: number; col: number };
export type Match = Spot & { cols: number };

const PAGE_ROWS = 512;

/** Rows wrapped anew for a width. */
function rewrap(rows: Row[], cols: number): Row[] {
  const wrapped: Row[] = [];
  const screen = new Screen(Math.max(cols, 2), 1, { push: (row) => wrapped.push(row), clear: () => undefined });
  screen.write(
    Buffer.from(
      joinRows(rows, ansiOf)
        .map((line) => `${line.replace(/ +$/, '')}\r\n`)
        .join(''),
    ),
  );
  return wrapped;
}

/** A pane's text as it was at one moment, read from the daemon a page at a time, newest first. */
export class PagedRows {
  /** Last row first. */
  private readonly rows: Row[];
  /** The start of a page whose first line begins in an older one. */
  private unfinished: Row[] = [];
  private next: number | null;
  private loading: Promise<void> = Promise.resolve();

  constructor(
    private readonly client: Client,
    private readonly pane: string,
    private readonly cols: number,
    onScreen: Row[],
  ) {
    this.rows = onScreen.toReversed();
    this.next = Infinity;
  }

  get length(): number {
    return this.rows.length;
  }

  get isComplete(): boolean {
    return this.next === null;
  }

  ansiAt(row: number): string {
    return ansiOf(this.rows[row] ?? '');
  }

  /** Resolves once there are this many rows, or no more to read. */
  need(count: number): Promise<void> {
    this.loading = this.loading.then(async () => {
      while (this.rows.length < count && this.next !== null) await this.readPage(this.next);
    });
    return this.loading;
  }

  /** Where text is in a row, or begins in it and wraps. Case matters only if the text has a capital. */
  matchesIn(row: number, wanted: string): Match[] {
    const fold = (text: string) => (wanted === wanted.toLowerCase() ? text.toLowerCase() : text);
    const own = textOf(this.rows[row] ?? '');
    const text = fold(own + (isContinuation(this.rows[row - 1]) ? textOf(this.rows[row - 1] ?? '') : ''));
    const matches: Match[] = [];
    for (
      let at = text.indexOf(wanted);
      wanted && at >= 0 && at < own.length;
      at = text.indexOf(wanted, at + wanted.length)
    ) {
      matches.push({ row, col: widthOf(own.slice(0, at)), cols: widthOf(own.slice(at, at + wanted.length)) });
    }
    return matches;
  }

  /** The nearest match beyond a spot: upwards for a step of 1, downwards for -1. */
  async find(wanted: string, from: Spot, step: 1 | -1): Promise<Match | undefined> {
    for (let row = from.row; row >= 0; row += step) {
      if (row >= this.length) await this.need(row + 1);
      if (row >= this.length) break;
      const beyond = this.matchesIn(row, wanted).filter(({ col }) => row !== from.row || (from.col - col) * step > 0);
      if (beyond.length) return beyond.at(step > 0 ? -1 : 0);
    }
    return undefined;
  }

  /** The text from one cell to a later one, both included, with wrapped lines joined. */
  text(first: Spot, last: Spot): string {
    let text = '';
    for (let row = first.row; row >= last.row; row--) {
      const part = columnsOf(
        this.ansiAt(row),
        row === first.row ? first.col : 0,
        row === last.row ? last.col + 1 : undefined,
      );
      const wraps = row > last.row && isContinuation(this.rows[row - 1]);
      text += wraps ? part : part.trimEnd() + (row > last.row ? '\n' : '');
    }
    return text;
  }

  private async readPage(before: number): Promise<void> {
    const params = { pane: this.pane, before: before === Infinity ? undefined : before, count: PAGE_ROWS };
    const { rows, next } = await this.client.request('rows', params);
    const page = [...rows, ...this.unfinished];
    const start =
      next === null
        ? 0
        : Math.max(
            0,
            page.findIndex((row) => !isContinuation(row)),
          );
    this.unfinished = page.slice(0, start);
    this.next = next;
    this.rows.push(...rewrap(page.slice(start), this.cols).reverse());
  }
}
