import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join as shellWords } from 'shlex';
import { expect } from 'vitest';
import { Terminal } from '../world/tmux.ts';
import type { World } from '../world/world.ts';

export const PREFIX = 'C-\\';
const SIDEBAR_COLS = 32;
type Options = { cols?: number; rows?: number; name?: string; args?: string[]; before?: string };

/** Someone at a terminal that runs `sarkos`, and then `cat` so that what it leaves behind can be seen. */
export class User extends Terminal {
  constructor(world: World, { args = [], before = 'true', ...size }: Options = {}) {
    super(world, `${before}; ${shellWords([...world.cli, ...args])}; echo "status $?"; cat`, size);
  }

  /** Opens a window, and waits for its first paint. */
  static async at(world: World, options?: Options): Promise<User> {
    const user = new User(world, options);
    await expect.poll(() => user.format('#{alternate_on}')).toBe('1');
    await expect.poll(user.status).toMatch(/\S/);
    return user;
  }

  rows = () => this.screen().split('\n').slice(0, -1);
  status = () => this.rows().at(-1) ?? '';
  sidebar = () =>
    this.rows()
      .slice(0, -1)
      .map((row) => row.split('│')[0]?.slice(0, SIDEBAR_COLS).trimEnd())
      .join('\n');
  format = (format: string) => this.tmux('display', '-p', format).trim();
  isRaw = () => execFileSync('sh', ['-c', 'stty -a < "$0"', this.format('#{pane_tty}')]).includes('-icanon');
  clipboard = () => (this.tmux('list-buffers') ? this.tmux('show-buffer') : '');

  /** Presses each of these keys after the prefix, all in one burst. */
  command = (...keys: string[]) => this.keys('--', ...keys.flatMap((key) => [PREFIX, key]));
  resize = (cols: number, rows: number) => this.tmux('resize-window', '-x', String(cols), '-y', String(rows));
  paste = (text: string) => this.tmux('set-buffer', '-b', 'in', text, ';', 'paste-buffer', '-pdb', 'in');

  /** Returns a function that gives all that the window has written to its terminal from now on. */
  record(): () => string {
    const path = `${this.format('#{socket_path}')}.output`;
    writeFileSync(path, '');
    this.tmux('pipe-pane', `cat >> ${shellWords([path])}`);
    return () => readFileSync(path, 'utf8');
  }

  async sees(text: string | RegExp): Promise<void> {
    await expect.poll(this.screen).toMatch(text);
  }

  /** The cell where some text begins, once it is there. */
  async find(text: string): Promise<[x: number, y: number]> {
    await this.sees(text);
    const rows = this.rows();
    const y = rows.findIndex((row) => row.includes(text));
    return [rows[y]?.indexOf(text) ?? -1, y];
  }

  click(x: number, y: number): void {
    this.keys('-l', report(0, x, y) + report(0, x, y, 'm'));
  }

  doubleClick(x: number, y: number): void {
    this.keys('-l', (report(0, x, y) + report(0, x, y, 'm')).repeat(2));
  }

  drag([x, y]: [number, number], [toX, toY]: [number, number]): void {
    this.keys('-l', report(0, x, y) + report(32, toX, toY) + report(0, toX, toY, 'm'));
  }

  /** Turns the wheel up, or down for a negative number of notches. */
  wheel(notches: number, x: number, y: number): void {
    this.keys('-l', report(notches > 0 ? 64 : 65, x, y).repeat(Math.abs(notches)));
  }
}

const report = (code: number, x: number, y: number, final = 'M') => `\x1b[<${code};${x + 1};${y + 1}${final}`;
