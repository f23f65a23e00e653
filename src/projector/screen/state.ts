import type { Terminal } from '@xterm/headless';
import type { Links } from './links.ts';
import { clusterAt } from './row.ts';
import {
  type Charset,
  COMBINED,
  type Core,
  coreOf,
  EMPTY_CELL,
  type Extended,
  type Grid,
  HAS_EXTENDED,
  type KittyKeys,
  type Line,
  type PrivateModes,
  WORDS,
} from './xterm.ts';

type ExtendedState = [ext: number, uri: string];
type LineState = {
  /** The cells' words, little-endian, without the empty cells at the end. */
  cells: Uint8Array;
  combined: [x: number, text: string][];
  extended: [x: number, ...ExtendedState][];
  wrapped: boolean;
};
type GridState = {
  lines: LineState[];
  cursor: [x: number, y: number];
  region: [top: number, bottom: number];
  tabs: number[];
  saved: {
    x: number;
    y: number;
    fg: number;
    bg: number;
    charsets: string[];
    level: number;
    origin: boolean;
    wrap: boolean;
  };
};

/** All that decides what a terminal shows, now and after any further output. */
export type ScreenState = {
  cols: number;
  rows: number;
  normal: GridState;
  /** It has lines only while it is the active grid. */
  alt: GridState;
  pen: [fg: number, bg: number, ...ExtendedState];
  charsets: string[];
  level: number;
  modes: Partial<PrivateModes>;
  insert: boolean;
  newline: boolean;
  cursorHidden: boolean;
  mouse: [protocol: string, encoding: string];
  kitty: KittyKeys;
  title: string;
  /** What the last character was, for a combining mark or a repeat that follows it. */
  joinState: number;
  /** The start of a sequence or character whose end has not arrived. */
  pending: Uint8Array;
};

type Emulator = Pick<Terminal, 'cols' | 'rows'> & { options: { convertEol?: boolean } };

export const MAX_TITLE_LENGTH = 512;
const DESIGNATORS = [...'0A4CRQKYEZH='];
const charsetTables = new WeakMap<object, Map<string, Charset>>();

/** xterm.js does not export its character sets, so they are learnt by selecting each one in an unused terminal. */
export function learnCharsets(terminal: Emulator): void {
  if (charsetTables.has(terminal.constructor)) return;
  const { _inputHandler: input, _charsetService: service } = coreOf(terminal);
  const table = new Map<string, Charset>();
  for (const name of [...DESIGNATORS, '5', '6', '7', 'B']) {
    input.parse(`\x1b(${name}`);
    table.set(name, service.charsets[0]);
  }
  service.charsets.length = 0;
  charsetTables.set(terminal.constructor, table);
}

const charsetNames = (terminal: Emulator, charsets: Charset[]): string[] =>
  Array.from(charsets, (charset) => {
    for (const [name, known] of charsetTables.get(terminal.constructor) ?? []) if (known === charset) return name;
    return 'B';
  });
const namedCharsets = (terminal: Emulator, names: string[]): Charset[] =>
  names.map((name) => charsetTables.get(terminal.constructor)?.get(name));

function saveLine(line: Line, links: Links): LineState {
  const data = line._data;
  let end = line.length * WORDS;
  while (end > 0 && data[end - 3] === EMPTY_CELL && !data[end - 2] && !data[end - 1]) end -= WORDS;
  const words = data.slice(0, end);
  const state: LineState = {
    cells: new Uint8Array(words.buffer),
    combined: [],
    extended: [],
    wrapped: line._isWrapped,
  };
  for (let x = 0; x * WORDS < end; x++) {
    if ((data[x * WORDS] as number) & COMBINED) state.combined.push([x, clusterAt(line, x)]);
    if ((data[x * WORDS + 2] as number) & HAS_EXTENDED) {
      const extended = line._extendedAttrs[x];
      state.extended.push([x, extended?._ext ?? 0, links.uriOf(extended?._urlId ?? 0)]);
    }
  }
  return state;
}

function saveGrid(terminal: Emulator, grid: Grid, links: Links): GridState {
  const rows = Math.min(terminal.rows, grid.lines.length);
  return {
    lines: Array.from({ length: rows }, (_, y) => saveLine(grid.lines.get(grid.ybase + y), links)),
    cursor: rows ? [grid.x, grid.y] : [0, 0],
    region: [grid.scrollTop, grid.scrollBottom],
    tabs: Object.keys(grid.tabs).map(Number),
    saved: {
      x: grid.savedX,
      y: grid.savedY,
      fg: grid.savedCurAttrData.fg,
      bg: grid.savedCurAttrData.bg,
      charsets: charsetNames(terminal, grid.savedCharsets),
      level: grid.savedGlevel,
      origin: grid.savedOriginMode,
      wrap: grid.savedWraparoundMode,
    },
  };
}

