import stringWidth from 'string-width';
import { printable } from '../projector/printable.ts';
import type { UsageRow } from './survey.ts';

function short(count: number): string {
  if (count < 10_000) return String(count);
  if (count < 999_500) return `${Math.round(count / 1e3)}k`;
  return count < 999_950_000 ? `${(count / 1e6).toFixed(1)}M` : `${(count / 1e9).toFixed(1)}G`;
}

function costText({ cost, model }: UsageRow): string {
  if (!cost) return model ? 'unpriced' : '-';
  return `$${cost.usd.toFixed(cost.usd < 1 ? 4 : 2)}`;
}

type Column = { title: string; left?: boolean; cell(row: UsageRow): string };
const counted = (title: string, of: (row: UsageRow) => number): Column => ({
  title,
  cell: (row) => (row.problem ? '?' : short(of(row))),
});

// The model is last, since it is what a narrow terminal can best do without.
const COLUMNS: Column[] = [
  { title: 'PANE', left: true, cell: (row) => row.pane },
  { title: 'NAME', left: true, cell: (row) => row.name },
  { title: 'AGENT', left: true, cell: (row) => row.kind },
  { title: 'STATUS', left: true, cell: (row) => row.status },
  counted('INPUT', (row) => row.tokens.input),
  counted('CACHED', (row) => row.tokens.cached),
  counted('OUTPUT', (row) => row.tokens.output),
  counted('TURNS', (row) => row.turns),
  counted('TOOLS', (row) => row.toolCalls),
  counted('WEB', (row) => row.webSearches),
  { title: 'COST', cell: costText },
  { title: 'CPU', cell: (row) => (row.rssBytes ? `${Math.round(row.cpuPercent)}%` : '-') },
  { title: 'MEM', cell: (row) => (row.rssBytes ? `${Math.round(row.rssBytes / 2 ** 20)}M` : '-') },
  { title: 'MODEL', left: true, cell: (row) => row.model ?? '-' },
];

/** The columns that go, in this order, while the table is too wide. */
const SPARE = ['MODEL', 'PANE', 'WEB', 'CACHED', 'AGENT', 'TOOLS', 'TURNS', 'STATUS'];
const GAP = '  ';

/** A heading, then a line for each row, all safe to print. */
export function topTable(rows: UsageRow[], cols = Infinity): string[] {
  if (!rows.length) return ['No pane has an agent.'];
  let columns = COLUMNS.map(({ title, left, cell }) => {
    const texts = [title, ...rows.map((row) => printable(cell(row)))];
    const width = Math.max(...texts.map((text) => stringWidth(text)));
    const cells = texts.map((text) => {
      const padding = ' '.repeat(width - stringWidth(text));
      return left ? text + padding : padding + text;
    });
    return { title, width, cells };
  });
  const total = () => columns.reduce((sum, { width }) => sum + width + GAP.length, -GAP.length);
  for (const spare of SPARE) if (total() > cols) columns = columns.filter(({ title }) => title !== spare);
  return Array.from({ length: rows.length + 1 }, (_, at) =>
    columns
      .map(({ cells }) => cells[at])
      .join(GAP)
      .trimEnd(),
  );
}
