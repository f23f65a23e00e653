import { ansiOf, joinRows, type Row, textOf } from '../screen/row.ts';
import type { Screen } from '../screen/screen.ts';

/** The screen row by row; or, given the scrollback, everything in order with wrapped lines joined. */
export function capture(screen: Screen, scrollback: Row[] | null, ansi: boolean): string {
  const render = ansi ? ansiOf : textOf;
  const lines = scrollback
    ? joinRows(scrollback.concat(screen.coveredRows(), screen.rows()), render)
    : screen.rows().map(render);
  return lines.map((line) => `${withoutTrailingSpaces(line)}\n`).join('');
}

/** Not `trimEnd`, which also takes no-break spaces, nor a pattern, which is quadratic on a long run of spaces. */
function withoutTrailingSpaces(line: string): string {
  let end = line.length;
  while (line[end - 1] === ' ') end--;
  return line.slice(0, end);
}
