import { existsSync, symlinkSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { arrange } from '../../src/projector/manifest/geometry.ts';
import { hasTmux, Terminal } from '../world/tmux.ts';
import { World } from '../world/world.ts';
import { manifestOf, packContents, paneLine, plainWindow, SAVE, windowLine } from './saves.ts';

/** Each tab's panes as `COLSxROWS,X,Y`, in a window of 160 by 48. */
async function shapes(world: World) {
  const whole = { x: 0, y: 0, cols: 160, rows: 48 };
  return (await manifestOf(world)).workspaces.flatMap(({ name, tabs }) =>
    tabs.map((tab) => [
      `${name}/${tab.name}`,
      ...[...arrange(tab.layout, whole).panes.values()].map(({ cols, rows, x, y }) => `${cols}x${rows},${x},${y}`),
    ]),
  );
}

test('sessions, windows, splits, folders and text come over, outlast a restart, and never double', async () => {
  const world = new World();
  const spaced = dirname(world.write('a b c/file', ''));
  const layout = '193a,160x48,0,0{30x48,0,0[30x10,0,0,0,30x37,0,11,4],88x48,31,0,1,40x48,120,0,2}';
  const lines = [
    paneLine('work', 1, 1, world.project, 'sleep 100 \nvim notes'),
    paneLine('work', 1, 2, spaced),
    `pane\twork\t1\t0\t:\t3\t:${world.home}\t1\tsh\t12117\t:`,
    paneLine('work', 1, 4, join(world.home, 'gone')),
    windowLine('work', 1, 'edit', layout),
    '',
    ...plainWindow('play', 0, '$(touch ran)', world.project),
    'grouped_session\tmirror\twork\t:\t:1',
    'state\twork\t',
  ];
  const save = world.write(SAVE, `\ufeff${lines.join('\r\n')}\r\n`);
  const text = '\x1b[31mred\x1b[0m\n\x1b[2J\x1b[3J\x1b]52;c;aGk=\x07\x1b[6n\x1b[?1049htouch ran\n';
  packContents(world, save, { 'work:1.1': text });

  await world.sarkos('start');
  await Promise.all([world.sarkos('import', 'tmux'), world.sarkos('import', 'tmux')]);

  const expected = [
    ['work/edit', '30x10,0,0', '30x37,0,11', '88x48,31,0', '40x48,120,0'],
    ['play/$(touch ran)', '160x48,0,0'],
  ];
  expect(await shapes(world)).toEqual(expected);
  expect(await world.pane('edit-2')).toMatchObject({ cwd: spaced });
  expect(await world.pane('edit-3')).toMatchObject({ cwd: world.home });
  expect(await world.pane('edit-4')).toMatchObject({ restore: { outcome: 'held' } });
  await world.shows('edit', /^red\ntouch ran\n── imported from tmux/);
  expect(await world.sarkos('capture', 'edit', '--history', '--ansi')).toMatch(/(31|38;5;1)mred/);

  await world.sarkos('rename', 'edit', 'renamed');
  await world.restart();
  await world.shows('renamed', /^red\ntouch ran\n/);
  expect(await world.sarkos('import', 'tmux', save)).toContain('already here');
  await world.sarkos('close', '$(touch ran)');
  expect(await world.json('import', 'tmux')).toHaveLength(1);
  expect(await shapes(world)).toEqual(expected);
  expect(existsSync(join(world.project, 'ran'))).toBe(false);
});

test('the latest save of either folder is taken, and an older one goes without the latest text', async () => {
  const world = new World();
  expect(await world.run('import', 'tmux')).toMatchObject({ code: 1, stderr: expect.stringContaining('no tmux-res') });
  const write = (path: string, name: string) => world.write(path, plainWindow('s', 0, name, world.project).join('\n'));
  utimesSync(write(SAVE, 'classic'), 1000, 1000);
  const older = write('.local/share/tmux/resurrect/tmux_resurrect_1.txt', 'older');
  const latest = write('.local/share/tmux/resurrect/tmux_resurrect_2.txt', 'latest');
  symlinkSync(latest, join(dirname(latest), 'last'));
  packContents(world, latest, { 's:0.0': 'saved text\n' });

  expect(await world.json('import', 'tmux')).toMatchObject([{ name: 'latest' }]);
  await world.shows('latest', 'saved text');
  expect((await world.run('import', 'tmux', older)).stderr).toContain('belongs to a later save');
  expect(await world.history('older')).not.toContain('saved text');
});

const plugin = process.env.TMUX_RESURRECT;
test.skipIf(!plugin || !hasTmux)('a save by the real plugin, which TMUX_RESURRECT names a checkout of', async () => {
  const world = new World();
  const spaced = dirname(world.write('a b c/file', ''));
  const terminal = new Terminal(world, 'printf "one\\ntwo\\n"; sh', { cols: 160, rows: 48 });
  terminal.tmux('rename-session', 'my work', ';', 'rename-window', 'edit');
  terminal.tmux('set', '-g', '@resurrect-capture-pane-contents', 'on');
  await expect.poll(terminal.screen).toContain('two');
  terminal.tmux('split-window', '-h', '-l', '40', '-c', spaced, 'sleep 100 & sleep 101 & echo ready; wait');
  await expect.poll(terminal.screen).toContain('ready');
  terminal.tmux('split-window', '-v', 'sh', ';', 'select-pane', '-T', '');
  const panes = terminal.tmux('list-panes', '-F', '#{pane_width}x#{pane_height},#{pane_left},#{pane_top}');
  terminal.tmux('run-shell', `${plugin}/scripts/save.sh quiet`);

  await world.sarkos('import', 'tmux');

  expect(await shapes(world)).toEqual([['my work/edit', ...panes.trim().split('\n')]]);
  expect(await world.pane('edit-2')).toMatchObject({ cwd: spaced });
  await world.shows('edit', /^one\ntwo\n[\s\S]*imported from tmux/);
});

test('a long saved text comes over whole', async () => {
  const world = new World();
  const save = world.write(SAVE, `${plainWindow('work', 0, 'long', world.project).join('\n')}\n`);
  const lines = Array.from({ length: 5000 }, (_, at) => `line ${at} ${'.'.repeat(60)}`);
  packContents(world, save, { 'work:0.0': `${lines.join('\n')}\n` });
  await world.sarkos('import', 'tmux');
  expect((await world.history('long')).match(/^line .*/gm)).toEqual(lines);
});
