import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

/** Packs this checkout and installs it as a user would. Returns the path of `sarkos`. */
export function install(scratch: string): string {
  const npm = (...args: string[]) =>
    execFileSync('npm', [...args, '--loglevel=error'], { cwd: join(import.meta.dirname, '../..'), encoding: 'utf8' });
  const tarball = npm('pack', '--pack-destination', scratch).trim().split('\n').at(-1) ?? '';
  const prefix = join(scratch, 'prefix');
  npm('install', '--global', '--prefix', prefix, '--prefer-offline', '--no-audit', '--no-fund', join(scratch, tarball));
  return join(prefix, 'bin/sarkos');
}
