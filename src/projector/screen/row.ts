import type { Links } from './links.ts';
import { styleOf } from './style.ts';
import { CODEPOINT, COMBINED, HAS_EXTENDED, HAS_TEXT, type Line, WIDTH_SHIFT, WORDS } from './xterm.ts';

/**
 * One row of a terminal as text: a mark, then its characters with SGR and OSC 8 sequences and no other control.
 * The mark is `+` where the row continues a wrapped line, and a space otherwise. A row starts and ends unstyled.
 */
export type Row = string;

export const RESET = '\x1b[0m';
/** A cell keeps at most this many UTF-16 units, however many combining marks a program piles on it. */
const MAX_CELL_LENGTH = 64;

/** The text of a cell that holds several characters. Half a surrogate pair would not survive being stored. */
export const clusterAt = (line: Line, x: number): string =>
  (line._combined[x] ?? '').slice(0, MAX_CELL_LENGTH).replace(/[\ud800-\udbff]$/, '\ufffd');

const linkTo = (uri: string) => `\x1b]8;;${uri}\x1b\\`;

export function encodeRow(line: Line, links: Links): Row {
  const data = line._data;
  let end = line.length * WORDS;
  while (end > 0 && !((data[end - 3] as number) & HAS_TEXT) && !data[end - 1]) end -= WORDS;

  let row = line._isWrapped ? '+' : ' ';
  let run: number[] = [];
  let [fg, bg, ext, link, style] = [0, 0, 0, 0, RESET];
  const add = (text: string) => {
    row += String.fromCharCode.apply(null, run) + text;
    run = [];
  };
  for (let at = 0; at < end; at += WORDS) {
    const content = data[at] as number;
    const cellFg = data[at + 1] as number;
    const cellBg = data[at + 2] as number;
    const extended = cellBg & HAS_EXTENDED ? line._extendedAttrs[at / WORDS] : undefined;
    if (cellFg !== fg || cellBg !== bg || (extended && extended._ext !== ext)) {
      fg = cellFg;
      bg = cellBg;
      ext = extended?._ext ?? 0;
      const next = fg || bg ? styleOf(fg, bg, extended) : RESET;
      if (next !== style) add(next);
      style = next;
    }
    if ((extended?._urlId ?? 0) !== link) {
      link = extended?._urlId ?? 0;
      add(linkTo(links.uriOf(link)));
    }
    const code = content & CODEPOINT;
    if (content & COMBINED) add(clusterAt(line, at / WORDS));
    else if (code > 0xffff) add(String.fromCodePoint(code));
    else if (code) run.push(code);
    else if (content >> WIDTH_SHIFT) run.push(0x20);
  }
  add((link ? linkTo('') : '') + (style === RESET ? '' : RESET));
  // V8 keeps a string built by `+` as a tree of its parts, several times its size, until something reads it whole.
  Number(row);
  return row;
}

export const isContinuation = (row: Row | undefined): boolean => row?.[0] === '+';
export const ansiOf = (row: Row): string => row.slice(1);
export const textOf = (row: Row): string => ansiOf(row).replace(/\x1b\[[0-9;:]*m|\x1b]8;;[^\x1b]*\x1b\\/g, '');

/** Rows without the blank ones at their end. */
export const usedRows = (rows: Row[]): Row[] => rows.slice(0, rows.findLastIndex((row) => textOf(row).trim()) + 1);

/** Lines of text, with wrapped rows joined. */
export function joinRows(rows: Row[], render: (row: Row) => string): string[] {
  const lines: string[] = [];
  for (const row of rows) {
    if (isContinuation(row) && lines.length) lines[lines.length - 1] += render(row);
    else lines.push(render(row));
  }
  return lines;
}
