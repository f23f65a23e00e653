import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const FORMAT_VERSION = 1;

const FILE = 'FORMAT';
const stampOf = (version: number) => `sarkos journal format ${version}\n`.repeat(2);

/**
 * Refuses a journal of a newer format before LevelDB opens it, because opening rewrites files.
 * The version stands twice, so that a flipped bit is not taken for a newer format.
 */
export function checkFormat(folder: string): void {
  const path = join(folder, FILE);
  const lines = existsSync(path)
    ? readFileSync(path, 'utf8')
        .trim()
        .split(/\s*\n\s*/)
    : [];
  const versions = lines.map((line) => Number(/^sarkos journal format (\d+)$/.exec(line)?.[1] ?? 0));
  if (versions.length && versions.every((version) => version > FORMAT_VERSION)) {
    throw new Error(
      `the journal in ${folder} has format ${versions[0]}, and this Sarkos reads up to ${FORMAT_VERSION}: install a newer Sarkos`,
    );
  }
}

export function writeFormat(folder: string): void {
  const path = join(folder, FILE);
  if (existsSync(path) && readFileSync(path, 'utf8') === stampOf(FORMAT_VERSION)) return;
  writeFileSync(`${path}.new`, stampOf(FORMAT_VERSION), { flush: true });
  renameSync(`${path}.new`, path);
}
