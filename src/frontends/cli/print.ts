import { printable } from '../../projector/printable.ts';
import type { Done } from '../../protocol/requests.ts';

/** Wrong usage, which exits with status 2. Marked by a code, since each lazy bundle would have a class of its own. */
export const usageError = (message: string): Error => Object.assign(new Error(message), { code: 'USAGE' });

export const say = (line: string): void => void process.stdout.write(`${printable(line)}\n`);

let lastWarning = '';
export function warn(line: string): void {
  if (line !== lastWarning) process.stderr.write(`sarkos: ${printable(line)}\n`);
  lastWarning = line;
}

/** JSON leaves DEL and the C1 controls bare, and a terminal acts on those. */
export const jsonOf = (value: unknown, indent = 2): string =>
  JSON.stringify(value, null, indent).replace(/[\x7f-\x9f]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`);
export const sayJson = (value: unknown): void => void process.stdout.write(`${jsonOf(value)}\n`);

export function acknowledged({ warning, pane }: Done): string {
  if (warning) warn(warning);
  return pane;
}

/** Prints rows in aligned columns. */
export async function sayTable(rows: string[][]): Promise<void> {
  const cells = rows.map((row) => row.map(printable));
  const isAscii = cells.every((row) => /^[ -~]*$/.test(row.slice(0, -1).join('')));
  const width = isAscii ? (text: string) => text.length : (await import('string-width')).default;
  const widths =
    cells[0]?.slice(0, -1).map((_, at) => cells.reduce((most, row) => Math.max(most, width(row[at] ?? '')), 0)) ?? [];
  const pad = (cell: string, at: number) => cell + ' '.repeat((widths[at] ?? 0) - width(cell) + 2);
  process.stdout.write(cells.map((row) => `${(row.slice(0, -1).map(pad).join('') + row.at(-1)).trimEnd()}\n`).join(''));
}

export const shortPath = (path: string): string => {
  const home = process.env.HOME;
  return home && home !== '/' && `${path}/`.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
};
