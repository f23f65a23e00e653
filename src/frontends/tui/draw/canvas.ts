import type { Rect } from '../../../projector/manifest/geometry.ts';
import { clusterAt, RESET } from '../../../projector/screen/row.ts';
import { Screen } from '../../../projector/screen/screen.ts';
import { styleOf } from '../../../projector/screen/style.ts';
import {
  CODEPOINT,
  COMBINED,
  EMPTY_CELL,
  HAS_EXTENDED,
  type Line,
  WIDTH_SHIFT,
  WORDS,
} from '../../../projector/screen/xterm.ts';

/** The right half of a wide character. */
const TAIL = '';
/** No cell has this content. */
const UNKNOWN = 0xffffffff;
const SCRATCH_COLS = 1024;
const scratch = new Screen(SCRATCH_COLS, 1);

/** Lays styled text out on one row, with the same widths that panes use. Only its first `cols` cells are cleared. */
function layOut(ansi: string, cols = SCRATCH_COLS): Screen {
  scratch.write(Buffer.from(`\x1b]8;;\x07\x1b[0m\x1b[?7l\r\x1b[${cols}X${ansi}`));
  return scratch;
}

const MAX_REMEMBERED = 2000;
const widths = new Map<string, number>();

export function widthOf(ansi: string): number {
  if (/^[ -~]*$/.test(ansi)) return ansi.length;
  if (widths.size >= MAX_REMEMBERED) widths.clear();
  const width = widths.get(ansi) ?? layOut(ansi, 1).core.buffers.active.x;
  widths.set(ansi, width);
  return width;
}

/** The text in some columns of a styled row. */
export const columnsOf = (ansi: string, from: number, to = SCRATCH_COLS): string =>
  layOut(ansi).terminal.buffer.active.getLine(0)?.translateToString(true, from, to) ?? '';

/** Plain text cut to a width, with an ellipsis where it was cut. */
export function clip(text: string, cols: number): string {
  if (widthOf(text) <= cols) return text;
  const start = columnsOf(text, 0, Math.max(0, cols - 1));
  return cols < 1 ? '' : `${widthOf(start) < cols ? start : columnsOf(text, 0, Math.max(0, cols - 2))}…`;
}

/** Plain text as rows of at most `cols` cells. */
export function wrap(text: string, cols: number): string[] {
  const rows = [''];
  let used = 0;
  for (const piece of text.match(/[ -~]+|./gsu) ?? []) {
    const isAscii = piece < '\x7f';
    for (let at = 0; at < piece.length; ) {
      const part = isAscii ? piece.slice(at, at + Math.max(1, cols - used)) : piece;
      // Measured after a letter, so that a combining mark has no width.
      const width = isAscii ? part.length : widthOf(`a${part}`) - 1;
      if (used && used + width > cols) {
        rows.push('');
        used = 0;
      }
      rows[rows.length - 1] += part;
      used += width;
      at += part.length;
    }
  }
  return rows;
}

/** Plain text cut or padded to a width. */
export function fit(text: string, cols: number): string {
  const clipped = clip(text, cols);
  return clipped + ' '.repeat(Math.max(0, cols - widthOf(clipped)));
}

/** The window's cells. Everything is drawn here, and only what changed goes to the terminal. */
export class Canvas {
  private readonly cells: { text: string[]; style: string[]; link: string[] };
  private readonly shown: Canvas['cells'];
  /** The emulator's words for each cell that they describe in full, so that copying it again costs one comparison. */
  private readonly words: Uint32Array;
  /** For each row, whether it may differ from what is shown. */
  private readonly touched: boolean[];

  constructor(
    readonly cols: number,
    readonly rows: number,
  ) {
    const filled = (value: string) => Array<string>(cols * rows).fill(value);
    this.cells = { text: filled(' '), style: filled(RESET), link: filled('') };
    this.shown = { text: filled('\0'), style: filled(RESET), link: filled('') };
    this.words = new Uint32Array(cols * rows * WORDS).fill(UNKNOWN);
    this.touched = Array<boolean>(rows).fill(true);
  }

  /** Writes styled text at a cell, padded or cut to `cols`. */
  write(x: number, y: number, cols: number, ansi: string): void {
    if (cols > 0) this.copy(layOut(`${ansi}\x1b[${cols}X`, cols), { x, y, cols, rows: 1 });
  }

