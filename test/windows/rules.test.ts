import { describe, expect, test } from 'vitest';
import type { Fact, Seat } from '../../src/journal/events.ts';
import { serviceSession } from '../../src/platform/session.ts';
import { terminalCommand, terminalIn } from '../../src/platform/terminals.ts';
import { evolve } from '../../src/projector/manifest/evolve.ts';
import { emptyManifest } from '../../src/projector/manifest/manifest.ts';
import { dueWindows } from '../../src/projector/manifest/windows.ts';

describe('the workspaces that are owed a window', () => {
  const boot: Fact = { type: 'boot', bootId: 'b', version: '0', pid: 1 };
  const panes = ['/a', '/b'].map((cwd, at): Fact => {
    const plain = { name: '', cols: 80, rows: 24, private: false, command: null, rerun: false };
    return { type: 'pane.opened', pane: `p${at}`, cwd, place: { folder: cwd }, ...plain };
  });
  const open = (window: string, on: Seat['on'] = 'desktop'): Fact => ({
    type: 'window.opened',
    window,
    workspace: '/a',
    seat: { on, terminal: 'xterm', program: null },
  });
  const went = (how: 'left' | 'vanished' | 'outlived', window: string): Fact => ({ type: `window.${how}`, window });

  test.each<[string, Fact[], string[]]>([
    ['two windows', [open('1'), open('2')], ['/a']],
    ['one that moved', [open('1'), { type: 'window.moved', window: '1', workspace: '/b' }], ['/b']],
    ['one that was left', [open('1'), went('left', '1')], []],
    ['one that vanished', [open('1'), went('vanished', '1')], ['/a']],
    ['one that vanished long before', [open('1'), went('vanished', '1'), went('outlived', '1')], []],
    ['one that vanished, then one that was left', [open('1'), went('vanished', '1'), open('2'), went('left', '2')], []],
    ['a boot with only a visit over ssh', [open('1'), boot, open('2', 'ssh'), went('left', '2')], ['/a']],
    ['ssh, a pane and the console', [open('1', 'ssh'), open('2', 'pane'), open('3', 'console')], []],
    ['a workspace that has closed', [open('1'), { type: 'pane.closed', pane: 'p0' }], []],
  ])('after %s', (_, facts, owed) => {
    const events = [...panes, ...facts, boot].map((fact, seq) => ({ ...fact, seq, time: 0 }));
    expect(dueWindows(events.reduce(evolve, emptyManifest)).map(({ workspace }) => workspace)).toEqual(owed);
  });
});

const task = { argv: ['sarkos', '/a b'], script: () => '/run folder/w.command' };
test.each([
  ['Terminal', { TERM_PROGRAM: 'Apple_Terminal' }, null, '-b|com.apple.Terminal|/run folder/w.command'],
  ['iTerm2', { TERM_PROGRAM: 'iTerm.app' }, null, '-b|com.googlecode.iterm2|/run folder/w.command'],
  ['Ghostty', { TERM: 'xterm-ghostty' }, '-e|sarkos|/a b', "--initial-command=/bin/sh '/run folder/w.command'"],
  ['kitty', { TERM: 'xterm-kitty', TERM_PROGRAM: 'iTerm.app' }, 'sarkos|/a b', '--args|sarkos|/a b'],
  ['WezTerm', { TERM_PROGRAM: 'WezTerm' }, 'start|--|sarkos|/a b', '--args|start|--|sarkos|/a b'],
  ['Alacritty', { ALACRITTY_WINDOW_ID: '1' }, '-e|sarkos|/a b', '--args|-e|sarkos|/a b'],
  ['GNOME Terminal', { GNOME_TERMINAL_SCREEN: '/1' }, '--window|--|sarkos|/a b', '--|sarkos|/a b'],
  ['xterm', { TERM: 'xterm', XTERM_VERSION: '1', KITTY_WINDOW_ID: '1' }, '-e|sarkos|/a b', '-e|sarkos|/a b'],
])('%s is recognised, and has a command line', (terminal, env, linux, macos) => {
  expect(terminalIn(env).terminal).toBe(terminal);
  const words = (platform: NodeJS.Platform) =>
    terminalCommand({ terminal, program: '/bin/sh' }, task, '', platform)?.slice(1).join('|') ?? null;
  expect(words('linux')).toBe(linux);
  expect(words('darwin')?.slice(-macos.length)).toBe(macos);
});

test("the service managers' answers are read as text", async () => {
  const answer = (stdout: string) => ({ ok: true, stdout, stderr: '' });
  const systemctl = async () => answer("HOME=/h\nDISPLAY=:1\nXAUTHORITY=$'/a b/it\\'s'\nSSH_AUTH_SOCK=$'a\\nb'\n");
  expect(await serviceSession({ XDG_RUNTIME_DIR: '/r' }, 'linux', systemctl)).toEqual({
    DISPLAY: ':1',
    XAUTHORITY: "/a b/it's",
  });
  const launchctl = async (_: string, [, name]: string[]) => answer(name === 'SSH_AUTH_SOCK' ? '/a=b\n' : '');
  expect(await serviceSession({}, 'darwin', launchctl)).toEqual({ SSH_AUTH_SOCK: '/a=b' });
});
