import { describe, expect, test } from 'vitest';
import { hasTmux } from '../world/tmux.ts';
import { World } from '../world/world.ts';
import { PREFIX, User } from './user.ts';

describe.skipIf(!hasTmux)('the sidebar', () => {
  test('follows the focus through 100 panes, scrolls, takes clicks and hides', async () => {
    const world = new World({ shell: 'sh' });
    const user = await User.at(world);
    user.command(...Array<string>(99).fill('c'));
    await user.sees('100/100');
    expect(user.sidebar()).toMatch(/^ ↑ 72 more[\s\S]*▌100 · project$/);
    user.click(3, 0);
    await user.sees('↑ 46 more');
    user.wheel(40, 3, 5);
    await user.sees('↓ 73 more');
    user.click(...(await user.find('17 · project')));
    await user.sees('17/100');
    user.keys(PREFIX, 'Space', 'project', 'PageDown', 'PageDown', 'Enter');
    await expect.poll(user.status).toMatch(/ (?!17\/)\d+\/100/);
    user.command('Tab', 'b');
    await expect.poll(user.screen).not.toContain('│');
    await expect.poll(() => world.pane('p17')).toMatchObject({ cols: 100 });
    user.click(...(await user.find('new tab')));
    await user.sees('101/101');
  });

  test('shows names as text, whatever they hold', async () => {
    const world = new World();
    await world.sarkos('new', '--name', '\x1b[2J\x1b]2;x\x07\nred');
    await world.sarkos('new', '--name', '日本語'.repeat(20));
    const user = await User.at(world);
    await user.sees('\\e[2J\\e]2;x\\x07\\nred');
    await user.sees(/ 2 · (日本語){3}日本… *│/);
    const cells = (row: string) => row.replace(/[日本語]/g, '..').indexOf('│');
    expect(new Set(user.rows().slice(0, -1).map(cells))).toEqual(new Set([31]));
    user.command('2', 'Space');
    await user.sees(/▌· \\e\[2J/);
  });

  test('gives way on a narrow terminal, and everything still works at 10x3', async () => {
    const world = new World();
    world.write('.bashrc', "PS1='$ '\n");
    const user = await User.at(world);
    user.command('v', 's', 's');
    await expect.poll(world.ls).toHaveLength(4);
    user.resize(60, 20);
    await expect.poll(user.screen).not.toContain('· project');
    await user.sees('├');
    user.resize(10, 3);
    await expect.poll(() => world.pane('p4')).toMatchObject({ cols: 10, rows: 2 });
    user.keys('echo $((6*7))', 'Enter');
    await user.sees(/^42$/m);
    user.command('b');
    await user.sees('No room');
    user.keys(PREFIX, '?', 'q', PREFIX, 'r', 'C-u', 'tiny');
    await user.sees(/^tiny/);
    user.keys('Enter', PREFIX, 'Space', 'zo');
    await user.sees('› zo');
    user.keys('C-c');
    user.resize(100, 30);
    await user.sees(/▌ └ · tiny/);
    await expect.poll(() => world.pane('p4')).toMatchObject({ cols: 33, rows: 6 });
  });
});
