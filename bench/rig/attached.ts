import xterm from '@xterm/headless';
import { type IDisposable, type IPty, spawn } from 'node-pty';
import { coreOf } from '../../src/projector/screen/xterm.ts';
import type { Rig } from './benchmark.ts';
import { type Multiplexer, SIZE, Tmux } from './multiplexer.ts';

const TIMEOUT_MS = 10_000;

/** A contestant's window on one pane, in a terminal whose screen is watched. */
export class Attached {
  readonly prefix: string;
  readonly startedAt = performance.now();
  private readonly pty: IPty;
  private readonly terminal = new xterm.Terminal({ ...SIZE, scrollback: 0, allowProposedApi: true, logLevel: 'off' });
  private readonly output: IDisposable;
  private onOutput: ((at: number) => void) | null = null;

  constructor(rig: Rig, multiplexer: Multiplexer, pane: string) {
    const { box } = multiplexer;
    const isTmux = multiplexer instanceof Tmux;
    const args = isTmux ? ['-S', box.path('tmux.socket'), 'attach', '-t', `bench:${pane}`] : ['attach', pane];
    this.prefix = isTmux ? '\x02' : '\x1c';
    this.pty = spawn(isTmux ? rig.tmux : rig.sarkos, args, {
      ...SIZE,
      name: 'xterm-256color',
      cwd: box.home,
      env: box.env,
    });
    this.terminal.onData((answer) => this.pty.write(answer));
    this.output = this.pty.onData((data) => {
      const at = performance.now();
      coreOf(this.terminal)._inputHandler.parse(data);
      this.onOutput?.(at);
    });
  }

  private get text(): string {
    const { active } = this.terminal.buffer;
    return Array.from({ length: SIZE.rows }, (_, y) => active.getLine(y)?.translateToString()).join('\n');
  }

  /** Resolves to when the output arrived that put `text` on the screen. */
  shows(text: string): Promise<number> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(`the window never showed "${text}":\n${this.text}`)), TIMEOUT_MS);
      this.onOutput = (at) => {
        if (!this.text.includes(text)) return;
        clearTimeout(timer);
        this.onOutput = null;
        resolve(at);
      };
      this.onOutput(performance.now());
    });
  }

  /** The milliseconds from typing `keys` until `text` is on the screen. */
  async time(keys: string, text: string): Promise<number> {
    const shown = this.shows(text);
    const start = performance.now();
    this.pty.write(keys);
    return (await shown) - start;
  }

  resize(cols: number): void {
    this.terminal.resize(cols, SIZE.rows);
    this.pty.resize(cols, SIZE.rows);
  }

  /** Stops reading, as a terminal does over a link that has hung. */
  stall(): void {
    this.pty.pause();
  }

  close(): Promise<unknown> {
    const exited = new Promise((resolve) => this.pty.onExit(resolve));
    this.output.dispose();
    this.pty.kill();
    return exited;
  }
}

export const inMs = (value: number): string => `${value.toFixed(value < 20 ? 1 : 0)} ms`;

/** The cells for two times, where the goal is that Sarkos takes at most `goal`. */
export const within = (goal: number, sarkos: number, tmux: number) => ({
  sarkos: inMs(sarkos),
  tmux: inMs(tmux),
  goal: `${goal} ms`,
  met: sarkos <= goal,
});
