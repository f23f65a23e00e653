import type { Act } from '../../journal/events.ts';
import { signal } from '../../platform/processes.ts';
import type { Signal } from '../../projector/replay/signals.ts';
import { MAX_TITLE_LENGTH } from '../../projector/screen/state.ts';
import type { Daemon } from '../daemon.ts';
import { type Flag, Flags } from './flags.ts';
import { Output } from './output.ts';
import { Pty } from './pty.ts';
import { chooseShell, hasHooks, type ShellOptions, shellCommand } from './shell.ts';
import { Typing } from './typing.ts';
import { Watcher } from './watcher.ts';

export type Start = Pick<ShellOptions, 'launch'> & {
  /** Where the shell starts, which is the pane's folder unless that is out of reach. */
  cwd: string;
  divider: string | null;
  note?: string;
};

type Running = { pty: Pty; watcher: Watcher; typing: Typing; shell: string; hooked: string | null };

/** Ctrl-Alt-Shift-F12, which the fish hook binds. */
const FISH_WAKE_KEY = Buffer.from('\x1b[24;8~');
const NUDGE_AGAIN_MS = 700;
const MAX_NUDGES = 4;

/** An open pane: its shell while it has one, and the way of its input and output. */
export class LivePane {
  readonly output: Output;
  readonly flags: Flags;
  running: Running | null = null;
  private recipient: Act['to'] = 'shell';
  private untouched = false;
  /** From a prompt until the user submits something. */
  private atPrompt = false;
  private nudgeTimer: NodeJS.Timeout | undefined;

  constructor(
    readonly id: string,
    private readonly daemon: Daemon,
  ) {
    this.flags = new Flags(daemon.paths.run, id);
    this.output = new Output(id, daemon, {
      setPaused: (paused) => this.running?.pty.setPaused(paused, this.output),
      folded: ({ signals, answers }) => {
        // A program that asks and never reads the answers must not fill the queue.
        if (answers && !this.running?.pty.congested) this.running?.pty.write(Buffer.from(answers));
        for (const each of signals) this.receive(each);
        this.running?.watcher.sawOutput();
      },
    });
  }

  start({ cwd, launch, divider, note }: Start): void {
    const { daemon, id } = this;
    const pane = daemon.recorder.pane(id);
    if (!pane) return;
    const { cols, rows } = pane;
    const shell = chooseShell(daemon.settings.shell, daemon.origin.env);
    const command = shellCommand({ pane: id, shell, folder: pane.cwd, launch }, daemon);
    if (launch === 'job') this.flags.raise('launch');
    const data = (bytes: Buffer) => {
      this.output.read(bytes);
      daemon.courtesy.read(id, bytes.length, pty);
    };
    const pty: Pty = new Pty(
      { ...command, cwd, cols, rows },
      {
        data,
        mayLinger: () => !daemon.courtesy.isTyping,
        exit: (code, signal) => void this.exited(watcher, code, signal),
      },
    );
    const watcher: Watcher = new Watcher(id, pty.pid, cwd, daemon);
    this.running = { pty, watcher, typing: new Typing(), shell, hooked: null };
    this.atPrompt = false;
    this.untouched = divider !== null;
    this.output.record({ type: 'pane.started', pane: id, pid: pty.pid, shell, cols, rows, divider });
    if (note) this.output.record({ type: 'pane.noted', pane: id, text: note });
  }

  /** Passes on the user's keys. */
  input(bytes: Uint8Array): void {
    const { running } = this;
    if (!running) throw new Error(`pane ${this.id} has exited: "sarkos resume ${this.id}" starts it again`);
    // A letter starts nothing, and a hooked shell says when it has the keys again, so there is nothing to look up.
    const isLetter = bytes.length === 1 && (bytes[0] ?? 0) >= 0x20;
    const isSettled =
      isLetter && running.hooked && (this.recipient === 'program' || (this.atPrompt && !running.watcher.agent));
    if (isSettled) running.pty.write(bytes);
    // Before any other keys are written: they may start a program, or bring the prompt that has to see a flag.
    const to = isSettled ? this.recipient : running.watcher.shellHasKeys() ? 'shell' : 'program';
    this.turnTo(to);
    const acts = running.typing.read(bytes);
    if (acts && this.untouched) this.output.record({ type: 'pane.touched', pane: this.id });
    this.untouched &&= !acts;
    if (acts && to === 'program') running.watcher.agent?.typed(acts.includes('line') && !running.typing.hasDraft);
    for (const kind of new Set(acts)) this.acted(running.watcher, kind, to);
    if (!isSettled) running.pty.write(bytes);
    if (acts) this.daemon.courtesy.typed(this.id);
  }

