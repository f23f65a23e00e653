import { isContinuation, type Row, textOf } from '../screen/row.ts';

/** `line` counts from 1, as the lines of `capture --history` do. */
export type Hit = { line: number; text: string };

const STYLES = String.raw`(?:\x1b\[[0-9;:]*m|\x1b\]8;;[^\x1b]*\x1b\\)*`;
const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** The lines that hold some text, however it is styled or wrapped. Case matters only if the text has a capital. */
export function search(rows: Row[], wanted: string): Hit[] {
  const flags = wanted === wanted.toLowerCase() ? 'iu' : 'u';
  // Tried on the styled line first, which spares nearly every line the cost of removing its styles.
  const styled = new RegExp([...wanted].map(escaped).join(STYLES), flags);
  const plain = new RegExp(escaped(wanted), flags);
  const hits: Hit[] = [];
  for (let at = 0, line = 1; at < rows.length; line++) {
    let row = rows[at++] as Row;
    while (isContinuation(rows[at])) row += (rows[at++] as Row).slice(1);
    const text = styled.test(row) ? textOf(row) : '';
    if (plain.test(text)) hits.push({ line, text: text.trimEnd() });
  }
  return hits;
}
