import { type Place, patternOf } from '../../projector/replay/search.ts';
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
  /** The daemon's number for the first row of each line that has been read, last line first. */
  private readonly lineStarts: number[] = [];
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

  /**
   * The first and last row of the line that a search found. A program may have redrawn its screen since, so if the
   * line at its place does not hold what was wanted, the nearest with the same text stands for it.
   */
  async locate({ row, below }: Place, text: string, wanted: string): Promise<{ top: number; end: number } | undefined> {
    do await this.need(this.length + 1);
    while (!this.isComplete && (this.lineStarts.at(-1) ?? Infinity) > row);
    const lines: { top: number; end: number; text: string }[] = [];
    for (let top = 0, end = 0; top < this.length; top++) {
      if (isContinuation(this.rows[top]) && top < this.length - 1) continue;
      const [whole = ''] = joinRows(this.rows.slice(end, top + 1).reverse(), textOf);
      lines.push({ top, end, text: whole });
      end = top + 1;
    }
    const holder = this.lineStarts.findIndex((start) => start <= row);
    if (holder < 0) return undefined;
    const expected = holder - below;
    if (patternOf(wanted).test(lines[expected]?.text ?? '')) return lines[expected];
    const distance = (line: (typeof lines)[number]) => Math.abs(lines.indexOf(line) - expected);
    return lines.filter((line) => line.text.trimEnd() === text).sort((a, b) => distance(a) - distance(b))[0];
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

  /** `begins` says that the first of these rows is drawn as the start of a line, whatever its mark. */
  private numberLines(rows: Row[], first: number, begins: boolean): void {
    for (let at = rows.length - 1; at >= 0; at--)
      if (!isContinuation(rows[at]) || (begins && !at)) this.lineStarts.push(first + at);
  }

  private async readPage(before: number): Promise<void> {
    const params = { pane: this.pane, before: before === Infinity ? undefined : before, count: PAGE_ROWS };
    const { rows, first, next } = await this.client.request('rows', params);
    if (before === Infinity) this.numberLines(this.rows.toReversed(), first + rows.length, !rows.length);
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
    this.numberLines(page.slice(start), first + start, true);
    this.rows.push(...rewrap(page.slice(start), this.cols).reverse());
  }
}
