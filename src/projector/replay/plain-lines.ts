import { bufferOf } from '../buffer.ts';

/** Output is plain while it only prints, styles, erases within a line and moves down or along. */

const [LF, ESC, C1_LEAD] = [0x0a, 0x1b, 0xc2];
const [BRACKET, ZERO, SEMICOLON, STYLE, ERASE] = [0x5b, 0x30, 0x3b, 0x6d, 0x4b];
/** A bit for each of BEL, BS, TAB and CR. */
const HARMLESS = (1 << 0x07) | (1 << 0x08) | (1 << 0x09) | (1 << 0x0d);

/**
 * How many lines some whole lines are, or -1 unless they are plain. This is the one pass that a flood gets, so it works
 * on the bytes: patterns would need a copy as text, and take five times as long.
 */
export function countPlain(bytes: Uint8Array): number {
  let lines = 0;
  for (let at = 0, end = bytes.length; at < end; at++) {
    const byte = bytes[at] as number;
    if (byte >= 0x20) {
      if (byte === C1_LEAD && ((bytes[at + 1] as number) & 0xe0) === 0x80) return -1;
    } else if (byte === ESC) {
      if (bytes[++at] !== BRACKET) return -1;
      let next = bytes[++at] as number;
      while (next >= ZERO && next <= SEMICOLON) next = bytes[++at] as number;
      if (next !== STYLE && next !== ERASE) return -1;
    } else if (byte === LF) lines++;
    else if (!(HARMLESS & (1 << byte))) return -1;
  }
  return lines;
}

/** A chunk up to its first line feed, its whole lines after that, and what is left. `lines` is the body's `countPlain`. */
type Cut = { head: Buffer; body: Buffer; tail: Buffer; lines: number };

/** The search for signals and the fold both ask, and a chunk never changes. */
const cuts = new WeakMap<Uint8Array, Cut>();

export function cutAtLines(chunk: Uint8Array): Cut {
  const known = cuts.get(chunk);
  if (known) return known;
  const bytes = bufferOf(chunk);
  const [first, last] = [bytes.indexOf(LF) + 1, bytes.lastIndexOf(LF) + 1];
  const body = bytes.subarray(first, last);
  const cut = { head: bytes.subarray(0, first), body, tail: bytes.subarray(last), lines: countPlain(body) };
  cuts.set(chunk, cut);
  return cut;
}
