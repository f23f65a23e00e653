import type { Place } from '../../projector/replay/search.ts';
import { type Canvas, columnsOf, widthOf } from './draw/canvas.ts';
import { FOUND, SELECTED } from './draw/theme.ts';
import { edit } from './overlays/overlay.ts';
import { PagedRows, type Spot } from './paged-rows.ts';
import type { ShownPane } from './shown-pane.ts';
import type { Tui } from './tui.ts';

const STEPS: Record<string, [rows: number, cols: number]> = {
  ...{ Up: [1, 0], k: [1, 0], Down: [-1, 0], j: [-1, 0], Left: [0, -1], h: [0, -1], Right: [0, 1], l: [0, 1] },
  ...{
    g: [Infinity, -Infinity],
    Home: [Infinity, -Infinity],
    G: [-Infinity, 0],
    End: [-Infinity, 0],
    0: [0, -Infinity],
    $: [0, Infinity],
  },
};
const PAGES: Record<string, number> = { PageUp: 1, 'C-b': 1, b: 1, PageDown: -1, 'C-f': -1, 'C-u': 0.5, 'C-d': -0.5 };
const clamp = (value: number, max: number) => Math.max(0, Math.min(value, max));

/** Scrolling, searching and selecting in a pane, whose text stands still meanwhile. Actions run in the order asked. */
export class Scrollback {
  private readonly rows: PagedRows;
  /** How many rows are below the view. */
  private below = 0;
  private spot: Spot;
  private anchor: Spot | null = null;
  private wholeRows = false;
  private query = '';
  private searchFrom: Spot | null = null;
  private missed = false;
  /** The rows of the line that a search of every pane led to. */
  private revealed: { top: number; end: number } | undefined;
  private actions: Promise<void> = Promise.resolve();

  constructor(
    private readonly pane: ShownPane,
    private readonly tui: Tui,
    /** Opened by the mouse, it takes no keys: typing goes to the program and ends it. */
    public openedBy: 'keys' | 'mouse',
  ) {
    const { screen, rect, id } = pane;
    const blank = Array<string>(Math.max(0, rect.rows - (screen?.terminal.rows ?? 0))).fill(' ');
    this.rows = new PagedRows(tui.client, id, rect.cols, [...(screen?.rows() ?? []), ...blank]);
    const { x = 0, y = 0 } = screen?.core.buffers.active ?? {};
    this.below = this.rows.length - rect.rows - pane.offset.y;
    this.spot = { row: clamp(this.rows.length - 1 - y, Infinity), col: x };
    // Asked for at once, so that the first page ends where this screen begins.
    this.act(() => this.rows.need(this.rows.length + 1));
  }

  get cursor(): { x: number; y: number } | undefined {
    const { x, y, rows } = this.pane.rect;
    return this.openedBy === 'keys'
      ? { x: x + this.spot.col, y: y + rows - 1 - (this.spot.row - this.below) }
      : undefined;
  }

  get isSearching(): boolean {
    return this.searchFrom !== null;
  }

  describe(): string {
    if (this.searchFrom) return `Search: ${this.query}${this.missed ? '   (not found)' : ''}`;
    const place = `${this.below} ${this.below === 1 ? 'row' : 'rows'} up${this.missed ? `, no more "${this.query}"` : ''}`;
    return `${place} · ${this.openedBy === 'keys' ? '/ search, n N next, v select, y copy, q leave' : 'drag to copy, type to go back'}`;
  }

  draw(canvas: Canvas): void {
    const { x, y, cols, rows } = this.pane.rect;
    const [first, last] = this.selection ?? [];
    for (let line = 0; line < rows; line++) {
      const row = this.below + rows - 1 - line;
      const mark = (from: number, to: number, style: string) =>
        canvas.restyle(x + from, y + line, Math.min(to, cols) - from, style);
      canvas.write(x, y + line, cols, this.rows.ansiAt(row));
      if (!first && this.revealed && row <= this.revealed.top && row >= this.revealed.end) mark(0, cols, SELECTED);
      for (const match of this.rows.matchesIn(row, this.query)) mark(match.col, match.col + match.cols, FOUND);
      if (first && last && row <= first.row && row >= last.row)
        mark(row === first.row ? first.col : 0, row === last.row ? last.col + 1 : cols, SELECTED);
    }
  }

  press(key: string): void {
    this.act(async () => {
      if (this.searchFrom) return this.typeQuery(key, this.searchFrom);
      const [rows, cols] = STEPS[key] ?? [];
      this.missed = false;
      if (rows !== undefined && cols !== undefined)
        await this.moveTo({ row: this.spot.row + rows, col: this.spot.col + cols });
      else if (PAGES[key]) await this.shift(Math.trunc((PAGES[key] ?? 0) * (this.pane.rect.rows - 1)));
      else if (key === '/' || key === '?') [this.searchFrom, this.query] = [this.spot, ''];
      else if (key === 'V') [this.anchor, this.wholeRows] = [this.anchor ? null : this.spot, true];
      else if (key === 'n' || key === 'N') await this.findFrom(this.spot, key === 'n' ? 1 : -1);
      else if (key === 'v' || key === 'Space') [this.anchor, this.wholeRows] = [this.anchor ? null : this.spot, false];
      else if (key === 'y' || key === 'Enter') this.copy(true);
      else if (key === 'q' || key === 'Escape' || key === 'C-c') this.leave();
    });
  }

