import { execFile, execFileSync, spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, onTestFailed, onTestFinished } from 'vitest';
import type { Event } from '../../src/journal/events.ts';
import { findOnPath, unlessAbsent } from '../../src/platform/files.ts';
import { signal } from '../../src/platform/processes.ts';
import type { PaneView } from '../../src/projector/views.ts';
import type { Status } from '../../src/protocol/requests.ts';

export const ROOT = join(import.meta.dirname, '../..');
export type Result = { code: number; stdout: string; stderr: string };
export type WorldOptions = { shell?: string; env?: Record<string, string>; package?: string };

export const programPath = (name: string): string | undefined => findOnPath(name, process.env.PATH)[0];

export const canUnshare = spawnSync('unshare', ['--mount', 'true']).status === 0;

/** A user of their own, with a scratch home and a login service's bare environment, who runs the built product. */
export class World {
  /** Not under the system's temporary folder, where Codex refuses to set itself up. */
  readonly root = realpathSync(mkdtempSync('/var/tmp/sarkos-test-'));
  readonly home = join(this.root, 'home');
  readonly project = join(this.home, 'project');
  readonly data = join(this.root, 'data');
  readonly env: Record<string, string>;
  /** The folder of the package that is run. */
  package: string;

  /** Call it inside a test: it cleans up when that ends. */
  constructor({
    shell = 'bash',
    env = {},
    package: folder = process.env.SARKOS_TEST_PACKAGE ?? ROOT,
  }: WorldOptions = {}) {
    mkdirSync(this.project, { recursive: true });
    this.package = folder;
    const SHELL = programPath(shell) ?? shell;
    this.env = { HOME: this.home, PATH: '/usr/bin:/bin', LANG: 'C.UTF-8', SHELL, SARKOS_HOME: this.data, ...env };
    // Without these, zsh asks a new user questions and fish indexes every manual page.
    this.write('.zshrc', '');
    this.write('.zshenv', 'skip_global_compinit=1\n');
    for (const base of ['.local/share', '.cache'])
      mkdirSync(join(this.home, base, 'fish/generated_completions'), { recursive: true });
    let report = '';
    onTestFailed(() => console.error(report));
    onTestFinished(async ({ task }) => {
      if (task.result?.state === 'fail') report = await this.report();
      await this.killAll();
      rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
    });
  }

  /** Writes a file under the home folder, and returns its path. */
  write(name: string, content: string | Buffer, mode = 0o644): string {
    const path = join(this.home, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { mode });
    return path;
  }

  /** Reads a file by its path from the home folder. One that is not there is empty. */
  read(name: string): string {
    return unlessAbsent(() => readFileSync(resolve(this.home, name), 'utf8')) ?? '';
  }

  configure(toml: string): void {
    this.write('../data/config.toml', toml);
  }

  /** The command line that runs `sarkos`. */
  get cli(): string[] {
    return [process.execPath, join(this.package, 'dist/sarkos.cjs')];
  }

  run(...args: string[]): Promise<Result> {
    const [file = '', ...first] = this.cli;
    const cwd = existsSync(this.project) ? this.project : this.home;
    return new Promise((done) => {
      execFile(file, [...first, ...args], { env: this.env, cwd, maxBuffer: 1 << 28 }, (error, stdout, stderr) =>
        done({ code: error ? Number(error.code ?? -1) : 0, stdout, stderr }),
      );
    });
  }

  /** Runs a command that must succeed, and returns what it printed. */
  async sarkos(...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await this.run(...args);
    if (code) throw new Error(`sarkos ${args.join(' ')} exited with ${code}: ${stderr}`);
    return stdout;
  }

  async json<T>(...args: string[]): Promise<T> {
    return JSON.parse(await this.sarkos(...args, '--json'));
  }

  status = () => this.json<Status>('status');
  ls = () => this.json<PaneView[]>('ls');
  events = (...filter: string[]) => this.json<Event[]>('journal', 'inspect', ...filter);
  screen = (pane: string) => this.sarkos('capture', pane);
  history = (pane: string) => this.sarkos('capture', pane, '--history');
  type = (pane: string, text: string) => this.sarkos('send', pane, '--enter', '--', text);

  async pane(wanted: string): Promise<PaneView | undefined> {
    return (await this.ls()).find(({ id, name }) => id === wanted || name === wanted);
  }

  async shows(pane: string, text: string | RegExp): Promise<void> {
    await expect.poll(() => this.history(pane)).toMatch(text);
  }

  private marks = 0;
  /** Runs a command at a pane's prompt, and waits for its end. */
  async command(pane: string, line: string): Promise<void> {
    const mark = ++this.marks;
    await this.type(pane, `${line}; echo done''-${mark}-`);
    await this.shows(pane, `done-${mark}-`);
  }

  /** Opens a pane, and waits for its shell. */
  async open(name: string, ...options: string[]): Promise<void> {
    await this.sarkos('new', '--name', name, ...options);
    await this.command(name, 'true');
  }

  /** Every process of this user: those with its HOME. */
  pids(): number[] {
    const mark = `HOME=${this.home}`;
    if (process.platform === 'darwin') {
      const rows = execFileSync('ps', ['-AEww', '-o', 'pid=', '-o', 'command='], { encoding: 'utf8' }).split('\n');
      return rows.filter((row) => `${row} `.includes(` ${mark} `)).map((row) => Number.parseInt(row, 10));
    }
    const environ = (pid: number) => unlessAbsent(() => readFileSync(`/proc/${pid}/environ`, 'latin1')) ?? '';
    return readdirSync('/proc')
      .map(Number)
      .filter((pid) => pid && environ(pid).split('\0').includes(mark));
  }

  /** Ends every process at one instant: all are frozen first, so that none sees another die. */
  async killAll({ reaped = false } = {}): Promise<void> {
    const killed: number[] = [];
    await expect
      .poll(() => {
        const pids = this.pids();
        killed.push(...pids);
        for (const name of ['SIGSTOP', 'SIGKILL'] as const) for (const pid of pids) signal(pid, name);
        return pids;
      })
      .toEqual([]);
    // An agent takes a process that init has not yet reaped for a live one, which no reboot would leave.
    if (reaped) await expect.poll(() => killed.filter((pid) => signal(pid, 0))).toEqual([]);
  }

  /** Kills everything once the journal has what was read, and starts again. */
  async restart(): Promise<void> {
    await this.events('--type', 'boot');
    await this.killAll();
    await this.sarkos('start');
  }

  private async report(): Promise<string> {
    const parts = [
      (await this.run('ls')).stdout,
      unlessAbsent(() => readFileSync(join(this.data, 'sarkosd.log'), 'utf8')),
    ];
    const events = (await this.run('journal', 'inspect')).stdout
      .split('\n')
      .filter((line) => !line.includes(' output '));
    parts.push(...events.slice(-12).map((line) => line.slice(30, 330)));
    const panes: PaneView[] = JSON.parse((await this.run('ls', '--json')).stdout || '[]');
    for (const { id } of panes.slice(0, 3)) {
      const lines = (await this.run('capture', id)).stdout.split('\n').filter((line) => /\w/.test(line));
      parts.push(`--- ${id}`, ...lines.slice(-9));
    }
    return parts.join('\n');
  }
}
