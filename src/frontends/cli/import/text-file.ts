import { readFileSync, statSync } from 'node:fs';
import { messageOf } from '../../../platform/files.ts';

export type Line = { text: string; where: string };

const MAX_BYTES = 64 << 20;

export const malformed = (where: string, problem: string): Error =>
  new Error(`${where}: ${problem}; nothing was imported`);

/** A file's text, less any byte order mark. */
export function readText(path: string): string {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error('it is not a file');
    if (stats.size > MAX_BYTES) throw new Error(`it is over ${MAX_BYTES >> 20} MiB`);
    return new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    throw new Error(`${path} cannot be read: ${messageOf(error)}`);
  }
}

/** The lines that are not blank, each with its place for messages. */
export function readLines(path: string): Line[] {
  return readText(path)
    .split(/\r?\n/)
    .flatMap((text, at) => {
      const where = `${path}, line ${at + 1}`;
      if (text.includes('\0')) throw malformed(where, 'this is not text');
      return text.trim() ? { text, where } : [];
    });
}
