import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readlinkSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { signal } from '../../src/platform/processes.ts';
import { canUnshare, World } from '../world/world.ts';
import { Desktop, hasDesktop, opened } from './desktop.ts';

async function withWindow(name = 'project', env: Record<string, string> = {}) {
  const world = new World();
  const desktop = await Desktop.start(world);
  const folder = join(world.home, name);
  mkdirSync(folder, { recursive: true });
  await world.sarkos('start');
  const xterm = desktop.open(folder, env);
  await expect.poll(() => opened(world)).toHaveLength(1);
  return { world, desktop, folder, xterm };
}

const xtermOf = (world: World) => world.pids().find((pid) => world.read(`/proc/${pid}/comm`) === 'xterm\n') ?? NaN;

describe.skipIf(!hasDesktop)('on a real xterm', () => {
  test('a window comes back once there is a display, and owes nothing to the daemon', async () => {
    const { world, desktop, folder } = await withWindow(`it's "$(touch ran)" \`touch ran\` \\ é\n;`);
    await world.restart();
    expect(desktop.count()).toBe(0);
    world.env.DISPLAY = desktop.display;
    await world.sarkos('start');
    await expect.poll(() => opened(world)).toMatchObject([{ workspace: folder, seat: { terminal: 'xterm' } }]);
    expect(existsSync(join(world.home, 'ran'))).toBe(false);

    const pid = xtermOf(world);
    const files = readdirSync(`/proc/${pid}/fd`).map((fd) => readlinkSync(`/proc/${pid}/fd/${fd}`));
    expect(files.filter((file) => file.endsWith('ptmx'))).toHaveLength(1);
    const umask = (of: number) => /Umask:.*/.exec(world.read(`/proc/${of}/status`))?.[0];
    expect(umask(pid)).toBe(umask(process.pid));

    const [{ window } = { window: '' }] = await opened(world);
    signal((await world.status()).daemon.pid, 'SIGKILL');
    await world.sarkos('start');
    await expect.poll(() => opened(world)).toMatchObject([{ window }]);
    expect([desktop.count(), xtermOf(world)]).toEqual([1, pid]);
  });

  test('a window that vanished just before the end comes back, and stays through a stop', async () => {
    const { world, desktop, xterm, folder } = await withWindow();
    xterm.kill();
    await expect.poll(() => world.events('--type', 'window.vanished')).toHaveLength(1);
    rmSync(folder, { recursive: true });
    world.env.DISPLAY = desktop.display;
    await world.restart();
    await expect.poll(() => opened(world)).toHaveLength(1);
    const pid = xtermOf(world);
    await world.sarkos('stop');
    await world.sarkos('start');
    await expect.poll(() => opened(world)).toHaveLength(1);
    expect([desktop.count(), xtermOf(world)]).toEqual([1, pid]);
  });

  test('when the desktop reopens a window too, in either order, there is one', async () => {
    const { world, desktop, folder } = await withWindow();
    world.env.DISPLAY = desktop.display;
    await world.restart();
    await expect.poll(() => opened(world)).toHaveLength(1);
    const late = desktop.open(folder);
    await expect.poll(() => world.events('--type', 'window.left')).toHaveLength(1);
    await expect.poll(desktop.count).toBe(1);
    expect(xtermOf(world)).toBe(late.pid);

    await world.killAll();
    const early = desktop.open(folder);
    await expect.poll(() => world.events('--type', 'window.opened')).toHaveLength(4);
    // The daemon's own, had it been on its way already.
    await once(desktop.open(folder, { SARKOS_REOPENED: '1' }), 'exit');
    await expect.poll(desktop.count).toBe(1);
    expect(xtermOf(world)).toBe(early.pid);
  });

  test.skipIf(!canUnshare)('after a boot, only the windows that were on the desktop come back', async () => {
    const { world, desktop, folder } = await withWindow();
    const elsewhere = { ssh: { SSH_CONNECTION: 'a 1 b 22' }, pane: { SARKOS_PANE: 'p99' } };
    for (const [name, env] of Object.entries(elsewhere)) {
      mkdirSync(join(world.home, name));
      desktop.open(join(world.home, name), env);
    }
    await expect.poll(() => opened(world)).toHaveLength(3);
    await world.killAll();
    const boot = 'mount --bind "$0" /proc/sys/kernel/random/boot_id && exec "$@" start';
    execFileSync('unshare', ['--mount', 'sh', '-c', boot, world.write('boot', 'another'), ...world.cli], {
      env: { ...world.env, DISPLAY: desktop.display },
    });
    await expect.poll(() => opened(world)).toMatchObject([{ workspace: folder }]);
    expect(desktop.count()).toBe(1);
  });

  test('the settings name another terminal, or turn reopening off', async () => {
    const { world, desktop, folder } = await withWindow();
    await world.killAll();
    world.env.DISPLAY = desktop.display;
    const other = world.write(
      'other',
      '#!/bin/sh\nshift; exec xterm -tn vt100 -e env TERM_PROGRAM=other "$@"\n',
      0o755,
    );
    world.configure(`windows.terminal = ["${other}", "--run"]`);
    await world.sarkos('start');
    await expect.poll(() => opened(world)).toMatchObject([{ seat: { terminal: 'xterm' } }]);
    await world.killAll();
    execFileSync('sh', ['-c', '"$@" >/dev/null 2>&1 &', 'sh', other, '--run', ...world.cli, folder], {
      env: world.env,
    });
    // If it is slow to come up, the daemon opens one too, which then gives way.
    await expect
      .poll(() => opened(world))
      .toContainEqual(expect.objectContaining({ seat: expect.objectContaining({ terminal: null }) }));
    await expect.poll(() => desktop.count()).toBe(1);
    await world.restart();
    await expect.poll(() => opened(world)).toMatchObject([{ workspace: folder, seat: { terminal: null } }]);

    world.configure('windows.reopen = false');
    await world.restart();
    await expect.poll(() => world.events('--type', 'window.outlived')).toHaveLength(1);
    expect(desktop.count()).toBe(0);
  });
});
