/**
 * What Sarkos uses of xterm.js beyond its public API, which can neither parse synchronously nor give the whole state
 * of a terminal. The version is pinned, and the screen's property tests hold each of these to its meaning.
 */
import type { Terminal } from '@xterm/headless';

export type Extended = { _ext: number; _urlId: number; clone(): Extended };
export type Pen = { fg: number; bg: number; extended: Extended };
export type Charset = object | undefined;

export type Line = {
  /** Three words a cell: content, foreground, background. */
  _data: Uint32Array;
  _combined: Record<number, string>;
  _extendedAttrs: Record<number, Extended | undefined>;
  _isWrapped: boolean;
  length: number;
  resize(cols: number, fill: unknown): boolean;
};

export type Grid = {
  lines: { length: number; maxLength: number; get(y: number): Line };
  x: number;
  y: number;
  ybase: number;
  scrollTop: number;
  scrollBottom: number;
  tabs: Record<number, boolean>;
  savedX: number;
  savedY: number;
  savedCurAttrData: Pen;
  savedCharsets: Charset[];
  savedGlevel: number;
  savedOriginMode: boolean;
  savedWraparoundMode: boolean;
  getNullCell(): unknown;
};

export type PrivateModes = {
  applicationCursorKeys: boolean;
  applicationKeypad: boolean;
  bracketedPasteMode: boolean;
  colorSchemeUpdates: boolean;
  cursorBlink?: boolean;
  cursorStyle?: 'block' | 'underline' | 'bar';
  origin: boolean;
  reverseWraparound: boolean;
  sendFocus: boolean;
  synchronizedOutput: boolean;
  wraparound: boolean;
};
export type KittyKeys = { flags: number; mainFlags: number; altFlags: number; mainStack: number[]; altStack: number[] };

export type Core = {
  _inputHandler: {
    parse(data: Uint8Array | string): void;
    print(codes: Uint32Array, start: number, end: number): void;
    _curAttrData: Pen;
    _windowTitle: string;
    _parser: { currentState: number; precedingJoinState: number };
  };
  _bufferService: { scroll(erase: unknown, isWrapped?: boolean): void };
  _charsetService: {
    charsets: Charset[];
    glevel: number;
    setgLevel(level: number): void;
    setgCharset(level: number, charset: Charset): void;
  };
  _oscLinkService: {
    registerLink(link: { uri: string }): number;
    addLineToLink(): void;
    getLinkData(id: number): { uri: string } | undefined;
  };
  buffers: { normal: Grid; alt: Grid; active: Grid; activateAltBuffer(): void };
  coreService: {
    isCursorHidden: boolean;
    modes: { insertMode: boolean };
    decPrivateModes: PrivateModes;
    kittyKeyboard: KittyKeys;
  };
  mouseStateService: { activeProtocol: string; activeEncoding: string };
};

export const coreOf = (terminal: Pick<Terminal, 'cols'>): Core => (terminal as unknown as { _core: Core })._core;

export const WORDS = 3;
export const CODEPOINT = 0x1fffff;
export const COMBINED = 0x200000;
export const HAS_TEXT = CODEPOINT | COMBINED;
export const WIDTH_SHIFT = 22;
export const EMPTY_CELL = 1 << WIDTH_SHIFT;
export const HAS_EXTENDED = 0x10000000;