  /** Copies a screen into a rectangle, from its row `top` and column `left`. */
  copy(screen: Screen, rect: Rect, top = 0, left = 0): void {
    const cols = Math.min(rect.cols, this.cols - rect.x);
    for (let y = 0; y < rect.rows && rect.y + y < this.rows && cols > 0; y++) {
      const line = y + top < screen.terminal.rows ? screen.core.buffers.active.lines.get(y + top) : undefined;
      const start = (rect.y + y) * this.cols + rect.x;
      if (line && this.holds(line, left, start, cols)) continue;
      this.copyRow(screen, line, left, start, cols);
      this.touched[rect.y + y] = true;
      // A wide character that was half covered goes altogether.
      const { text } = this.cells;
      if (rect.x > 0 && widthOf(text[start - 1] ?? '') === 2) text[start - 1] = ' ';
      if (rect.x + cols < this.cols && text[start + cols] === TAIL) text[start + cols] = ' ';
    }
  }

  /** Gives cells another style, keeping their text. */
  restyle(x: number, y: number, cols: number, sgr: string): void {
    if (y >= this.rows) return;
    const [from, to] = [y * this.cols + x, y * this.cols + Math.min(this.cols, x + cols)];
    this.cells.style.fill(sgr, from, to);
    this.words.fill(UNKNOWN, from * WORDS, to * WORDS);
    this.touched[y] = true;
  }

  /** The sequences that bring the terminal up to date. */
  flush(): string {
    const { cells, shown } = this;
    let [out, style, link, cursor] = ['', RESET, '', -1];
    const differs = (at: number) =>
      cells.text[at] !== shown.text[at] || cells.style[at] !== shown.style[at] || cells.link[at] !== shown.link[at];
    for (let at = 0; at < cells.text.length; at++) {
      if (at % this.cols === 0 && !this.touched[at / this.cols]) {
        at += this.cols - 1;
        continue;
      }
      const text = cells.text[at] as string;
      if (!differs(at) && !(cells.text[at + 1] === TAIL && differs(at + 1))) continue;
      shown.text[at] = text;
      shown.style[at] = cells.style[at] as string;
      shown.link[at] = cells.link[at] as string;
      if (text === TAIL) continue;
      if (at !== cursor || at % this.cols === 0)
        out += `\x1b[${Math.floor(at / this.cols) + 1};${(at % this.cols) + 1}H`;
      if (shown.style[at] !== style) out += shown.style[at];
      if (shown.link[at] !== link) out += `\x1b]8;;${shown.link[at]}\x1b\\`;
      [style, link] = [shown.style[at] as string, shown.link[at] as string];
      // Terminals disagree on the width of emoji and clusters, so both cells are blanked and the next is placed anew.
      const wide = cells.text[at + 1] === TAIL;
      out += wide ? `\x1b[2X${text}` : text;
      cursor = wide || text.length > 1 ? -1 : at + 1;
    }
    this.touched.fill(false);
    return out + (link ? '\x1b]8;;\x1b\\' : '') + (style === RESET ? '' : RESET);
  }

  private holds({ _data: data, length }: Line, left: number, start: number, cols: number): boolean {
    if (left + cols > length) return false;
    const bytes = (words: Uint32Array, cell: number) =>
      new Uint8Array(words.buffer, words.byteOffset + cell * WORDS * 4, cols * WORDS * 4);
    return Buffer.compare(bytes(data, left), bytes(this.words, start)) === 0;
  }

  private copyRow(screen: Screen, line: Line | undefined, left: number, start: number, cols: number): void {
    const { text, style, link } = this.cells;
    const { words } = this;
    let lastFg = 0;
    let lastBg = 0;
    let sgr = RESET;
    for (let x = 0; x < cols; x++) {
      const from = x + left;
      const at = start + x;
      const content = line?._data[from * WORDS] ?? EMPTY_CELL;
      const fg = line?._data[from * WORDS + 1] ?? 0;
      const bg = line?._data[from * WORDS + 2] ?? 0;
      const extended = bg & HAS_EXTENDED ? line?._extendedAttrs[from] : undefined;
      if (fg !== lastFg || bg !== lastBg || extended) sgr = fg || bg ? styleOf(fg, bg, extended) : RESET;
      lastFg = fg;
      lastBg = bg;
      const width = content >> WIDTH_SHIFT;
      const char = line && content & COMBINED ? clusterAt(line, from) : String.fromCodePoint(content & CODEPOINT || 32);
      const isTail = width === 0 && x > 0 && (line?._data[(from - 1) * WORDS] ?? 0) >> WIDTH_SHIFT === 2;
      const isWhole =
        width === 1 || (width === 2 && x < cols - 1 && !((line?._data[(from + 1) * WORDS] ?? 0) >> WIDTH_SHIFT));
      text[at] = isTail ? TAIL : isWhole ? char : ' ';
      style[at] = isTail ? (style[at - 1] as string) : sgr;
      link[at] = extended?._urlId ? screen.links.uriOf(extended._urlId) : '';
      words[at * WORDS] = width === 1 && !extended && !(content & COMBINED) ? content : UNKNOWN;
      words[at * WORDS + 1] = fg;
      words[at * WORDS + 2] = bg;
    }
  }
}