  resize(cols: number, rows: number): void {
    this.output.record({ type: 'pane.resized', pane: this.id, cols, rows });
    this.running?.pty.resize(cols, rows);
  }

  /** Whether the shell has Sarkos's hooks, or will once its rc files are done. */
  get canBeAsked(): boolean {
    return (
      this.running !== null && hasHooks(this.running.shell) && this.running.watcher.launchPid !== this.running.pty.pid
    );
  }

  /** Asks the shell's hook for something. It acts at its next prompt, which an idle shell is made to draw now. */
  ask(flag: Flag, { nudge = true } = {}): void {
    this.flags.raise(flag);
    if (nudge) this.nudge(MAX_NUDGES);
  }

  /** Has the shell read the session's variables before its next command. */
  shareSession(): void {
    if (!this.canBeAsked) return;
    this.flags.raise('session');
    this.signalSession();
  }

  /** Hangs up on the shell. Its exit is then not the pane's news. */
  async hangUp(): Promise<void> {
    const { running } = this;
    this.running = null;
    clearTimeout(this.nudgeTimer);
    this.output.flush();
    this.flags.clear();
    if (!running) return;
    running.pty.close();
    // Programs that the daemon has started hold copies of the PTY, so closing it is not always a hang-up.
    signal(running.pty.pid, 'SIGHUP');
    await running.watcher.end(null);
  }

  /** bash has no hook before a command, but runs a pending trap there. Away from a prompt, a signal would end a `wait`. */
  private signalSession(): void {
    const { running } = this;
    if (running?.hooked === 'bash' && this.atPrompt && this.flags.isUp('session')) signal(running.pty.pid, 'SIGURG');
  }

  /** The `q` that quit a pager is no part of the next command. */
  private turnTo(recipient: Act['to']): void {
    if (recipient !== this.recipient) this.running?.typing.reset();
    this.recipient = recipient;
  }

  private nudge(tries: number): void {
    clearTimeout(this.nudgeTimer);
    const { running } = this;
    const wanted = this.flags.isUp('launch') || this.flags.isUp('cd');
    if (!running?.hooked || !wanted || !tries) return;
    if (running.watcher.shellHasKeys() && !running.typing.hasDraft) {
      if (running.hooked === 'fish') running.pty.write(FISH_WAKE_KEY);
      else signal(running.pty.pid, 'SIGINT');
    }
    this.nudgeTimer = setTimeout(() => this.nudge(tries - 1), NUDGE_AGAIN_MS);
  }

  private acted(watcher: Watcher, kind: Act['kind'], to: Act['to']): void {
    const { recorder, restorer } = this.daemon;
    this.atPrompt = false;
    watcher.acted(kind, to);
    if (to === 'shell') restorer.submitted(this.id, kind);
    if (kind !== 'line') return;
    // After a look, so that an agent that has just died is known to have.
    void watcher
      .look()
      .then(() => recorder.recordNews({ type: 'pane.input', pane: this.id, to: to === 'shell' ? to : 'agent' }));
  }

  private receive({ code, text }: Signal): void {
    const { running } = this;
    if (!running) return;
    const { watcher } = running;
    if (code === 7501) {
      watcher.reported(text);
    } else if (code === 7750) {
      const [what, first = '', status, ...folder] = text.split(';');
      if (what === 'launch') void this.daemon.restorer.arrived(this.id, Number(first));
      if (what !== 'prompt') return;
      running.hooked = first;
      this.turnTo('shell');
      this.atPrompt = true;
      this.signalSession();
      watcher.prompted(Number(status) || 0, folder.join(';'));
      clearTimeout(this.nudgeTimer);
      this.nudgeTimer = setTimeout(() => this.nudge(MAX_NUDGES), first === 'fish' ? 30 : NUDGE_AGAIN_MS);
    } else watcher.title = text.slice(0, MAX_TITLE_LENGTH);
  }

  private async exited(watcher: Watcher, code: number, signal: number): Promise<void> {
    if (this.running?.watcher !== watcher) return;
    this.running = null;
    this.output.flush();
    this.flags.clear();
    const { act } = watcher;
    await watcher.end(signal ? 128 + signal : code);
    if (!this.running) this.daemon.recorder.record({ type: 'pane.exited', pane: this.id, code, signal, act });
  }
}
