import { describe, expect, test } from 'vitest';
import { signal } from '../../src/platform/processes.ts';
import { hasTmux } from '../world/tmux.ts';
import { World } from '../world/world.ts';
import { PREFIX, User } from './user.ts';

const sizes = (world: World) => async () => (await world.ls()).map(({ cols, rows }) => `${cols}x${rows}`);

describe.skipIf(!hasTmux)('the workspace', () => {
  test('teaches its keys on the first screen, and takes none for that', async () => {
    const user = await User.at(new World());
    await user.sees(/Welcome to Sarkos[\s\S]*Press Ctrl-\\, then/);
    expect(user.status()).toContain('sarkos setup');
    user.keys('echo "typed $((1 + 1))"', 'Enter');
    await user.sees('typed 2');
    expect(user.screen()).not.toContain('Welcome');
    user.command('?');
    await user.sees(/New tab[\s\S]*Send it to the program/);
    user.keys('q', PREFIX, 'y');
    await user.sees('Ctrl-\\ y is not bound');
  });

  test('gives each key of a burst, from before the first paint on, to the pane it was meant for', async () => {
    const world = new World();
    const user = new User(world);
    const write = (word: string) => [`echo $SARKOS_PANE >> ~/${word}`, 'Enter'];
    user.keys(...write('early'));
    await expect.poll(() => world.read('early')).toBe('p1\n');
    const burst = { c: 'p2', v: 'p3', n: 'p1', 2: 'p3', h: 'p2', Tab: 'p3' };
    user.keys(...['c', 'v', 'n', '2', 'h', 'Tab'].flatMap((key) => [PREFIX, key, ...write(`after-${key}`)]));
    for (const [key, pane] of Object.entries(burst))
      await expect.poll(() => world.read(`after-${key}`)).toBe(`${pane}\n`);
    user.keys(PREFIX, 'c', PREFIX, 'x', ...write('closed'));
    await expect.poll(() => world.read('closed')).toBe('p3\n');
  });

  test('keeps the prefix for later while the daemon is slow to answer, and Ctrl-C gives up', async () => {
    const world = new World();
    await world.open('a');
    const { pid } = (await world.status()).daemon;
    signal(pid, 'SIGSTOP');
    const [patient, impatient] = [new User(world), new User(world, { name: 'other', before: 'trap : INT' })];
    await expect.poll(() => patient.isRaw() && impatient.isRaw()).toBe(true);
    patient.keys(PREFIX, 'c', 'echo "in $SARKOS_PANE"', 'Enter');
    impatient.keys('C-c');
    await impatient.sees('status 130');
    expect(impatient.isRaw()).toBe(false);
    signal(pid, 'SIGCONT');
    await patient.sees('in p2');
  });

  test('splits, resizes by keys and by drag, zooms and moves panes', async () => {
    const world = new World();
    const user = await User.at(world, { cols: 81, rows: 24 });
    user.command('|', '-');
    await expect.poll(sizes(world)).toEqual(['40x23', '40x11', '40x11']);
    user.command('H', 'H', 'H', 'J');
    await expect.poll(sizes(world)).toEqual(['28x23', '52x13', '52x9']);
    await user.sees(/^ {28}├─{52}$/m);
    user.drag([28, 3], [50, 5]);
    await expect.poll(sizes(world)).toEqual(['50x23', '30x13', '30x9']);
    user.command('z', 'z', 'z');
    await user.sees('[zoom]');
    await expect.poll(sizes(world)).toEqual(['50x23', '30x13', '81x23']);
    user.command('z', '!');
    await expect.poll(sizes(world)).toEqual(['50x23', expect.any(String), '81x23']);
    await user.sees('2/2');
    user.keys(PREFIX, 'm', 'Enter');
    await expect.poll(async () => (await world.ls()).map(({ tab }) => tab)).toEqual(['t1', 't1', 't1']);
    await user.sees('1/1');
    user.click(2, 10);
    user.keys('echo "in $SARKOS_PANE"', 'Enter');
    await user.sees('in p1');
  });

  test('asks before it closes a pane where something runs', async () => {
    const world = new World();
    const user = await User.at(world);
    user.keys(PREFIX, 'c', 'sleep 1000', 'Enter');
    await expect.poll(user.sidebar).toContain('sleep');
    user.command('x');
    await user.sees('This ends sleep.');
    user.keys('n');
    await expect.poll(user.screen).not.toContain('Close the pane?');
    expect(await world.ls()).toHaveLength(2);
    user.command('X');
    user.click(...(await user.find('y yes')));
    await expect.poll(world.ls).toMatchObject([{ id: 'p1' }]);
    await user.sees('1/1');
  });

  test('has its layout, order, names and focus after a kill', async () => {
    const world = new World();
    const user = await User.at(world);
    const rename = (key: string, name: string) => user.keys(PREFIX, key, 'C-u', name, 'Enter');
    rename('r', 'one');
    user.command('c');
    rename('r', 'two');
    user.command('c');
    rename('r', 'west');
    user.command('v');
    rename('r', 'east');
    rename(',', 'both');
    rename('$', 'shop');
    user.command('L', '<', '<', 'v', 'x');
    await expect.poll(async () => (await world.ls()).map(({ name }) => name)).toEqual(['west', 'east', 'one', 'two']);
    await expect.poll(sizes(world)).toEqual(['38x29', '29x29', '68x29', '68x29']);
    await user.sees('shop 1/3 both: east');
    const before = user.sidebar();
    await world.restart();

    const again = await User.at(world, { name: 'again' });
    await again.sees(/After the restart[\s\S]*4 panes back/);
    expect(again.sidebar()).toBe(before);
    again.keys('echo "$SARKOS_PANE $(stty size)"', 'Enter');
    await again.sees('p4 29 29');
    expect(again.screen()).not.toContain('After the restart');
  });

  test('finds panes, tabs and commands in the switcher', async () => {
    const world = new World();
    await world.sarkos('new', '--name', 'backend');
    await world.sarkos('new', '--name', 'frontend');
    const user = await User.at(world, { args: ['attach', 'frontend'] });
    user.keys(PREFIX, ',', 'styles', 'Enter', PREFIX, 'Space', 'bkend', 'Enter');
    await user.sees('1/2 backend');
    user.keys(PREFIX, 'Space', 'styles');
    await user.sees(/frontend +project 2 styles/);
    user.keys('Enter', PREFIX, 'Space', 'qqqq');
    await user.sees('Nothing matches');
    user.keys('C-u', 'split down');
    await user.sees('› split down');
    user.click(...(await user.find('Split downwards')));
    await expect.poll(world.ls).toMatchObject([{ tab: 't1' }, { tab: 't2' }, { tab: 't2' }]);
  });

  test('takes its keys from the settings', async () => {
    const world = new World();
    world.configure('sidebar = false\n[keys]\nprefix = "C-a"\nnew-tab = ["t", "F2"]\ndetach = ""\nnonsense = "q"');
    const user = await User.at(world);
    await user.sees('keys.nonsense: there is no such command');
    user.keys('C-a', 't', 'C-a', 'F2', 'C-a', 'c', 'C-a', 'd');
    await user.sees('Ctrl-A d is not bound');
    expect(await sizes(world)()).toEqual(['100x29', '100x29', '100x29']);
    user.keys('"sent $((1 + 1))"', 'C-a', 'C-a', 'echo ', 'Enter');
    await user.sees('sent 2');
    expect(user.status()).toContain('t new tab');
  });
});
