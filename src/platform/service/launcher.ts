import { spawn } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { quote } from 'shlex';
import { MALLOC_SETTINGS } from '../installation.ts';
import type { FileEntry } from './entries.ts';
import type { Site } from './site.ts';

const BODY = `
# Node raises its own limit as it starts, so the one for panes is noted here.
SARKOS_FILE_LIMIT=$(ulimit -Sn)
SARKOS_SERVICE=1
export SARKOS_FILE_LIMIT SARKOS_SERVICE ${Object.entries(MALLOC_SETTINGS)
  .map((pair) => pair.join('='))
  .join(' ')}

[ -f "$sarkosd" ] && "$node" --version >/dev/null 2>&1 && exec "$node" "$sarkosd" "$@"

# Prints the PATH that the user's rc files make. They may print, hang or leave a process behind, so the answer
# comes through a file, and in a limited time.
shell_path() {
  answer=$(mktemp) || return
  SARKOS_ANSWER=$answer "\${SHELL:-/bin/sh}" "$@" -c 'printenv PATH >>"$SARKOS_ANSWER"' </dev/null >/dev/null 2>&1 &
  shell=$!
  { sleep 10 && kill -9 "$shell"; } >/dev/null 2>&1 &
  wait "$shell"
  kill "$!"
  cat "$answer"
  rm -f "$answer"
}

# An upgrade has moved Node or Sarkos. Each way of starting a shell reads different rc files.
bare=$PATH
for flags in '-l -i' -i -l; do
  PATH=$(PATH=$bare; shell_path $flags 2>/dev/null):\${node%/*}:$bare
  PATH=\${PATH#:}
  node --version >/dev/null 2>&1 || continue
  [ -f "$sarkosd" ] && exec node "$sarkosd" "$@"
  command -v sarkosd >/dev/null && exec sarkosd "$@"
done
echo 'sarkosd: Node or Sarkos has moved, and the login shell does not find it' >&2
exit 127
`;

/** The script that the service runs. It lives in the data folder, where no upgrade removes it. */
export function launcherEntry({ launcher, node, root }: Site): FileEntry {
  const head = [
    '#!/bin/sh',
    '# Starts the Sarkos daemon for the login service. Written by "sarkos setup".',
    `node=${quote(node)}`,
    `sarkosd=${quote(join(root, 'dist/sarkosd.cjs'))}`,
  ];
  return { path: launcher, text: `${head.join('\n')}\n${BODY}`, mode: 0o700 };
}

/** The version that the launcher would start with a service's bare environment, or null if it finds none. */
export function launcherVersion({ launcher, variables }: Site): Promise<string | null> {
  const env = { ...variables, HOME: homedir(), SHELL: process.env.SHELL, PATH: '/usr/bin:/bin:/usr/sbin:/sbin' };
  // In a session of its own, or the interactive shell that it may start would take the caller's terminal.
  const child = spawn('/bin/sh', [launcher, '--version'], { env, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
  let printed = '';
  child.stdout.on('data', (text) => {
    printed += text;
  });
  return new Promise((resolve, reject) => {
    child.on('error', reject).on('close', (code) => resolve(code === 0 ? printed.trim() : null));
  });
}
