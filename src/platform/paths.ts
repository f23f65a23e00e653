import { createHash } from 'node:crypto';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export type Paths = {
  /** The data folder. */
  home: string;
  config: string;
  journal: string;
  log: string;
  /** The daemon's copy of the files that shells and agents run. An upgrade does not touch it. */
  hooks: string;
  /** Short-lived files: hook reports, launch flags and agents' side files. */
  run: string;
  socket: string;
};

/** macOS allows 104 bytes, with the final NUL. */
const MAX_SOCKET_PATH = 103;

export const shortHash = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 12);

/** The XDG specification has a variable ignored unless it is an absolute path. */
export const xdg = (value: string | undefined, ...fallback: string[]): string =>
  value?.startsWith('/') ? value : join(homedir(), ...fallback);

export function findPaths(env = process.env, platform = process.platform): Paths {
  const own = env.SARKOS_HOME ? resolve(env.SARKOS_HOME) : null;
  const state =
    platform === 'darwin' ? join(homedir(), 'Library/Application Support') : xdg(env.XDG_STATE_HOME, '.local/state');
  const home = own ?? join(state, 'sarkos');
  const socket = join(home, 'run', 'socket');
  return {
    home,
    config: join(own ?? join(xdg(env.XDG_CONFIG_HOME, '.config'), 'sarkos'), 'config.toml'),
    journal: join(home, 'journal'),
    log: join(home, 'sarkosd.log'),
    hooks: join(home, 'hooks'),
    run: join(home, 'run'),
    socket:
      Buffer.byteLength(socket) <= MAX_SOCKET_PATH ? socket : `/tmp/sarkos-${process.getuid?.()}/${shortHash(home)}`,
  };
}
