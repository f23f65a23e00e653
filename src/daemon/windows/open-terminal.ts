import { chmodSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { join as shellWords } from 'shlex';
import { findOnPath, isExecutable } from '../../platform/files.ts';
import { packageFile } from '../../platform/installation.ts';
import { shortHash } from '../../platform/paths.ts';
import { REOPENED, type Task, terminalCommand } from '../../platform/terminals.ts';
import type { WindowRecord } from '../../projector/manifest/manifest.ts';
import type { Daemon } from '../daemon.ts';
import { Pty, SPAWN_HELPER } from '../pane/pty.ts';
import { chooseShell, loginEnv } from '../pane/shell.ts';

/**
 * As a background job the terminal is spared the hang-up when the daemon ends, and in a scope of its own it is spared
 * the stop of the daemon's unit. Its command goes in by a pipe, because systemd-run expands variables in arguments.
 */
const DETACHED = `
umask "$1"; [ -z "$2" ] || ulimit -S -n "$2"
scope='systemd-run --user --scope --quiet --collect'
[ -n "$3" ] && $scope true || scope=
set -m
printf 'exec %s </dev/null\\n' "$4" | $scope /bin/sh >/dev/null 2>&1 &
wait "$!"`;

function taskFor(workspace: string, { paths, origin }: Daemon): Task {
  const node = isExecutable(process.execPath) ? process.execPath : (findOnPath('node', origin.env.PATH)[0] ?? 'node');
  // Some terminals start their programs from a server, which has none of the daemon's environment.
  const where = { SARKOS_HOME: origin.env.SARKOS_HOME && paths.home, XDG_STATE_HOME: origin.env.XDG_STATE_HOME };
  const variables = Object.entries(where).flatMap(([name, value]) => (value ? `${name}=${value}` : []));
  const argv = ['/usr/bin/env', `${REOPENED}=1`, ...variables, node, packageFile('dist/sarkos.cjs'), workspace];
  const script = () => {
    const path = join(paths.run, `window-${shortHash(workspace)}.command`);
    writeFileSync(path, `#!/bin/sh\nexec ${shellWords(argv)}\n`);
    chmodSync(path, 0o700);
    return path;
  };
  return { argv, script };
}

/**
 * Opens a terminal window on a workspace, or throws if no terminal is known for it. It goes through a PTY, because a
 * child of `child_process` would hold every pane's master. Closing that PTY leaves the window alone.
 */
export function openTerminal({ workspace, seat }: WindowRecord, daemon: Daemon, exit: (code: number) => void): Pty {
  const { origin, settings, session } = daemon;
  const login = loginEnv(origin);
  const PATH = [origin.env.PATH, login.PATH].filter(Boolean).join(':');
  const task = taskFor(workspace, daemon);
  const { terminal } = settings.windows;
  const command = terminalCommand(seat, task, PATH) ?? (terminal.length ? [...terminal, ...task.argv] : null);
  if (!command) throw new Error(`${seat.terminal ?? 'its terminal'} was not found: set windows.terminal`);
  const inUnit = origin.env.INVOCATION_ID ? '1' : '';
  const argv = [
    '/bin/sh',
    '-c',
    DETACHED,
    'sarkos',
    origin.umask.toString(8),
    origin.fileLimit,
    inUnit,
    shellWords(command),
  ];
  const env = { ...login, ...session.env, PATH, SHELL: chooseShell(undefined, origin.env) };
  return new Pty({ argv, env, cwd: homedir(), cols: 80, rows: 24, helper: SPAWN_HELPER }, { data: () => null, exit });
}
