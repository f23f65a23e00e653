/**
 * The shortcut for floods. Output is plain while it only prints, styles, erases within a line and moves down or
 * along. Once enough plain lines follow a point to fill the screen and the scrollback, nothing before that point can
 * be seen, and all that is left of it is the pen. Text here is bytes, one a character.
 */

const NOT_PLAIN = /[\x00-\x06\x0b\x0c\x0e-\x1a\x1c-\x1f]|\x1b(?!\[[0-9;:]*[mK])|\xc2[\x80-\x9f]/g;
const STYLE = /\x1b\[[0-9;:]*m/g;

/** A stretch of whole plain lines, in which those before `keep` need no emulation. */
export type Run = { start: number; keep: number; end: number };

function firstNotPlain(text: string, from: number): number {
  NOT_PLAIN.lastIndex = from;
  return NOT_PLAIN.exec(text)?.index ?? text.length;
}

/** The position just after the CR LF that has at least `lines` line feeds between it and `end`, or -1. */
function linesBefore(text: string, start: number, end: number, lines: number): number {
  if (end - start <= lines) return -1;
  let at = end - 1;
  for (let count = 0; count < lines && at > start; count++) at = text.lastIndexOf('\n', at - 1);
  // In a slice, or each run of bare line feeds would search all the text before it.
  const cut = text.slice(start, at + 1).lastIndexOf('\r\n');
  return cut >= 0 ? start + cut + 2 : -1;
}

/** The runs that have more than `lines` lines, in order. */
export function* longRuns(text: string, lines: number): Iterable<Run> {
  for (let start = text.indexOf('\n') + 1; start > 0 && text.length - start > lines; ) {
    const stop = firstNotPlain(text, start);
    const end = text.lastIndexOf('\n', stop - 1) + 1;
    const keep = linesBefore(text, start, end, lines);
    if (keep >= 0) yield { start, keep, end };
    start = text.indexOf('\n', stop) + 1;
  }
}

/** What to write in place of skipped plain lines to leave the same pen and column. */
export function standIn(skipped: string): string {
  // A style only overwrites fields of the pen, so of equal ones the last is enough, and none before a reset counts.
  const styles = new Set<string>();
  for (const [style] of skipped.slice(Math.max(0, skipped.lastIndexOf('\x1b[0m'))).matchAll(STYLE)) {
    styles.delete(style);
    styles.add(style);
  }
  return `${[...styles].join('')}\r\n`;
}

/** A guess, for scheduling only, at whether more output like this could be skipped. */
export function looksPlain(sample: string): boolean {
  const end = sample.lastIndexOf('\n');
  return end > 0 && firstNotPlain(sample, sample.indexOf('\n')) >= end;
}
