import { homedir } from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Act, Observations, Step } from '../../journal/events.ts';
import { folderState, messageOf } from '../../platform/files.ts';
import { type Env, signal } from '../../platform/processes.ts';
import { localTime } from '../../platform/time.ts';
import { lostJobsNote } from '../../projector/manifest/jobs.ts';
import type { Pane } from '../../projector/manifest/manifest.ts';
import { cutOffProgram, planShell } from '../../projector/plan.ts';
import { printable } from '../../projector/printable.ts';
import type { Results, Run } from '../../protocol/requests.ts';
import type { Daemon } from '../daemon.ts';
import { keepTranscripts } from './keep-transcripts.ts';
import { launchAgent, type Wish } from './launch.ts';
import { LaunchQueue } from './queue.ts';

/** What the launch hook will be told to start in a pane. */
type Due = { program: Pick<Run, 'argv' | 'cwd'> } | { wish: Wish };

/** After this long without the hook, a pane says what it may be waiting for. */
const RC_FILES_MS = 5000;
const SHELLS_AT_ONCE = 128;
const FOLDER_POLL_MS = 1000;

/** Carries out the recovery plan: at the daemon's start for every pane, and later for one when the user asks. */
export class Restorer {
  /** Shells that are no pane's, started only for their environment. */
  readonly probes = new Map<string, (env: Env) => void>();
  private readonly due = new Map<string, Due>();
  /** What Enter at an empty prompt does in a pane, as a note there has told the user. */
  private readonly onEnter = new Map<string, Due>();
  private readonly folderWaits = new Map<string, NodeJS.Timeout>();
  private readonly queue: LaunchQueue;

  constructor(private readonly daemon: Daemon) {
    this.queue = new LaunchQueue(daemon);
  }

  async restoreAll(): Promise<void> {
    const { panes } = this.daemon.recorder.manifest;
    await keepTranscripts(this.daemon);
    const folders = await Promise.all(panes.map(({ cwd }) => folderState(cwd)));
    for (const [index, pane] of panes.entries()) {
      if (this.daemon.stopping) return;
      const wish: Wish = { consent: 'none', atBoot: true };
      this.restore(pane, folders[index] ?? 'missing', 'restored after restart', wish);
      const lost = lostJobsNote(pane);
      if (lost) this.daemon.pane(pane.id).output.record({ type: 'pane.noted', pane: pane.id, text: `sarkos: ${lost}` });
      // After a fork, each page that the daemon writes to is copied, so it does nothing else for a while.
      if ((index + 1) % SHELLS_AT_ONCE) continue;
      this.daemon.replay.start();
      await nextTurn();
    }
  }

  /** Starts a new pane's shell, or the command that takes its place. */
  open(pane: Pane, command?: string[]): void {
    if (command) this.due.set(pane.id, { program: { argv: command, cwd: pane.cwd } });
    this.daemon.pane(pane.id).start({ cwd: pane.cwd, launch: command ? 'exec' : null, divider: null });
  }

  /** Brings back a pane's agent, or the shell of a pane that has none. `label` goes on a new shell's divider. */
  async resume(id: string, consent: Wish['consent'], label = 'started again'): Promise<void> {
    const live = this.daemon.pane(id);
    const wish = { consent, atBoot: false };
    if (live.canBeAsked && this.daemon.recorder.pane(id)?.agent) {
      this.offer(id, { wish });
      live.ask('launch');
      return;
    }
    await live.hangUp();
    const folder = await folderState(this.daemon.recorder.pane(id)?.cwd ?? '');
    if (this.daemon.recorder.pane(id)?.agent) this.offer(id, { wish });
    const pane = this.daemon.recorder.pane(id);
    if (pane && !live.running) this.restore(pane, folder, label, wish);
  }

  /** A window has begun to show a pane. */
  focused(id: string): void {
    const { agent, program } = this.daemon.recorder.pane(id) ?? {};
    if (agent?.state === 'asleep' && !program?.running) void this.resume(id, 'none');
  }

  /** The user has submitted something at a pane's shell. */
  submitted(id: string, kind: Act['kind']): void {
    const { agent } = this.daemon.recorder.pane(id) ?? {};
    const waits = agent?.state === 'held' || agent?.state === 'asleep';
    const promised = this.onEnter.get(id);
    if (!waits) this.onEnter.delete(id);
    const due = waits ? (promised ?? { wish: { consent: 'none' as const, atBoot: false } }) : !agent && promised;
    const live = this.daemon.pane(id);
    if (kind !== 'enter' || !due || !live.canBeAsked || !live.running?.watcher.ready) return;
    this.offer(id, due);
    live.ask('launch', { nudge: false });
  }

  /** A launch hook says that it is waiting. Any output can say so, so the process is checked before it is signalled. */
  async arrived(id: string, pid: number): Promise<void> {
    if (!(await this.isHookOf(id, pid))) return;
    const agent = this.daemon.recorder.pane(id)?.agent;
    if (agent?.state === 'pending') this.queue.join(id, agent.kind, pid);
    else signal(pid, 'SIGUSR1');
  }

