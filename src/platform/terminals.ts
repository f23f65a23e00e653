import { quote } from 'shlex';
import { findOnPath, isExecutable } from './files.ts';
import type { Env } from './processes.ts';

/** Set for a window that Sarkos opened, rather than the user or the desktop. */
export const REOPENED = 'SARKOS_REOPENED';

/** What a new terminal window is to run: as words, or as an executable file, which is written when asked for. */
export type Task = { argv: string[]; script(): string };

type Terminal = {
  /** Its command, and the words that go before a program's. */
  command?: [string, ...string[]];
  /** The arguments of macOS's `open`. AppleScript would need the user to grant Automation to a launch agent. */
  open?(task: Task): string[];
};

const TERMINALS: Record<string, Terminal> = {
  Terminal: { open: (task) => ['-b', 'com.apple.Terminal', task.script()] },
  iTerm2: { open: (task) => ['-b', 'com.googlecode.iterm2', task.script()] },
  Ghostty: {
    command: ['ghostty', '-e'],
    // Not -e: AppKit takes bare paths among an app's arguments for documents to open.
    open: (task) => [
      ...['-nb', 'com.mitchellh.ghostty', '--args', '--quit-after-last-window-closed=true'],
      `--initial-command=/bin/sh ${quote(task.script())}`,
    ],
  },
  kitty: { command: ['kitty'], open: ({ argv }) => ['-nb', 'net.kovidgoyal.kitty', '--args', ...argv] },
  WezTerm: {
    command: ['wezterm', 'start', '--'],
    open: ({ argv }) => ['-nb', 'com.github.wez.wezterm', '--args', 'start', '--', ...argv],
  },
  Alacritty: { command: ['alacritty', '-e'], open: ({ argv }) => ['-nb', 'org.alacritty', '--args', '-e', ...argv] },
  'GNOME Terminal': { command: ['gnome-terminal', '--window', '--'] },
  xterm: { command: ['xterm', '-e'] },
};

const BY_TERM: Record<string, string> = {
  'xterm-kitty': 'kitty',
  'xterm-ghostty': 'Ghostty',
  alacritty: 'Alacritty',
  wezterm: 'WezTerm',
};
const BY_TERM_PROGRAM: Record<string, string> = {
  Apple_Terminal: 'Terminal',
  'iTerm.app': 'iTerm2',
  ghostty: 'Ghostty',
  WezTerm: 'WezTerm',
};
const BY_VARIABLE = [
  ['GNOME_TERMINAL_SCREEN', 'GNOME Terminal'],
  ['ALACRITTY_WINDOW_ID', 'Alacritty'],
  ['KITTY_WINDOW_ID', 'kitty'],
  ['XTERM_VERSION', 'xterm'],
] as const;

/** A terminal started from another inherits that one's variables, so TERM, which each sets anew, is believed first. */
function nameIn(env: Env): string | undefined {
  const byTerm = env.TERM === 'xterm' && env.XTERM_VERSION ? 'xterm' : BY_TERM[env.TERM ?? ''];
  if (byTerm) return byTerm;
  return env.TERM_PROGRAM ? BY_TERM_PROGRAM[env.TERM_PROGRAM] : BY_VARIABLE.find(([name]) => env[name])?.[1];
}

type FoundTerminal = { terminal: string | null; program: string | null };

/** The terminal that a process with this environment is in. A service's PATH may lack it, so its place is kept too. */
export function terminalIn(env: Env): FoundTerminal {
  const terminal = nameIn(env) ?? null;
  const command = TERMINALS[terminal ?? '']?.command?.[0];
  return { terminal, program: (command && findOnPath(command, env.PATH)[0]) ?? null };
}

/** The command line that opens a window of this terminal. Null if it is unknown, or no longer installed. */
export function terminalCommand(found: FoundTerminal, task: Task, path?: string, platform = process.platform) {
  const { command, open } = TERMINALS[found.terminal ?? ''] ?? {};
  if (platform === 'darwin' && open) return ['/usr/bin/open', ...open(task)];
  if (!command) return null;
  const [name, ...options] = command;
  const program = found.program && isExecutable(found.program) ? found.program : findOnPath(name, path)[0];
  return program ? [program, ...options, ...task.argv] : null;
}
