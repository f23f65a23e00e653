import { symlinkSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from './clock.ts';
import type { Sandbox } from './sandbox.ts';

export const SIZE = { cols: 120, rows: 40 };
export const HISTORY_LINES = 10_000;

/** What the benchmarks ask of both contestants, always through their command lines. */
export abstract class Multiplexer {
  constructor(
    readonly box: Sandbox,
    private readonly command: [file: string, ...args: string[]],
  ) {}

  run = (...args: string[]): Promise<string> => this.box.run(...this.command, ...args);

  /** Opens panes, and waits for their shells. */
  async open(...panes: string[]): Promise<void> {
    const wanted = this.box.shells().length + panes.length;
    for (const pane of panes) await this.create(pane);
    await until('the shells', () => this.box.shells().length >= wanted);
  }

  protected abstract create(pane: string): Promise<unknown>;
  abstract type(pane: string, line: string): Promise<unknown>;
  /** Types a line for an agent, which takes an Enter that follows text at once for part of a paste. */
  abstract prompt(pane: string, line: string): Promise<unknown>;
  /** The server's process. */
  abstract pid(): Promise<number>;
  abstract screen(pane: string): Promise<string>;
  abstract history(pane: string): Promise<string>;
}

/** Its defaults are the size and the history that tmux is given. */
export class Sarkos extends Multiplexer {
  constructor(box: Sandbox, program: string) {
    super(box, [program]);
  }

  protected create = (pane: string) => this.run('new', '--name', pane);
  type = (pane: string, line: string) => this.run('send', pane, '--enter', '--', line);
  prompt = this.type;
  pid = async (): Promise<number> => JSON.parse(await this.run('status', '--json')).daemon.pid;
  screen = (pane: string) => this.run('capture', pane);
  history = (pane: string) => this.run('capture', pane, '--history');
}

/** Each pane is a window of one detached session, on a private socket. */
export class Tmux extends Multiplexer {
  private started = false;

  constructor(box: Sandbox, program: string) {
    const settings = [
      `set -g history-limit ${HISTORY_LINES}`,
      `set -g default-size ${SIZE.cols}x${SIZE.rows}`,
      'set -g @resurrect-capture-pane-contents on',
      `set -g @resurrect-dir '${box.path('resurrect')}'`,
    ];
    super(box, [program, '-S', box.path('tmux.socket'), '-f', box.write('tmux.conf', `${settings.join('\n')}\n`)]);
    // tmux-resurrect calls the tmux on PATH, which must match the server.
    symlinkSync(program, box.path('bin/tmux'));
  }

  protected create(pane: string) {
    const where = this.started ? ['new-window', '-t', 'bench:'] : ['new-session', '-s', 'bench'];
    this.started = true;
    return this.run(...where, '-d', '-n', pane);
  }

  type = (pane: string, line: string) => this.run('send-keys', '-t', targetOf(pane), line, 'Enter');
  prompt = (pane: string, line: string) =>
    this.run('send-keys', '-t', targetOf(pane), line)
      .then(() => sleep(350))
      .then(() => this.type(pane, ''));
  pid = async () => Number(await this.run('display-message', '-p', '#{pid}'));
  screen = (pane: string) => this.run('capture-pane', '-p', '-t', targetOf(pane));
  history = (pane: string) => this.run('capture-pane', '-p', '-S', '-', '-t', targetOf(pane));
}

/** Panes are named by their number, because tmux-resurrect brings back windows' numbers long before their names. */
export const paneName = (index: number): string => `pane-${index}`;
const targetOf = (pane: string) => `bench:${pane.replace('pane-', '')}`;
