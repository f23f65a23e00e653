import { isContinuation, type Row, textOf } from '../screen/row.ts';

/** `line` counts from 1, as the lines of `capture --history` do. */
export type Hit = { line: number; text: string };
/**
 * Where a line is, in a way that stays true as the pane prints, drops old rows and is resized: so many lines `below`
 * the one that holds a `row` of the scrollback. Rows of the screen get their numbers only as they leave it.
 */
export type Place = { row: number; below: number };

const STYLES = String.raw`(?:\x1b\[[0-9;:]*m|\x1b\]8;;[^\x1b]*\x1b\\)*`;
const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** Case matters only if the text has a capital. */
export const patternOf = (wanted: string): RegExp =>
  new RegExp(escaped(wanted), wanted === wanted.toLowerCase() ? 'iu' : 'u');

/** Unicode folds the Kelvin sign to k and the long s to s. No other case crosses the edge of ASCII. */
const BEYOND_ASCII = String.raw`(?:[ks]|[\xc0-\xff][\x80-\xbf]+)`;

/** Matches, among others, every row that holds the text, when its UTF-8 is read a byte to a character. */
export function sieveOf(wanted: string): RegExp {
  const characters = [...wanted].map((char) => (/[ks\x80-\uffff]/.test(char) ? BEYOND_ASCII : escaped(char)));
  return new RegExp(characters.join(STYLES), 'gi');
}

/**
 * The lines that hold some text, however it is styled or wrapped. `pages` are the rows of a scrollback from `start`
 * to `end`, and then of its screen.
 */
export function search(pages: Iterable<Row[]>, wanted: string, { start, end }: { start: number; end: number }) {
  const plain = patternOf(wanted);
  // Tried on the styled line first, which spares nearly every line the cost of removing its styles.
  const styled = new RegExp([...wanted].map(escaped).join(STYLES), plain.flags);
  const hits: (Hit & { place: Place })[] = [];
  let [at, line, joined, begins, below] = [start, 0, '', start, 0];
  const check = () => {
    if (!styled.test(joined)) return;
    const text = textOf(joined);
    if (plain.test(text)) hits.push({ line, text: text.trimEnd(), place: { row: Math.min(begins, end), below } });
  };
  for (const rows of pages) {
    for (const row of rows) {
      if (line && isContinuation(row)) joined += row.slice(1);
      else {
        check();
        line++;
        joined = row;
        begins = at;
        if (at > end) below++;
      }
      at++;
    }
  }
  check();
  return hits;
}
