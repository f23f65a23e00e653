import { mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unlessAbsent } from '../platform/files.ts';
import { packageFile } from '../platform/installation.ts';
import type { Paths } from '../platform/paths.ts';
import { SPAWN_HELPER } from './pane/pty.ts';

/** Copies the hooks out of the package, which npm may replace under running shells. Unchanged files are left alone. */
export function installHooks({ hooks }: Paths): void {
  const source = packageFile('dist/hooks');
  for (const name of readdirSync(source, { recursive: true, encoding: 'utf8' })) {
    if (statSync(join(source, name)).isFile()) install(join(source, name), join(hooks, name), 0o600);
  }
  if (process.platform === 'darwin') install(SPAWN_HELPER, join(hooks, 'spawn-helper'), 0o700);
}

function install(source: string, target: string, mode: number): void {
  const content = readFileSync(source);
  if (unlessAbsent(() => readFileSync(target))?.equals(content)) return;
  mkdirSync(dirname(target), { recursive: true });
  writeFileSync(`${target}.new`, content, { mode });
  renameSync(`${target}.new`, target);
}
