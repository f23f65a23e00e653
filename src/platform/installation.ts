import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** A file of the installed package, by its path from the package's root. Every bundle that asks is in `dist/`. */
export const packageFile = (path: string): string => join(__dirname, '..', path);

export const installedVersion = (): string =>
  (JSON.parse(readFileSync(packageFile('package.json'), 'utf8')) as { version: string }).version;

/** Without these, glibc keeps the peak of a burst of output for good: over 100 MB for a hundred full panes. */
export const MALLOC_SETTINGS = {
  MALLOC_MMAP_THRESHOLD_: '1048576',
  MALLOC_TRIM_THRESHOLD_: '4194304',
  MALLOC_ARENA_MAX: '2',
};
