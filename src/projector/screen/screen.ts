import { Terminal } from '@xterm/headless';
import { bytesOf } from '../latin1.ts';
import { beforeCsi, limitCounts } from './csi.ts';
import { Links } from './links.ts';
import { concat, openSequence, wholeLength } from './pending.ts';
import { printEvenly } from './print.ts';
import { encodeRow, type Row, usedRows } from './row.ts';
import { learnCharsets, loadState, type ScreenState, saveState } from './state.ts';
import { unicodeWidths } from './widths.ts';
import { type Core, coreOf, type Grid } from './xterm.ts';

/** Where the rows go that leave the top of a screen. */
export interface Scrollback {
  push(row: Row): void;
  clear(): void;
}

const OSC_QUERIES = [10, 11, 12, 7501] as const;
type OscQuery = (typeof OSC_QUERIES)[number];

/** xterm.js keeps a buffer of four bytes for each byte of the largest slice it has parsed. */
const SLICE_BYTES = 16 << 10;
/** Abandons a half-received sequence. */
const CANCEL = Uint8Array.of(0x18);
const NOTHING: Uint8Array = new Uint8Array(0);

/** A terminal with no scrollback of its own, which parses synchronously and can be saved and loaded exactly. */
export class Screen {
  readonly terminal: Terminal;
  readonly core: Core;
  readonly links: Links;
  onOscQuery: ((code: OscQuery) => boolean) | undefined;
  private sequence = NOTHING;
  private partial = NOTHING;

  constructor(
    cols: number,
    rows: number,
    private readonly scrollback?: Scrollback,
  ) {
    this.terminal = new Terminal({
      cols,
      rows,
      scrollback: 0,
      allowProposedApi: true,
      logLevel: 'off',
      vtExtensions: { kittyKeyboard: true },
      windowOptions: { getWinSizeChars: true },
    });
    this.core = coreOf(this.terminal);
    this.links = new Links(this.core);
    this.terminal.loadAddon(unicodeWidths());
    learnCharsets(this.terminal);
    if (scrollback) this.feed(scrollback);
    limitCounts(this.terminal);
    printEvenly(this.core);
    // xterm.js picks an OSC's handlers as it starts, which may be a chunk before it is known to be a query.
    for (const code of OSC_QUERIES) {
      this.terminal.parser.registerOscHandler(code, (data) => data === '?' && (this.onOscQuery?.(code) ?? false));
    }
  }

  static load(state: ScreenState, scrollback?: Scrollback): Screen {
    const screen = new Screen(state.cols, state.rows, scrollback);
    loadState(screen.terminal, screen.links, state);
    screen.write(state.pending);
    return screen;
  }

  /** Becomes another screen, for a viewer that has this one's terminal on display. */
  reload(state: ScreenState): void {
    this.write(CANCEL);
    this.terminal.reset();
    this.resize(state.cols, state.rows);
    this.terminal.reset();
    loadState(this.terminal, this.links, state);
    this.write(state.pending);
  }

  /** A program may set the clipboard. Its request to read it, a question mark, is not base64 and goes nowhere. */
  onCopy(copy: (text: string) => void): void {
    this.terminal.parser.registerOscHandler(52, (data) => {
      const encoded = /^[a-z0-9]*;([A-Za-z0-9+/]+)=*$/.exec(data)?.[1] ?? '';
      const bytes = encoded.length % 4 === 1 ? '' : atob(encoded);
      if (bytes) copy(new TextDecoder().decode(bytesOf(bytes)));
      return true;
    });
  }

  save(): ScreenState {
    return saveState(this.terminal, this.links, concat(this.sequence, this.partial));
  }

  get isAlternate(): boolean {
    return this.core.buffers.active === this.core.buffers.alt;
  }

  /** Whether each line feed from here on moves down a row or scrolls the whole screen, and nothing moves back up. */
  get scrollsPlainly(): boolean {
    const { scrollTop, scrollBottom } = this.core.buffers.active;
    const whole = scrollTop === 0 && scrollBottom === this.terminal.rows - 1;
    const idle = !this.sequence.length && !this.partial.length;
    return whole && idle && !this.core.coreService.decPrivateModes.reverseWraparound;
  }

  write(chunk: Uint8Array): void {
    const input = this.core._inputHandler;
    const all = concat(this.partial, chunk);
    const bytes = all.subarray(0, wholeLength(all));
    this.partial = bytes.length < all.length ? Uint8Array.from(all.subarray(bytes.length)) : NOTHING;
    for (let at = 0; at < bytes.length; at += SLICE_BYTES) input.parse(bytes.subarray(at, at + SLICE_BYTES));
    this.sequence = input._parser.currentState ? openSequence(this.sequence, bytes) : NOTHING;
  }

  /** Rows that no longer fit go to the scrollback. None comes back from it. */
  resize(cols: number, rows: number): void {
    const { terminal } = this;
    const { normal, alt } = this.core.buffers;
    terminal.options.scrollback = terminal.rows * (Math.ceil(terminal.cols / (cols - 1)) + 1);
    terminal.resize(cols, rows);
    for (let y = 0; y < normal.ybase; y++) this.scrollback?.push(this.rowOf(normal, y));
    terminal.options.scrollback = 0;
    // xterm.js does not shorten an alternate grid that is not in use, which would then scroll into rows of its own.
    alt.lines.maxLength = rows;
    // The cursor may have moved off the last character, so nothing can join or repeat it.
    this.core._inputHandler._parser.precedingJoinState = 0;
    // xterm.js leaves the alternate grid's lines at their old length, with hidden cells that would come back.
    for (let y = 0; y < alt.lines.length; y++) alt.lines.get(y).resize(cols, alt.getNullCell());
  }

  /** The rows on display. */
  rows(grid: Grid = this.core.buffers.active): Row[] {
    return Array.from({ length: this.terminal.rows }, (_, y) => this.rowOf(grid, y));
  }

  /** The rows that a full-screen program is covering. */
  coveredRows(): Row[] {
    return this.isAlternate ? usedRows(this.rows(this.core.buffers.normal)) : [];
  }

  private rowOf(grid: Grid, y: number): Row {
    return encodeRow(grid.lines.get(y), this.links);
  }

  private feed(scrollback: Scrollback): void {
    const { buffers, _bufferService: service } = this.core;
    const leavesTop = () => buffers.active === buffers.normal && buffers.normal.scrollTop === 0;
    const scroll = service.scroll.bind(service);
    service.scroll = (erase, isWrapped) => {
      if (leavesTop()) scrollback.push(this.rowOf(buffers.normal, 0));
      scroll(erase, isWrapped);
    };
    beforeCsi(this.terminal, 'S', ([count]) => {
      const rows = leavesTop() ? Math.min(count || 1, buffers.normal.scrollBottom + 1) : 0;
      for (let y = 0; y < rows; y++) scrollback.push(this.rowOf(buffers.normal, y));
    });
    // As in tmux, clearing the whole screen moves its text to the scrollback.
    beforeCsi(this.terminal, 'J', ([part]) => {
      if (this.isAlternate) return;
      const fromHome = part === 0 && buffers.normal.x === 0 && buffers.normal.y === 0;
      if (part === 2 || fromHome) for (const row of usedRows(this.rows())) scrollback.push(row);
      if (part === 3) scrollback.clear();
    });
  }
}
