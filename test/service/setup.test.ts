import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { join as commandLine, quote } from 'shlex';
import { describe, expect, test } from 'vitest';
import { launcherEntry } from '../../src/platform/service/launcher.ts';
import { findSite } from '../../src/platform/service/site.ts';
import { hasTmux, Terminal } from '../world/tmux.ts';
import { programPath, World } from '../world/world.ts';
import { AWKWARD, installCopy } from './package-copy.ts';

const units = (world: World) => {
  const folder = join(world.home, '.config/systemd/user');
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  return names.filter((name) => name.includes('sarkosd')).sort();
};

describe.skipIf(process.platform !== 'linux')('with no user manager', () => {
  test('with no terminal and no --yes, it shows the files and writes nothing', async () => {
    const world = new World();
    const { code, stdout, stderr } = await world.run('setup');
    expect([code, stderr]).toEqual([2, expect.stringMatching(/^sarkos: .*--yes\n$/)]);
    expect(stdout).toContain('KillMode=mixed');
    expect([units(world), existsSync(world.data)]).toEqual([[], false]);
  });

  test.skipIf(!hasTmux)('it writes only after a yes', async () => {
    const world = new World();
    const setup = commandLine([...world.cli, 'setup']);
    const terminal = new Terminal(world, `${setup}; echo "status $?"; read -r _; ${setup}; read -r _`);
    await expect.poll(terminal.screen).toContain('[y/N]');
    terminal.keys('Enter');
    await expect.poll(terminal.screen).toContain('status 1');
    expect(units(world)).toEqual([]);
    terminal.keys('Enter');
    await expect.poll(() => terminal.screen().trimEnd()).toMatch(/\[y\/N\]$/);
    terminal.keys('y', 'Enter');
    await expect.poll(terminal.screen).toContain('is installed');
  });

  test('it enables the unit and says so, and a separate home neither takes nor removes it', async () => {
    const world = new World({ env: { SARKOS_HOME: '' } });
    expect(await world.sarkos('setup', '--yes')).toContain('No systemd user manager is running');
    expect((await world.status()).daemon).not.toBeNull();
    const own = ['default.target.wants/sarkosd.service', 'sarkosd.service'];
    expect(units(world)).toEqual(own);
    const [link = '', unit = ''] = own.map((name) => join(world.home, '.config/systemd/user', name));
    expect(realpathSync(link)).toBe(unit);
    const text = readFileSync(unit, 'utf8');

    world.env.SARKOS_HOME = world.data;
    await world.sarkos('setup', '--yes');
    expect(units(world)).toHaveLength(4);
    await world.sarkos('setup', '--undo', '--yes');
    expect([units(world), readFileSync(unit, 'utf8')]).toEqual([own, text]);
    expect(existsSync(join(world.data, 'sarkosd'))).toBe(false);

    world.env.SARKOS_HOME = '';
    await world.sarkos('setup', '--undo', '--yes');
    expect(units(world)).toEqual([]);
    expect(await world.sarkos('setup', '--undo')).toContain('not installed');
  });
});

describe('the launcher', () => {
  /** A version manager's folder, with a Node and a Sarkos of its own. */
  function installVersion(world: World, version: string) {
    const prefix = join(world.root, `node ${version} ${AWKWARD}`);
    const [node, root] = [join(prefix, 'bin/node'), installCopy(join(prefix, 'sarkos'), version)];
    mkdirSync(dirname(node));
    symlinkSync(process.execPath, node);
    symlinkSync(join(root, 'dist/sarkosd.cjs'), join(prefix, 'bin/sarkosd'));
    return { prefix, node, root };
  }

  function writeLauncher(world: World, pinned: { node: string; root: string }) {
    const { text } = launcherEntry({ ...findSite(world.env), ...pinned });
    const launcher = world.write('launcher', text, 0o700);
    return () => execFileSync(launcher, ['--version'], { env: world.env, encoding: 'utf8', stdio: 'pipe' }).trim();
  }

  for (const [shell, rc] of Object.entries({ bash: '.bashrc', zsh: '.zshrc', fish: '.config/fish/config.fish' })) {
    test.skipIf(!programPath(shell))(`finds a moved Node and Sarkos through a talkative ${rc}`, () => {
      const world = new World({ shell });
      const old = installVersion(world, '1.0.0');
      const launch = writeLauncher(world, old);
      symlinkSync(installVersion(world, '2.0.0').prefix, join(world.root, 'in use'));
      world.write(
        rc,
        `echo hello\nread answer </dev/null\nexport PATH=${quote(join(world.root, 'in use/bin'))}":$PATH"\n`,
      );
      expect(launch()).toBe('1.0.0');
      rmSync(old.node);
      expect(launch()).toBe('1.0.0');
      rmSync(old.prefix, { recursive: true });
      expect(launch()).toBe('2.0.0');
    });
  }

  test('gives up on a profile that never ends, and tries the other rc files', () => {
    const world = new World();
    const launch = writeLauncher(world, { node: join(world.root, 'gone/node'), root: join(world.root, 'gone') });
    world.write('.bash_profile', 'sleep 600\n');
    world.write('.bashrc', `PATH=${quote(join(installVersion(world, '2.0.0').prefix, 'bin'))}:$PATH\n`);
    expect(launch()).toBe('2.0.0');
  });

  test('gives panes its own limit on open files, not the one Node raises', async () => {
    const world = new World();
    const launcher = world.write(
      'launcher',
      launcherEntry({ ...findSite(world.env), root: world.package }).text,
      0o700,
    );
    execFileSync('/bin/sh', ['-c', 'ulimit -Sn 777; "$0" &', launcher], { env: world.env, stdio: 'ignore' });
    await expect.poll(async () => (await world.status()).daemon).not.toBeNull();
    await world.open('a');
    await world.command('a', 'echo "limit $(ulimit -Sn)"');
    await world.shows('a', 'limit 777');
  });
});
