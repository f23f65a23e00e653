import type { Row } from './benchmark.ts';

const HEADINGS = ['work', 'Sarkos', 'tmux', 'ratio', 'goal', 'limit'];

/** The rows as a Markdown table, which also reads well in a terminal. */
export function table(rows: Row[]): string {
  const body = rows.map(({ work, sarkos, tmux = '', ratio = '', goal, met, limit = '' }) => [
    work,
    sarkos,
    tmux,
    ratio,
    goal ? `${goal}: ${met ? 'met' : 'missed'}` : '',
    limit,
  ]);
  const widths = HEADINGS.map((heading, at) =>
    Math.max(heading.length, ...body.map((cells) => cells[at]?.length ?? 0)),
  );
  return [HEADINGS, widths.map((width) => '-'.repeat(width)), ...body]
    .map((cells) => `| ${cells.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join(' | ')} |`)
    .join('\n');
}
