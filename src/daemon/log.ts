import { appendFileSync, renameSync, statSync } from 'node:fs';
import { printable } from '../projector/printable.ts';

export type Log = (message: string, error?: unknown) => void;

const MAX_BYTES = 512 << 10;
const MAX_LINE = 4000;

/** Appends to a file of bounded size, keeping one older file. It never holds a pane's text, and never throws. */
export function fileLog(path: string): Log {
  return (message, error) => {
    const detail = error === undefined ? '' : `: ${error instanceof Error ? (error.stack ?? error.message) : error}`;
    const line = `${new Date().toISOString()} ${printable((message + detail).slice(0, MAX_LINE))}\n`;
    try {
      if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_BYTES) renameSync(path, `${path}.old`);
      appendFileSync(path, line, { mode: 0o600 });
    } catch {
      process.stderr.write(line);
    }
  };
}
