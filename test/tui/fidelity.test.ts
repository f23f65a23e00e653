import { quote } from 'shlex';
import { describe, expect, test } from 'vitest';
import { textOf } from '../../src/projector/screen/row.ts';
import { Screen } from '../../src/projector/screen/screen.ts';
import { styleOf } from '../../src/projector/screen/style.ts';
import { WORDS } from '../../src/projector/screen/xterm.ts';
import { AgentWorld } from '../world/agent-world.ts';
import { hasTmux, Terminal } from '../world/tmux.ts';
import { programPath, World } from '../world/world.ts';

const [COLS, ROWS] = [100, 30];
const BARE = 'env -u TMUX -u TMUX_PANE -u TERM_PROGRAM TERM=xterm-256color COLORTERM=truecolor bash';
const FRAME_END = '\x1b[?2026l';

/** A light terminal with a shell's prompt in it. All that is written to it is kept in the file `name`. */
async function openTerminal(world: World, name: string, command: string, rows: number): Promise<Terminal> {
  const terminal = new Terminal(world, `read _; clear; exec ${command}`, { cols: COLS, rows, name });
  terminal.tmux(
    ...['set', '-g', 'window-style', 'fg=#102030,bg=#fafbfc', ';', 'set', '-g', 'set-clipboard', 'on', ';'],
    ...['set', '-g', 'extended-keys', 'on', ';', 'pipe-pane', `cat > ~/${name}`, ';', 'send-keys', 'Enter'],
  );
  await expect.poll(terminal.screen).toContain('ready>');
  return terminal;
}

function openWindow(world: World, name = 'window'): Promise<Terminal> {
  world.configure('sidebar = false\n');
  world.write('../data/setup-offered', '');
  world.write('.bash_profile', '. ~/.bashrc\n');
  world.write('.bashrc', `${world.read('.bashrc')}PS1='ready> '\n`);
  return openTerminal(world, name, world.cli.map(quote).join(' '), ROWS + 1);
}

const openBoth = (world: World) => Promise.all([openWindow(world), openTerminal(world, 'bare', BARE, ROWS)]);
const enter = (terminal: Terminal, line: string) => terminal.keys(line, 'Enter');
const paneOf = async (world: World) => (await world.ls())[0]?.id ?? '';
const sendBytes = (terminal: Terminal, bytes: string) =>
  terminal.keys('-H', ...[...Buffer.from(bytes)].map((byte) => byte.toString(16)));

/** The rows with their styles, less those of blanks that cannot be seen, and then the cursor. */
function looks(terminal: Terminal, rows = ROWS): string[] {
  const cursor = '#{?cursor_flag,#{cursor_x} #{cursor_y},hidden}';
  const lines = terminal.tmux('display', '-p', cursor, ';', 'capture-pane', '-peN').split('\n');
  const screen = new Screen(2 * COLS, rows);
  screen.write(Buffer.from(lines.slice(1, rows + 1).join('\r\n')));
  const styled = Array.from({ length: rows }, (_, y) => {
    const { _data: words, _extendedAttrs: extended } = screen.core.buffers.active.lines.get(y);
    let [row, last] = ['', '[0m'];
    for (let x = 0; x < 2 * COLS; x++) {
      const cell = screen.terminal.buffer.active.getLine(y)?.getCell(x);
      if (!cell?.getWidth()) continue;
      const text = cell.getChars() || ' ';
      const [, fg = 0, bg = 0] = words.subarray(x * WORDS);
      const isBlank = text === ' ' && !cell.isInverse() && !cell.isUnderline();
      const style = (isBlank ? styleOf(0, bg & 0x3ffffff, undefined) : styleOf(fg, bg, extended[x])).slice(1);
      row += (style === last ? '' : style) + text;
      last = style;
    }
    return row.trimEnd();
  });
  return [...styled, `cursor ${lines[0]}`];
}

type Comparison = { rows?: number; stable?: (rows: string[]) => string[] };