export function saveState(terminal: Emulator, links: Links, pending: Uint8Array): ScreenState {
  const core = coreOf(terminal);
  const { _inputHandler: input, coreService: service, mouseStateService: mouse } = core;
  const pen = input._curAttrData;
  return {
    cols: terminal.cols,
    rows: terminal.rows,
    normal: saveGrid(terminal, core.buffers.normal, links),
    alt: saveGrid(terminal, core.buffers.alt, links),
    pen: [pen.fg, pen.bg, pen.extended._ext, links.uriOf(pen.extended._urlId)],
    charsets: charsetNames(terminal, core._charsetService.charsets),
    level: core._charsetService.glevel,
    modes: Object.fromEntries(Object.entries(service.decPrivateModes).filter(([, value]) => value !== undefined)),
    insert: service.modes.insertMode,
    newline: terminal.options.convertEol ?? false,
    cursorHidden: service.isCursorHidden,
    mouse: [mouse.activeProtocol, mouse.activeEncoding],
    kitty: structuredClone(service.kittyKeyboard),
    title: input._windowTitle.slice(0, MAX_TITLE_LENGTH),
    joinState: input._parser.precedingJoinState,
    pending: Uint8Array.from(pending),
  };
}

const extendedFrom = (core: Core, links: Links, [ext, uri]: ExtendedState): Extended =>
  Object.assign(core._inputHandler._curAttrData.extended.clone(), { _ext: ext, _urlId: links.idOf(uri) });

function loadGrid(terminal: Emulator, grid: Grid, links: Links, state: GridState): void {
  for (const [y, { cells, combined, extended, wrapped }] of state.lines.entries()) {
    const line = grid.lines.get(y);
    new Uint8Array(line._data.buffer, line._data.byteOffset).set(cells);
    for (const [x, text] of combined) line._combined[x] = text;
    for (const [x, ...rest] of extended) line._extendedAttrs[x] = extendedFrom(coreOf(terminal), links, rest);
    line._isWrapped = wrapped;
  }
  const { saved } = state;
  [grid.x, grid.y] = state.cursor;
  [grid.scrollTop, grid.scrollBottom] = state.region;
  grid.tabs = Object.fromEntries(state.tabs.map((x) => [x, true]));
  Object.assign(grid.savedCurAttrData, { fg: saved.fg, bg: saved.bg });
  grid.savedX = saved.x;
  grid.savedY = saved.y;
  grid.savedCharsets = namedCharsets(terminal, saved.charsets);
  grid.savedGlevel = saved.level;
  grid.savedOriginMode = saved.origin;
  grid.savedWraparoundMode = saved.wrap;
}

/** Loads all but `pending` into a terminal of the state's size that is new or has just been reset. */
export function loadState(terminal: Emulator, links: Links, state: ScreenState): void {
  const core = coreOf(terminal);
  const { _inputHandler: input, coreService: service, mouseStateService: mouse } = core;
  if (state.alt.lines.length) core.buffers.activateAltBuffer();
  loadGrid(terminal, core.buffers.normal, links, state.normal);
  loadGrid(terminal, core.buffers.alt, links, state.alt);
  const [fg, bg, ...extended] = state.pen;
  Object.assign(input._curAttrData, { fg, bg, extended: extendedFrom(core, links, extended) });
  for (const [level, charset] of namedCharsets(terminal, state.charsets).entries()) {
    core._charsetService.setgCharset(level, charset);
  }
  core._charsetService.setgLevel(state.level);
  Object.assign(service.decPrivateModes, state.modes);
  service.modes.insertMode = state.insert;
  terminal.options.convertEol = state.newline;
  service.isCursorHidden = state.cursorHidden;
  [mouse.activeProtocol, mouse.activeEncoding] = state.mouse;
  service.kittyKeyboard = structuredClone(state.kitty);
  input._windowTitle = state.title;
  input._parser.precedingJoinState = state.joinState;
}

/** A state without any of its text. The modes and the cursor stay, since the running program counts on them. */
export function blanked(state: ScreenState): ScreenState {
  const blank = (grid: GridState): GridState => ({
    ...grid,
    lines: grid.lines.map(() => ({ cells: new Uint8Array(0), combined: [], extended: [], wrapped: false })),
  });
  const [fg, bg, ext] = state.pen;
  return {
    ...state,
    normal: blank(state.normal),
    alt: blank(state.alt),
    pen: [fg, bg, ext, ''],
    title: '',
    joinState: 0,
    pending: new Uint8Array(0),
  };
}
