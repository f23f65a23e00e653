import { describe, expect, test } from 'vitest';
import { hasTmux } from '../world/tmux.ts';
import { World } from '../world/world.ts';
import { PREFIX, User } from './user.ts';

/** The rows that are drawn in inverse, less the status line. */
const marked = (user: User) => {
  const styled = user.tmux('capture-pane', '-pe').split('\n');
  return user.rows().filter((_, y, { length }) => y < length - 1 && styled[y]?.includes('\x1b[7m'));
};
const cursorRow = (user: User) => Number(user.format('#{cursor_y}'));

describe.skipIf(!hasTmux)('a search of every pane', () => {
  test('jumps to the very line among its twins, from before a restart and at another width', async () => {
    const world = new World();
    const wide = 'wide '.repeat(40);
    const block = (n: number) => `${`${wide}\n`.repeat(300)}above ${n}\nthe Nee\x1b[31mdle\x1b[m here\n`;
    world.write('project/text', `${[1, 2, 3].map(block).join('')}${wide}far-right\n${'filler\n'.repeat(100)}`);
    await world.open('here');
    await world.open('there');
    await world.command('there', 'cat text');
    await world.restart();
    const user = await User.at(world, { cols: 80, rows: 24, args: ['attach', 'here'] });
    user.keys(PREFIX, 'F', 'needle');
    await user.sees(/▌there +909 +the Needle here[\s\S]*3 lines in 1 pane/);
    user.keys('Down', 'Enter');
    await user.sees(/^above 2\nthe Needle here$/m);
    expect(marked(user)).toEqual(['the Needle here']);
    expect(user.rows()[cursorRow(user) - 1]).toBe('above 2');
    user.keys('n');
    await user.sees(/^above 1$/m);

    user.keys('q', PREFIX, 'Space', 'search every', 'Enter', 'far-r');
    await user.sees(/▌there .*….*wide far-right/);
    user.keys('Enter');
    await expect.poll(() => marked(user).at(-1)).toMatch(/far-right$/);
    user.keys('q');
    await expect.poll(user.status).toContain('there');
  });

  test('finds its line after the pane has printed on, and says so when the line has gone', async () => {
    const world = new World();
    world.configure('scrollback = 1000');
    await world.open('here');
    await world.open('there');
    await world.command('there', String.raw`printf 'ol\144\n'; seq 900; printf 'at %s\ntw\151n\n' 1 2 3`);
    const user = await User.at(world, { cols: 80, rows: 24, args: ['attach', 'here'] });
    user.keys(PREFIX, 'F', 'twin');
    await user.sees('3 lines in 1 pane');
    await world.command('there', 'seq 50');
    user.keys('Down', 'Enter');
    await expect.poll(() => user.rows()[cursorRow(user) - 1]).toBe('at 2');

    user.keys('q', PREFIX, 'F', 'old');
    await user.sees('1 line in 1 pane');
    await world.command('there', 'seq 300');
    user.keys('Enter');
    await user.sees('That line is no longer in the pane');

    // In one burst, the keys wait for the hits.
    user.keys('q', PREFIX, 'Tab', PREFIX, 'F', 'twin', 'Down', 'Down', 'Enter');
    await expect.poll(() => user.rows()[cursorRow(user) - 1]).toBe('at 1');
    user.keys('q', PREFIX, 'F', 'nowhere', 'Enter');
    await user.sees('Nothing matches');
  });
});