/** Waits until both show `text` and look the same. */
async function match(both: Terminal[], text: string | RegExp, { rows, stable = (all) => all }: Comparison = {}) {
  for (const terminal of both) await expect.poll(terminal.screen).toMatch(text);
  await expect
    .poll(() => {
      const [inside, bare] = both.map((terminal) => stable(looks(terminal, rows)));
      expect(inside).toEqual(bare);
      return inside?.length;
    })
    .toBeGreaterThan(1);
}

/** What the window's terminal showed at the end of each update. */
function* framesOf(world: World): Iterable<Screen> {
  const screen = new Screen(COLS, ROWS + 1);
  for (const frame of world.read('window').split(FRAME_END).slice(0, -1)) {
    screen.write(Buffer.from(frame + FRAME_END));
    yield screen;
  }
}

/** Runs a program that prints `output` and keeps its input. Returns a function that reads that. */
async function probe(world: World, terminal: Terminal, output: string): Promise<() => string> {
  world.write('output', `${output}listening`);
  enter(terminal, 'stty raw -echo; cat ~/output; cat > ~/input');
  await expect.poll(terminal.screen).toContain('listening');
  return () => world.read('input');
}

const SAMPLER = [
  '\x1b[38;2;255;100;0mtrue\x1b[48;2;1;2;3m colour\x1b[0m \x1b[38;5;200m256\x1b[0m \x1b[31;102m16\x1b[0m \x1b[38;5;1mlow\x1b[0m',
  '\x1b[1mbold\x1b[0;2mdim\x1b[0;3mitalic\x1b[0;5mblink\x1b[0;7minverse\x1b[0;8mhidden\x1b[0;9mstruck\x1b[0;53mover\x1b[0m',
  '\x1b[4mone\x1b[4:2mtwo\x1b[4:3mcurly\x1b[58:2::9:8:7m\x1b[4:4mdots\x1b[58:5:99m\x1b[4:5mdashes\x1b[59mplain\x1b[0m',
  '日本語|한글|😀|✅|cafe\u0301|─┼─|',
  `${'x'.repeat(COLS - 1)}語 wraps`,
  `${'x'.repeat(COLS - 2)}語`,
  `\x1b[44m\x1b[Kerased in blue\x1b[${COLS}G|\x1b[0m`,
  '\x1b]8;;https://example.com/a;b\x1b\\a link\x1b]8;;\x1b\\ and none\x1b[5 q',
];
const TEXT = Array.from({ length: 200 }, (_, n) => `const line${n} = "日本語 ${'word '.repeat(n % 25)}"; // 😀\n`);

