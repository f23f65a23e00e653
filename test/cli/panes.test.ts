import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { join as shellWords } from 'shlex';
import { expect, test } from 'vitest';
import { hasTmux, Terminal } from '../world/tmux.ts';
import { programPath, World } from '../world/world.ts';

test('start opens no pane, and status tells whether the daemon runs', async () => {
  const world = new World();
  expect((await world.status()).daemon).toBeNull();
  await world.sarkos('start');
  expect(await world.ls()).toEqual([]);
  expect(await world.status()).toMatchObject({
    daemon: { pid: expect.any(Number) },
    journal: { state: 'ok' },
    restore: null,
  });
  await world.sarkos('stop');
  expect((await world.status()).daemon).toBeNull();
});

test('splits, names, folders and sizes come back, and a closed pane does not', async () => {
  const world = new World();
  const odd = join(world.home, "it's a $(folder)\n日本語");
  mkdirSync(odd);
  symlinkSync(odd, join(world.home, 'link'));
  await world.open('a', '--size', '101x30');
  await world.sarkos('split', 'a', '--name', 'b', '--cwd', odd);
  await world.sarkos('split', 'b', '--down', '--name', 'gone');
  await world.sarkos('close', 'gone');
  await world.sarkos('rename', 'a', 'first');
  await world.command('first', 'cd ~/link');
  await expect.poll(async () => (await world.pane('first'))?.cwd).toBe(join(world.home, 'link'));

  await world.restart();

  expect(await world.ls()).toMatchObject([
    { name: 'first', tab: 't1', cols: 50, workspace: world.project, state: 'running', restore: { outcome: 'shell' } },
    { name: 'b', tab: 't1', cwd: odd },
  ]);
  await world.command('first', 'echo "in $(basename "$PWD")"');
  await world.shows('first', 'in link');
  await world.command('b', 'touch here; ls ~/link/');
  await world.shows('b', /^here$/m);
});

test('the scrollback holds the last 10,000 lines, before and after a restart', async () => {
  const world = new World();
  await world.open('a');
  await world.command('a', 'seq 300000');
  const numbers = async () =>
    (await world.history('a'))
      .split('\n')
      .filter((line) => /^\d+$/.test(line))
      .map(Number);
  const check = (lines: number[]) => {
    expect(lines.length).toBeGreaterThan(10_000);
    expect(lines).toEqual(lines.map((_, at) => 300_001 - lines.length + at));
  };
  check(await numbers());
  await world.restart();
  check(await numbers());
});

test('capture joins wrapped lines only with --history, and keeps styles only with --ansi', async () => {
  const world = new World();
  await world.sarkos('new', '--name', 'a', '--size', '10x4', '--', 'printf', '\\033[31m0123456789abc\\033[m');
  await expect.poll(async () => (await world.pane('a'))?.state).toBe('exited');
  expect(await world.screen('a')).toBe('0123456789\nabc\n\n\n');
  expect(await world.history('a')).toBe('0123456789abc\n\n\n');
  expect(await world.sarkos('capture', 'a', '--ansi')).toContain('\x1b[0;31mabc\x1b[0m');
});

for (const shell of ['bash', 'zsh', 'fish', 'dash']) {
  test.skipIf(!programPath(shell))(
    `${shell}: a command gets its arguments as they are, and exit closes a pane`,
    async () => {
      const world = new World({ shell });
      await world.sarkos('new', '--name', 'a', '--', 'printf', '[%s]', '', "it's", '$HOME *', '~', '--name');
      await world.shows('a', "[][it's][$HOME *][~][--name]");
      await world.open('b');
      await world.command('b', 'false');
      await world.type('b', 'exit 3');
      await expect.poll(async () => (await world.ls()).map(({ name }) => name)).toEqual(['a']);
    },
  );
}

test.skipIf(!hasTmux)('a pane has the umask and limits of a fresh terminal, and nothing left over', async () => {
  const world = new World({ env: { LEFT_OVER: '1', TMUX: 'x', CLAUDECODE: '1' } });
  new Terminal(world, `umask 027; ulimit -Sn 777; ${shellWords(world.cli)} start; true`);
  await expect.poll(async () => (await world.status()).daemon).not.toBeNull();
  await world.open('a');
  await world.command(
    'a',
    'echo "=$(umask) $(ulimit -n) $TERM $SARKOS_PANE [$LEFT_OVER$TMUX$CLAUDECODE$ZDOTDIR] $(ls /dev/fd | xargs)="',
  );
  await world.shows('a', '=0027 777 xterm-256color p1 [] 0 1 2 3=');
});

test('keys are named as in tmux, and follow the modes that the program set', async () => {
  const world = new World();
  await world.sarkos('new', '--name', 'a', '--', 'sh', '-c', 'stty raw -echo; printf "\\033[?1hready"; cat -v');
  await world.shows('a', 'ready');
  await world.sarkos('keys', 'a', 'Up', 'C-c', 'M-x', 'S-Left', 'BTab', 'F5', 'Escape', 'Enter');
  await world.shows('a', 'ready^[OA^C^[x^[[1;2D^[[Z^[[15~^[^M');
});

test('a query gets one answer with no viewer, and none from a replay', async () => {
  const world = new World();
  const script = 'stty raw -echo; test -e asked || printf "\\033[3;5H\\033[6n"; touch asked; printf "<"; cat -v';
  await world.sarkos('new', '--name', 'a', '--rerun', '--', 'sh', '-c', script);
  await world.shows('a', '<^[[3;5R');
  await world.restart();
  await world.shows('a', /restored after[^<]*</);
  await world.sarkos('send', 'a', '>');
  await world.shows('a', '<>');
  expect((await world.history('a')).match(/3;5R/g)).toHaveLength(1);
});

test.skipIf(!hasTmux)('attach shows a pane, passes keys on, and leaves the terminal as it was', async () => {
  const world = new World();
  await world.open('a');
  const terminal = new Terminal(world, `echo before; ${shellWords(world.cli)} attach a; cat`);
  await expect.poll(terminal.screen).toContain('done-1-');
  terminal.keys('echo "size $(stty size)"', 'Enter');
  await expect.poll(terminal.screen).toContain('size 29 68');
  terminal.keys('C-\\', 'd');
  await expect.poll(terminal.screen).toMatch(/^before\n\[detached]/);
  expect(await world.pane('a')).toMatchObject({ state: 'running' });
});
