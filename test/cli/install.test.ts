import { execFile } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { ROOT, World } from '../world/world.ts';

const exec = promisify(execFile);

test.skipIf(!existsSync(join(ROOT, '.git')))(
  'it installs from a git URL and from a tarball with no compiler',
  { timeout: 400_000 },
  async () => {
    const world = new World();
    const outer = Object.entries(process.env).filter(
      ([name]) => !/^npm_(command|lifecycle|package|config_local)/.test(name),
    );
    const env = {
      ...Object.fromEntries(outer),
      CC: '/bin/false',
      CXX: '/bin/false',
      npm_config_prefer_offline: 'true',
    };
    const clone = join(world.root, 'clone');
    const inClone = (file: string, ...args: string[]) => exec(file, args, { cwd: clone, env });
    const tracked = (await exec('git', ['ls-files', '-z', '-co', '--exclude-standard'], { cwd: ROOT })).stdout.split(
      '\0',
    );
    for (const file of tracked) if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(clone, file));
    await inClone('git', 'init');
    await inClone('git', 'add', '.');
    await inClone('git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-m', 'All');
    const tarball = (await inClone('npm', 'pack', '--silent')).stdout.trim();

    for (const [name, ...source] of [
      ['tarball', `./${tarball}`],
      ['git', `git+file://${clone}`],
    ]) {
      const prefix = join(world.root, `from-${name}`);
      await inClone('npm', 'install', '-g', '--prefix', prefix, ...source);
      expect((await exec(join(prefix, 'bin/sarkosd'), ['--version'])).stdout).toMatch(/^\d+\.\d+/);
      world.package = join(prefix, 'lib/node_modules/sarkos');
      await world.open(`${name}`);
      await world.restart();
      await world.shows(`${name}`, 'restored after restart');
      await world.sarkos('stop');
    }
  },
);
