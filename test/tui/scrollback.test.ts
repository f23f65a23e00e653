import { describe, expect, test } from 'vitest';
import { hasTmux } from '../world/tmux.ts';
import { World } from '../world/world.ts';
import { PREFIX, User } from './user.ts';

async function withClipboard(world: World): Promise<User> {
  const user = await User.at(world, { cols: 80, rows: 24 });
  user.tmux('set', '-s', 'set-clipboard', 'on');
  return user;
}

describe.skipIf(!hasTmux)('the scrollback', () => {
  test('goes back 10,000 lines and across a restart, by wheel, keys and search', async () => {
    const world = new World();
    await world.open('a');
    await world.command('a', "seq -f 'line %g.' 9950");
    await world.restart();
    await world.command('a', "seq -f 'new %g.' 30");
    const user = await withClipboard(world);
    user.wheel(5, 5, 5);
    await user.sees(/line 9950\.[\s\S]*restored after[\s\S]*new 1\.[\s\S]*15 rows up/);
    user.wheel(-9, 5, 5);
    await expect.poll(user.status).not.toContain('rows up');
    user.wheel(1, 5, 5);
    await user.sees('3 rows up');
    user.keys('echo "typed $((1 + 1))"', 'Enter');
    await user.sees('typed 2');

    user.command('PageUp');
    await user.sees('22 rows up');
    user.keys('g');
    await user.sees(/^line 1\.$/m);
    user.keys('G', '/', 'line 77', 'Enter', 'n', 'n', 'N');
    await user.sees('line 7798.');
    user.keys('y');
    await expect.poll(user.clipboard).toBe('line 7798.');

    user.keys(PREFIX, '/', 'line 1.', 'Enter', 'V', PREFIX, '/');
    user.paste('line 1.x');
    await user.sees('Search: line 1.x   (not found)');
    user.keys('C-c', 'G', 'y');
    await expect.poll(user.clipboard).toContain('typed 2');
    expect(user.clipboard().match(/^line \d+\.$/gm)).toEqual(Array.from({ length: 9950 }, (_, n) => `line ${n + 1}.`));
  });

  test('copies what is dragged over, clicked twice or selected by keys', async () => {
    const world = new World();
    const long = 'abc def '.repeat(15).trim();
    world.write('project/text', `first /some/path.ts:12 end\n\n日本語 wide\n${long}\nlast\n`);
    await world.open('a');
    await world.command('a', 'clear; cat text');
    const user = await withClipboard(world);
    await user.sees(/^first/);
    user.drag([6, 0], [3, 5]);
    await expect.poll(user.clipboard).toBe(`/some/path.ts:12 end\n\n日本語 wide\n${long}\nlast`);
    user.doubleClick(10, 0);
    await expect.poll(user.clipboard).toBe('/some/path.ts:12');
    user.keys(PREFIX, '/', '本', 'Enter', 'v', 'l', 'l', 'y', 'echo "back $((1 + 1))"', 'Enter');
    await expect.poll(user.clipboard).toBe('本語');
    await user.sees('back 2');
  });

  test('opens in a pane that the same burst of keys turned to, and stands still while it prints', async () => {
    const world = new World();
    await world.open('a');
    await world.open('b');
    await world.command('b', 'echo "needle $((1 + 1))"');
    const user = await withClipboard(world);
    user.keys(PREFIX, '2', PREFIX, '/', 'needle 2', 'Enter');
    await user.sees('0 rows up');
    await world.command('b', 'seq 500');
    user.keys('y');
    await expect.poll(user.clipboard).toBe('needle 2');
    await user.sees(/^500$/m);
  });
});
