import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { programPath, type World } from './world.ts';

export const hasTmux = programPath('tmux') !== undefined;

/** A real terminal for a front end to run in: a tmux server of the world's own, which ends with the world. */
export class Terminal {
  private readonly socket: string;

  constructor(
    private readonly world: World,
    command: string,
    { cols = 100, rows = 30, name = 'tmux' } = {},
  ) {
    this.socket = join(world.root, name);
    this.tmux('-f', '/dev/null', 'new', '-d', '-x', String(cols), '-y', String(rows), '-c', world.project, command);
  }

  tmux(...args: string[]): string {
    return execFileSync(programPath('tmux') ?? '', ['-u', '-S', this.socket, ...args], {
      env: this.world.env,
      encoding: 'utf8',
    });
  }

  screen = () => this.tmux('capture-pane', '-p');
  keys = (...keys: string[]) => this.tmux('send-keys', ...keys);
}
