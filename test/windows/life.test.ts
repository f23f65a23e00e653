import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { join as shellWords } from 'shlex';
import { describe, expect, test } from 'vitest';
import { hasTmux, Terminal } from '../world/tmux.ts';
import { World } from '../world/world.ts';
import { opened } from './desktop.ts';

describe.skipIf(!hasTmux)('a window', () => {
  test('waits for a daemon that was stopped, starts none, and drops the keys typed meanwhile', async () => {
    const world = new World();
    await world.open('a');
    const terminal = new Terminal(world, `${shellWords(world.cli)}; cat`);
    await expect.poll(terminal.screen).toContain('done-1-');
    await world.sarkos('stop');
    await expect.poll(terminal.screen).toContain('waiting for the daemon');
    terminal.keys('echo stray', 'Enter');
    expect((await world.status()).daemon).toBeNull();
    await world.sarkos('start');
    await expect.poll(terminal.screen).toContain('done-1-');
    terminal.keys('echo "back $((1 + 1))"', 'Enter');
    await expect.poll(terminal.screen).toContain('back 2');
    expect(await world.history('a')).not.toContain('stray');
    terminal.keys('C-\\', 'd');
    await expect.poll(terminal.screen).toMatch(/^\[detached]/);
    await expect.poll(() => world.events('--type', 'window.left')).toHaveLength(1);
  });

  test('that is left while the daemon is down is not owed to the user', async () => {
    const world = new World();
    // No server has this display, and no terminal is known inside tmux, so nothing can open.
    const terminal = new Terminal(world, `DISPLAY=/nowhere ${shellWords(world.cli)}; cat`);
    await expect.poll(() => opened(world)).toMatchObject([{ seat: { on: 'desktop', terminal: null } }]);
    await world.sarkos('stop');
    await expect.poll(terminal.screen).toContain('waiting for the daemon');
    terminal.keys('C-\\', 'd');
    await expect.poll(terminal.screen).toMatch(/^\[detached]/);
    await world.sarkos('start');
    expect(await world.events('--type', 'window.left')).toHaveLength(1);
  });

  test('shows a notice on its last row until the first key, which still reaches the pane', async () => {
    const world = new World();
    await world.open('a');
    const newer = join(world.home, 'newer');
    world.write('newer/package.json', '{ "version": "99.0.0" }');
    cpSync(join(world.package, 'dist'), join(newer, 'dist'), { recursive: true });
    symlinkSync(join(world.package, 'node_modules'), join(newer, 'node_modules'));
    world.package = newer;
    const terminal = new Terminal(world, shellWords(world.cli));
    await expect.poll(() => terminal.screen().split('\n')[29]).toContain('sarkos upgrade');
    terminal.keys('echo "typed $((1 + 1))"', 'Enter');
    await expect.poll(terminal.screen).toContain('typed 2');
    expect(terminal.screen()).not.toContain('sarkos upgrade');
  });
});