describe.skipIf(!hasTmux)('a program looks as it does in the bare terminal', () => {
  test('colours, styles, wide characters, links and the shape of the cursor', async () => {
    const world = new World();
    const both = await openBoth(world);
    world.write('sampler', `${SAMPLER.join('\n')}\n`);
    for (const terminal of both) enter(terminal, 'cat ~/sampler');
    await match(both, 'and none');
    // Older versions of tmux report neither, so they are read from what it was sent.
    const last = () => [...framesOf(world)].at(-1);
    await expect
      .poll(() => last()?.rows())
      .toContainEqual(expect.stringContaining('\x1b]8;;https://example.com/a;b\x1b\\a link\x1b]8;;\x1b\\ and none'));
    await expect
      .poll(() => last()?.core.coreService.decPrivateModes)
      .toMatchObject({ cursorStyle: 'bar', cursorBlink: true });
  });

  test.skipIf(!programPath('vim'))('vim, through scrolling, a split and a resize', async () => {
    const world = new World();
    const both = await openBoth(world);
    world.write('project/a.js', TEXT.join(''));
    const settings = 'syntax on | set number cursorline termguicolors background=light laststatus=2 shortmess+=F';
    for (const terminal of both) enter(terminal, `vim -u NONE -i NONE -N -n -c '${settings}' a.js`);
    await match(both, 'line9 ');
    for (const terminal of both) terminal.keys('C-f', 'C-e', 'C-e', 'C-y', ':vsplit', 'Enter', '120G', 'Vjj');
    await match(both, 'VISUAL LINE');
    for (const [index, terminal] of both.entries())
      terminal.tmux('resize-window', '-x', '80', '-y', String(index ? 20 : 21));
    await match(both, 'VISUAL LINE', { rows: 20 });
  });

  test.skipIf(!programPath('less'))('less, and the screen that it gives back', async () => {
    const world = new World();
    const both = await openBoth(world);
    world.write('project/a.js', TEXT.join(''));
    for (const terminal of both) enter(terminal, 'less a.js');
    await match(both, 'line9 ');
    for (const terminal of both) terminal.keys('/line150', 'Enter', 'Up', 'Up');
    await match(both, 'line149');
    for (const terminal of both) terminal.keys('q');
    await match(both, 'ready> less');
  });

  test.skipIf(!programPath('htop'))('htop, in its headings, keys and help', async () => {
    const both = await openBoth(new World());
    for (const terminal of both) enter(terminal, 'htop --readonly -p $$');
    // tmux leaves erased cells at the end of a row out of its capture, whatever their colour.
    const stable = (rows: string[]) =>
      rows.filter((row) => /Command|F10/.test(row)).map((row) => row.replace(/(\[0;\d+m +)?\[0m$/, ''));
    await match(both, 'F10', { stable });
    for (const terminal of both) terminal.keys('F1');
    await match(both, 'CPU usage bar');
  });

  const AGENTS = [
    ['Claude Code full-screen', 'CLAUDE_CODE_NO_FLICKER=1 claude', true],
    ['Claude Code inline', 'CLAUDE_CODE_NO_FLICKER=0 claude', false],
    ['Codex full-screen', `codex -c 'tui.alternate_screen="always"'`, true],
    ['Codex inline', 'codex --no-alt-screen', false],
  ] as const;

  test.for(AGENTS)('%s', async ([, command, isFullScreen]) => {
    const world = await AgentWorld.create();
    const both = await openBoth(world);
    const [inside, bare] = both;
    const pane = await paneOf(world);
    // One after the other, since the first run sets up files that both use.
    await world.launch(pane, command);
    enter(bare, command);
    await expect.poll(bare.screen).toMatch(/mock-model|Claude Code v/);
    const isCodex = command.startsWith('codex');
    const [prompt, end] = isCodex ? ['LONG 17', /Step 17.*Worked for/s] : ['LONG 3', /length \+ 2;.* for \d+s/s];
    for (const terminal of both) terminal.tmux('set-buffer', prompt, ';', 'paste-buffer', '-p');
    for (const terminal of both) {
      await expect.poll(terminal.screen).toContain(prompt);
      terminal.keys('Enter');
    }
    // Each picks its hints and the colour of its title at random, and says how long it took.
    const varies = /\d+s\b|\d:\d\d|Tip:|[›❯]|mock-model.*LONG/;
    await match(both, end, { stable: (rows) => rows.map((row) => (varies.test(row) ? '' : row)) });
    expect(bare.tmux('display', '-p', '#{alternate_on}')).toBe(`${Number(isFullScreen)}\n`);
    if (!isFullScreen) {
      expect(inside.screen()).not.toMatch(/Step 1:|1\. The/);
      const headings = (await world.history(pane)).match(/(?<=Step )\d+|\d+(?=\. The)/g)?.map(Number);
      expect(headings).toEqual(isCodex ? [1, 5, 9, 13, 17] : [1, 2, 3]);
    }
  });
});

describe.skipIf(!hasTmux)('a program acts as it does in the bare terminal', () => {
  test('the mouse is reported in the cells of its own pane', async () => {
    const world = new World();
    const terminal = await openWindow(world);
    terminal.keys('C-\\', '%');
    await expect.poll(terminal.screen).toMatch(/ready>.*ready>/);
    const left = terminal.screen().split('\n')[0]?.lastIndexOf('ready>') ?? 0;
    const input = await probe(world, terminal, '\x1b[?1002;1006h');
    const gesture = (x: number) => `\x1b[<0;${x + 3};2M\x1b[<32;${x + 5};4M\x1b[<0;${x + 5};4m\x1b[<64;${x + 1};1M`;
    sendBytes(terminal, `\x1b[<35;${left + 9};9M${gesture(left)}`);
    await expect.poll(input).toBe(gesture(0));
  });

  test('focus events and Shift+Enter arrive', async () => {
    const world = new World();
    const terminal = await openWindow(world);
    const input = await probe(world, terminal, '\x1b[?1004h\x1b[>1u');
    sendBytes(terminal, '\x1b[O\x1b[I');
    terminal.keys('S-Enter', 'Enter');
    sendBytes(terminal, '\x1b[27;2;13~\x1b[27;6;65~');
    await expect.poll(input).toBe('\x1b[O\x1b[I\x1b[13;2u\r\x1b[13;2u\x1b[97;6u');
  });

  test('a bracketed paste of 1 MB arrives intact, the prefix key in it too', async () => {
    const world = new World();
    const terminal = await openWindow(world);
    const input = await probe(world, terminal, '\x1b[?2004h');
    const text = Array.from({ length: 50_000 }, (_, n) => `${n} 日本 😀\x1cd\tend\n`).join('');
    terminal.tmux('load-buffer', world.write('paste', text), ';', 'paste-buffer', '-pr');
    await expect.poll(() => input().slice(-6)).toBe('\x1b[201~');
    expect(input() === `\x1b[200~${text}\x1b[201~`).toBe(true);
  });

  test('a synchronized update is never shown half done, and one that is done never waits for the next', async () => {
    const world = new World();
    const terminal = await openWindow(world);
    // Each key ends one update and starts the next in a single write.
    const script = `printf '\\033[2J'; for n in 1 2 3 4 5 6; do
      printf '\\033[2Hbottom %s\\033[9;9H\\033[?2026l\\033[?2026h\\033[Htop %s' $((n - 1)) $n; read -sn1; done`;
    enter(terminal, `bash ${world.write('updates', script)}`);
    for (let n = 0; n < 5; n++) {
      await expect.poll(terminal.screen).toContain(`bottom ${n}`);
      terminal.keys('x');
    }
    await expect.poll(() => world.read('window')).toContain('5\x1b[9;9H');
    const shown = Array.from(framesOf(world), (screen) => {
      const { x, y } = screen.core.buffers.active;
      return `${screen.rows().slice(0, 2).map(textOf).join('').replaceAll(' ', '')} ${x},${y}`;
    });
    expect([...new Set(shown.filter((frame) => /^top\dbottom/.test(frame)))].slice(0, 5)).toEqual(
      [1, 2, 3, 4, 5].map((n) => `top${n}bottom${n} 8,8`),
    );
  });

  test('with two windows, each query is answered once, with the colours of the terminal', async () => {
    const world = new World();
    const [first, second] = [await openWindow(world), await openWindow(world, 'second')];
    await expect.poll(() => world.events('--type', 'terminal.colors')).not.toEqual([]);
    const input = await probe(world, first, '\x1b[3;4H\x1b[6n\x1b[c\x1b[?u\x1b[?996n\x1b]10;?\x07\x1b]11;?\x1b\\');
    await expect.poll(second.screen).toContain('listening');
    await expect.poll(input).toContain(']11;');
    // A second answer from a window would come before that window's key.
    for (const terminal of [first, second]) terminal.keys('.');
    const colors = '\x1b]10;rgb:1010/2020/3030\x1b\\\x1b]11;rgb:fafa/fbfb/fcfc\x1b\\';
    await expect.poll(input).toBe(`\x1b[3;4R\x1b[?1;2c\x1b[?0u\x1b[?997;2n${colors}..`);
  });

  test('it can set the clipboard but not read it', async () => {
    const world = new World();
    const terminal = await openWindow(world);
    const input = await probe(
      world,
      terminal,
      `\x1b]52;c;${Buffer.from('café').toString('base64')}\x07\x1b]52;c;?\x07`,
    );
    expect(terminal.tmux('show-buffer')).toBe('café');
    terminal.keys('.');
    await expect.poll(input).toBe('.');
  });
});
