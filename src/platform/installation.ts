import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** A file of the installed package, by its path from the package's root. Every bundle that asks is in `dist/`. */
export const packageFile = (path: string): string => join(__dirname, '..', path);

export const installedVersion = (): string =>
  (JSON.parse(readFileSync(packageFile('package.json'), 'utf8')) as { version: string }).version;
