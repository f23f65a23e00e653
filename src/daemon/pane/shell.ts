import { userInfo } from 'node:os';
import { basename, join } from 'node:path';
import { isExecutable } from '../../platform/files.ts';
import type { Paths } from '../../platform/paths.ts';
import type { Env } from '../../platform/processes.ts';
import type { Daemon } from '../daemon.ts';

/** What a fresh terminal inherits from the user's login. Nothing else of the daemon's environment reaches a pane. */
const INHERITED =
  /^(HOME|USER|LOGNAME|LANG|LANGUAGE|LC_[A-Z]+|TZ|TMPDIR|XDG_(\w+_HOME|\w+_DIRS|RUNTIME_DIR|CURRENT_DESKTOP)|LOCALE_ARCHIVE|__CF_USER_TEXT_ENCODING|SARKOS_HOME)$/;

const SYSTEM_PATH =
  process.platform === 'darwin'
    ? '/usr/bin:/bin:/usr/sbin:/sbin'
    : '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';

/** What the daemon was started with, and has since changed for itself. */
export type Origin = { env: Env; umask: number; fileLimit: string };

export type ShellOptions = {
  pane: string;
  shell: string;
  /** The folder that the shell should be in, even if it has to start elsewhere. */
  folder: string;
  /** Whether the launch hook runs before the first prompt: as a `job`, or in place of the shell. */
  launch: 'job' | 'exec' | null;
};

export const sideFileOf = (paths: Paths, pane: string): string => join(paths.run, `${pane}.agent`);
export const hasHooks = (shell: string): boolean => /^(bash|zsh|fish)([-\d.]*)$/.test(basename(shell));

export function chooseShell(setting: string | undefined, env: Env): string {
  const listed = () => userInfo().shell ?? '';
  return (
    [setting, env.SHELL].find((shell) => shell && isExecutable(shell)) ??
    (isExecutable(listed()) ? listed() : '/bin/sh')
  );
}

function argvOf({ shell, launch }: ShellOptions, hooks: string): string[] {
  if (hasHooks(shell))
    return basename(shell).startsWith('bash') ? [shell, '--rcfile', join(hooks, 'bashrc'), '-i'] : [shell, '-l'];
  // Any other shell gets no hooks. It runs the launch as a command, after its rc files, and then starts again.
  const command = [shell, '-l', '-i', '-c', 'exec /bin/sh "$SARKOS_HOOKS/launch"'];
  if (launch === 'job') return ['/bin/sh', '-c', 'trap : INT; "$@"; exec "$1" -l', 'sh', ...command];
  return launch ? command : [shell, '-l'];
}

/** What any program that the daemon starts for the user takes from the daemon's environment. */
export function loginEnv({ env }: Origin): Record<string, string> {
  const inherited = Object.entries(env).flatMap(([name, value]) =>
    value && INHERITED.test(name) ? [[name, value]] : [],
  );
  const hasLocale = env.LANG || env.LC_ALL || env.LC_CTYPE;
  return {
    ...(hasLocale ? {} : { LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8' }),
    ...Object.fromEntries(inherited),
    PATH: SYSTEM_PATH,
  };
}

/** The command line and environment of a pane's shell. */
export function shellCommand(options: ShellOptions, daemon: Pick<Daemon, 'paths' | 'origin' | 'session' | 'roster'>) {
  const { paths, origin, roster } = daemon;
  const session = daemon.session.env;
  const { pane, shell, folder, launch } = options;
  const env: Record<string, string> = {
    ...loginEnv(origin),
    ...session,
    // By these, the hook tells a value that it may change from one that the user has set.
    ...Object.fromEntries(Object.entries(session).map(([name, value]) => [`SARKOS_GAVE_${name}`, value])),
    ...Object.assign(
      {},
      ...roster.followed.map((agent) => agent.paneEnv({ hooks: paths.hooks, sideFile: sideFileOf(paths, pane) })),
    ),
    SHELL: shell,
    PWD: folder,
    TERM: 'xterm-256color',
    COLORTERM: 'truecolor',
    TERM_PROGRAM: 'sarkos',
    SARKOS_PANE: pane,
    SARKOS_CWD: folder,
    SARKOS_HOOKS: paths.hooks,
    SARKOS_RUN: paths.run,
    SARKOS_SOCKET: paths.socket,
    SARKOS_NODE: process.execPath,
    ...(origin.env.SARKOS_HOME && { SARKOS_HOME: paths.home }),
    ...(launch === 'exec' && { SARKOS_EXEC: '1' }),
  };
  // The way in for each of the three shells is set whichever starts, because an rc file may `exec` another.
  if (hasHooks(shell)) {
    env.PROMPT_COMMAND = '. "$SARKOS_HOOKS/prompt.bash"';
    env.ZDOTDIR = join(paths.hooks, 'zsh');
    env.XDG_DATA_DIRS = `${paths.hooks}:${env.XDG_DATA_DIRS ?? '/usr/local/share:/usr/share'}`;
    if (origin.env.ZDOTDIR) env.SARKOS_ZDOTDIR = origin.env.ZDOTDIR;
  }
  const prelude =
    'umask "$1"; [ -z "$2" ] || ulimit -S -n "$2" 2>/dev/null; shift 2; export SARKOS_PANE_PID=$$; exec "$@"';
  return {
    argv: [
      '/bin/sh',
      '-c',
      prelude,
      'sarkos',
      origin.umask.toString(8),
      origin.fileLimit,
      ...argvOf(options, paths.hooks),
    ],
    env,
    helper: join(paths.hooks, 'spawn-helper'),
  };
}
