import { cpSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../world/world.ts';

/** Characters that mean something to a shell, to systemd, to XML or to a template. */
export const AWKWARD = `a b %h $HOME \${X} $& "q" 'r' & <s> \\t {{log}} é`;

/** Installs the built package under a version number as npm does: whatever was there goes first. */
export function installCopy(folder: string, version: string): string {
  rmSync(folder, { recursive: true, force: true });
  for (const name of ['dist', 'launchd', 'systemd']) cpSync(join(ROOT, name), join(folder, name), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ ...manifest, version }));
  return folder;
}
