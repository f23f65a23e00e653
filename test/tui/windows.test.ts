import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { join as shellWords } from 'shlex';
import { describe, expect, test } from 'vitest';
import { signal } from '../../src/platform/processes.ts';
import { hasTmux } from '../world/tmux.ts';
import { World } from '../world/world.ts';
import { PREFIX, User } from './user.ts';

const windowPid = (user: User) =>
  Number(execFileSync('pgrep', ['-P', user.format('#{pane_pid}')], { encoding: 'utf8' }));

describe.skipIf(!hasTmux)('windows', () => {
  test('have their own size and focus, and killing one loses nothing', async () => {
    const world = new World();
    await world.open('a');
    await world.open('b');
    const large = await User.at(world, { cols: 132, rows: 40, name: 'large' });
    const small = await User.at(world, { cols: 60, rows: 15, name: 'small' });
    const ask = ['echo "$SARKOS_PANE $(stty size)"', 'Enter'];
    small.keys(PREFIX, 'r', 'C-u', 'renamed', 'Enter', PREFIX, 'n', ...ask);
    await small.sees('p2 14 60');
    await large.sees('1 · renamed');
    large.keys(...ask);
    await large.sees('p1 39 100');
    small.keys(PREFIX, 'n', ...ask);
    await large.sees('p1 14 60');

    signal(windowPid(small), 'SIGKILL');
    await expect.poll(() => world.pane('p1')).toMatchObject({ cols: 100, rows: 39 });
    large.command('n');
    await large.sees('p2 14 60');
  });

  test('sarkos in a pane turns the window that is in use to a workspace, and does not nest', async () => {
    const world = new World();
    mkdirSync(join(world.home, 'other'));
    const idle = await User.at(world, { cols: 120, name: 'idle' });
    const user = await User.at(world);
    user.keys(`${shellWords(world.cli)} ~/other; echo "ended $?"`, 'Enter');
    await user.sees('other 1/1');
    await idle.sees('ended 0');
    expect(idle.status()).not.toContain('other 1/1');
    user.command('(');
    await user.sees('project 1/1');
    user.keys(PREFIX, 'w', 'C-u', '~/missing', 'Enter');
    await user.sees('there is no folder');
    user.keys(PREFIX, 'w', 'C-u', '~/other/', 'Enter');
    await user.sees('other 1/1');
    expect(await world.ls()).toHaveLength(2);
  });

  describe('leave the terminal clean', () => {
    const MODES = '#{alternate_on}#{mouse_any_flag}#{mouse_sgr_flag}#{keypad_cursor_flag} #{cursor_flag}#{wrap_flag}';
    async function withModesSet() {
      const world = new World();
      const user = await User.at(world, { before: 'echo before' });
      user.keys(PREFIX, 'c', "printf '\\033[?1;1003h\\033[?25l'", 'Enter');
      await expect.poll(() => user.format(MODES)).toBe('1111 00');
      return { world, user };
    }

    test.each<[string, (user: User) => unknown, string]>([
      ['on detach', (user) => user.command('d'), 'detached'],
      ['on SIGTERM', (user) => signal(windowPid(user), 'SIGTERM'), 'SIGTERM'],
      ['when the last pane closes', (user) => user.command('x', 'x'), 'no panes are left'],
    ])('%s', async (_, end, reason) => {
      const { user } = await withModesSet();
      end(user);
      await user.sees(`before\n[${reason}]\nstatus 0\n`);
      expect(user.format(MODES)).toBe('0000 11');
      user.keys('echoed', 'Enter');
      await user.sees('echoed\nechoed\n');
    });

    test('while the daemon is dead, and come back to the same pane with it', async () => {
      const { world, user } = await withModesSet();
      await world.events('--type', 'boot');
      signal((await world.status()).daemon.pid, 'SIGKILL');
      await user.sees(/^before\n\[waiting for the daemon/);
      expect(user.format(MODES)).toBe('0000 11');
      await world.sarkos('start');
      await user.sees('2/2');
      await user.sees('restored after');
      user.keys('echo "in $SARKOS_PANE"', 'Enter');
      await user.sees('in p2');
    });
  });
});