  /** Answers a launch hook whose turn has come. */
  async launch(id: string, pid: number, env: Env): Promise<Results['launch']> {
    const { daemon } = this;
    const due = this.due.get(id);
    this.probes.get(id)?.(env);
    const watcher = daemon.panes.get(id)?.running?.watcher;
    if (!due || !watcher || !(await this.isHookOf(id, pid))) return {};
    this.due.delete(id);
    watcher.launchPid = pid;
    watcher.expect();
    if ('program' in due) return { run: { ...due.program, env: {}, unset: [] } };

    const record = daemon.recorder.pane(id)?.agent;
    const decision = record?.state === 'pending' && (await launchAgent(daemon, id, record, env, due.wish));
    if (!decision) return {};
    const { step, observed, run } = decision;
    watcher.expect();
    if (observed.folder && observed.folder !== 'present') this.awaitFolder(id, record.launch.cwd);
    // Only a user who has been told of a goal or a task can consent to it.
    const told = observed.selfStart && step.reason.startsWith(observed.selfStart);
    if (told) this.onEnter.set(id, { wish: { consent: 'resume', atBoot: false } });
    const plain = run && !step.reason.includes(';');
    const verdict = run ? '' : `${record.kind} was not resumed: `;
    return { run, note: plain ? undefined : printable(`sarkos: ${verdict}${step.reason}`) };
  }

  /** Withdraws the offer to run a cut-off command again. */
  forgetCommand(id: string): void {
    if ('program' in (this.onEnter.get(id) ?? {})) this.onEnter.delete(id);
  }

  forget(id: string): void {
    this.due.delete(id);
    this.onEnter.delete(id);
    clearTimeout(this.folderWaits.get(id));
    this.folderWaits.delete(id);
  }

  private offer(id: string, due: Due): void {
    this.forget(id);
    this.due.set(id, due);
    if ('wish' in due) this.daemon.recorder.record({ type: 'restore.requested', pane: id });
  }

  private async isHookOf(id: string, pid: number): Promise<boolean> {
    const { processes, paths } = this.daemon;
    const shell = this.daemon.panes.get(id)?.running?.pty.pid;
    const [hook, owner] = await Promise.all([pid > 1 ? processes.get(pid) : null, shell ? processes.get(shell) : null]);
    return hook?.argv.join(' ').endsWith(`sh ${paths.hooks}/launch`) === true && hook.tpgid === owner?.tpgid;
  }

  private restore(pane: Pane, folder: Observations['folder'], label: string, wish: Wish): void {
    const { id, agent } = pane;
    const { recorder, settings } = this.daemon;
    const planned = (step: Step) => recorder.record({ type: 'restore.planned', pane: id, observed: { folder }, step });
    const start = { cwd: folder === 'present' ? pane.cwd : homedir(), divider: `${label} · ${localTime(Date.now())}` };
    const live = this.daemon.pane(id);
    try {
      if (agent?.state === 'asleep') {
        live.start({ ...start, launch: null, note: `sarkos: ${agent.kind} is asleep: press Enter to wake it` });
      } else if (agent) {
        this.due.set(id, { wish });
        live.start({ ...start, launch: 'job' });
        setTimeout(() => this.explainWait(id), RC_FILES_MS).unref();
      } else {
        const step = planShell(pane, folder, settings.restore.rerun);
        const program = folder === 'present' && cutOffProgram(pane);
        const reruns = step.action === 'rerun';
        if (program) (reruns ? this.due : this.onEnter).set(id, { program: { argv: program.argv, cwd: program.cwd } });
        if (folder !== 'present') this.awaitFolder(id, pane.cwd);
        const note = program || folder !== 'present' ? `sarkos: ${step.reason}` : undefined;
        live.start({ ...start, launch: reruns ? (pane.command && pane.rerun ? 'exec' : 'job') : null, note });
        planned(step);
      }
    } catch (error) {
      this.daemon.log(`${id} could not be started`, error);
      planned({ action: 'fail', reason: `its shell could not be started: ${messageOf(error)}` });
    }
  }

  private explainWait(id: string): void {
    const live = this.daemon.panes.get(id);
    if (!live?.running || live.running.hooked || !live.flags.isUp('launch') || !this.due.has(id)) return;
    const reason =
      'its shell has not run the hook: answer any question there; at a prompt, run sh "$SARKOS_HOOKS/launch"';
    this.daemon.recorder.record({ type: 'restore.planned', pane: id, observed: {}, step: { action: 'wait', reason } });
  }

  private awaitFolder(id: string, folder: string): void {
    const check = async () => {
      const state = await folderState(folder);
      const pane = this.daemon.recorder.pane(id);
      if (this.folderWaits.get(id) !== timer || !pane || pane.restore?.outcome !== 'held') return;
      const running = this.daemon.pane(id).running;
      // It waits for a moment when the user is not in the middle of something there.
      if (state !== 'present' || !running?.watcher.shellHasKeys() || running.typing.hasDraft)
        return void timer.refresh();
      this.folderWaits.delete(id);
      if (pane.agent || (pane.command && pane.rerun) || !this.daemon.pane(id).canBeAsked) {
        await this.resume(id, 'none');
      } else {
        const step: Step = { action: 'shell', reason: 'its folder is back' };
        this.daemon.recorder.record({ type: 'restore.planned', pane: id, observed: { folder: state }, step });
      }
      if (pane.cwd === folder && this.daemon.pane(id).canBeAsked) this.daemon.pane(id).ask('cd');
    };
    const timer = setTimeout(check, FOLDER_POLL_MS);
    this.folderWaits.set(id, timer);
  }
}