  /** Goes to a line with this text that a search found, marks it, and takes the search over for `n` and `N`. */
  reveal(place: Place, text: string, wanted: string): void {
    this.act(async () => {
      this.revealed = await this.rows.locate(place, text, wanted);
      this.query = wanted;
      if (!this.revealed) return this.tui.say('That line is no longer in the pane');
      const { top, end } = this.revealed;
      const [match = { row: top, col: 0 }] = Array.from({ length: top - end + 1 }, (_, at) => top - at).flatMap((row) =>
        this.rows.matchesIn(row, wanted),
      );
      await this.bringIntoView(match);
    });
  }

  wheel(rows: number): void {
    this.act(async () => {
      await this.shift(rows);
      if (this.below === 0 && this.openedBy === 'mouse' && !this.anchor) this.leave();
    });
  }

  /** The mouse at a cell of the pane: it goes down, drags (which scrolls beyond an edge), comes up, or picks a word. */
  point(action: 'down' | 'drag' | 'up' | 'word', col: number, line: number): void {
    this.act(async () => {
      await this.moveTo({ row: this.below + this.pane.rect.rows - 1 - line, col });
      this.wholeRows = false;
      if (action === 'down') this.anchor = this.spot;
      if (action === 'word') {
        const ansi = this.rows.ansiAt(this.spot.row);
        const reach = (text: string, pattern: RegExp) => widthOf(pattern.exec(text)?.[0] ?? '');
        this.anchor = { ...this.spot, col: col - reach(columnsOf(ansi, 0, col), /[^\s"'`()<>[\]│]*$/) };
        this.spot = { ...this.spot, col: col + Math.max(0, reach(columnsOf(ansi, col), /^[^\s"'`()<>[\]│]*/) - 1) };
      }
      if (action === 'up' || action === 'word') this.copy(this.below === 0 && this.openedBy === 'mouse');
    });
  }

  private get selection(): [Spot, Spot] | null {
    const { anchor, spot } = this;
    if (!anchor) return null;
    const [first, last] = (anchor.row - spot.row || spot.col - anchor.col) >= 0 ? [anchor, spot] : [spot, anchor];
    if (!this.wholeRows) return [first, last];
    return [
      { ...first, col: 0 },
      { ...last, col: this.pane.rect.cols - 1 },
    ];
  }

  private act(action: () => Promise<void>): void {
    const done = this.actions.then(action);
    this.actions = done.catch(() => this.leave());
    this.tui.attempt(() => this.tui.input.during(done));
  }

  private leave(): void {
    if (this.pane.scrollback === this) this.pane.scrollback = null;
  }

  /** Copies the selection or, with none, the cursor's row. */
  private copy(thenLeave: boolean): void {
    const [first, last] = this.selection ?? [
      { ...this.spot, col: 0 },
      { ...this.spot, col: this.pane.rect.cols },
    ];
    const text = this.rows.text(first, last);
    if (text) this.tui.terminal.copy(text);
    if (text) this.tui.say(`Copied ${[...text].length} characters`);
    this.anchor = null;
    if (thenLeave) this.leave();
  }

  private async typeQuery(key: string, from: Spot): Promise<void> {
    if (key === 'Enter' || key === 'Escape' || key === 'C-c') this.searchFrom = null;
    if (key === 'Enter') return;
    this.query = this.searchFrom ? edit(this.query, key) : '';
    this.missed = false;
    await (this.query ? this.findFrom(from, 1) : this.moveTo(from));
  }

  private async findFrom(from: Spot, step: 1 | -1): Promise<void> {
    const match = await this.rows.find(this.query, from, step);
    this.missed = !match;
    if (match) await this.bringIntoView(match);
  }

  private async bringIntoView(spot: Spot): Promise<void> {
    const { rows } = this.pane.rect;
    if (spot.row < this.below || spot.row >= this.below + rows) await this.shift(spot.row - (rows >> 1) - this.below);
    await this.moveTo(spot);
  }

  private async shift(by: number): Promise<void> {
    const { rows } = this.pane.rect;
    await this.rows.need(this.below + by + rows);
    const before = this.below;
    this.below = clamp(this.below + by, this.rows.length - rows);
    this.spot = { ...this.spot, row: this.spot.row + this.below - before };
  }

  private async moveTo({ row, col }: Spot): Promise<void> {
    const { rows, cols } = this.pane.rect;
    await this.rows.need(row + 1);
    this.spot = { row: clamp(row, this.rows.length - 1), col: clamp(col, cols - 1) };
    this.below = Math.min(this.spot.row, Math.max(this.below, this.spot.row - rows + 1));
  }
}
