import { realpath } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { join } from 'shlex';
import { describe, type Match, outermost } from '../../agents/recognise.ts';
import type { Act } from '../../journal/events.ts';
import { absent } from '../../platform/files.ts';
import type { Process } from '../../platform/processes.ts';
import type { Daemon } from '../daemon.ts';
import { FollowedAgent } from './followed-agent.ts';
import { sideFileOf } from './shell.ts';
import { type Reported, readReport } from './status-report.ts';

/** After an act of the user, looks come at doubling intervals from the first to the last of these. */
const FIRST_LOOK_MS = 30;
const SLOWEST_LOOK_MS = 30_000;
const SETTLED_MS = 1000;
/** Output alone brings a look no sooner than this. */
const OUTPUT_LOOK_MS = 200;
const WORKING_LOOK_MS = 1000;
/** How long an exit waits for the shell to report its status. */
const STATUS_WAIT_MS = 100;
/** After input, the status decides whether the user quit, and a large process can be slow to give it up. */
const QUIT_WAIT_MS = 1500;
const MAX_STATES = 4;
const PROGRAMS_AN_ACT = 8;
const LASTING_MS = 20_000;
const MAX_ARGV_CHARACTERS = 8192;

/** Watches one shell's processes, and records what starts, ends and moves. An idle shell costs no looks at all. */
export class Watcher {
  /** As of the last look or prompt. */
  atShell = true;
  title = '';
  /** The launch hook's process, which will become the agent that Sarkos resumes. */
  launchPid: number | null = null;
  /** Until the rc files are done, what runs is theirs and not the user's. */
  ready = false;
  /** The pane's agent is the last. Those before it were suspended when it started. */
  private followed: FollowedAgent[] = [];
  private program: Process | null = null;
  private unfollowed = 0;
  private programsSinceAct = 0;
  private unrecorded = { pid: 0, since: 0 };
  private status: number | null = null;
  /** What the agent has reported since the last look. A short turn can begin and end in that time. */
  private states: Reported[] = [];
  private moved = false;
  private reportedCwd = '';
  private lastAct: (Omit<Act, 'msAgo'> & { at: number }) | null = null;
  private looking: Promise<void> = Promise.resolve();
  private queued: Promise<void> | null = null;
  private timer: NodeJS.Timeout | undefined;
  private outputAt = 0;
  private dueAt = Infinity;
  private interval = SLOWEST_LOOK_MS;
  private ended = false;

  constructor(
    private readonly pane: string,
    private readonly pid: number,
    private readonly startedIn: string,
    private readonly daemon: Pick<
      Daemon,
      'recorder' | 'processes' | 'paths' | 'log' | 'reports' | 'roster' | 'jobs' | 'doing$'
    >,
  ) {}

  get agent(): FollowedAgent | undefined {
    return this.followed.at(-1);
  }

  get act(): Act | null {
    const { lastAct: act } = this;
    return act && { kind: act.kind, to: act.to, msAgo: Math.round(performance.now() - act.at) };
  }

  /** Whether keys would go to the shell itself. */
  shellHasKeys(): boolean {
    const group = this.daemon.processes.foregroundOf?.(this.pid);
    const replaced = this.agent?.process.pgid === this.pid || this.launchPid === this.pid;
    return !replaced && (group === undefined ? this.atShell : group === this.pid);
  }

  acted(kind: Act['kind'], to: Act['to']): void {
    this.lastAct = { kind, to, at: performance.now() };
    this.programsSinceAct = 0;
    if (to === 'program' && this.agent) this.agent.hadInput = true;
    this.expect();
  }

  prompted(status: number, cwd: string): void {
    this.status = status;
    this.reportedCwd = cwd;
    this.ready = true;
    this.states = [];
    void this.look();
  }

  reported(report: string): void {
    const { state: activity, task } = readReport(report);
    if (task !== null && activity !== 'running' && activity !== 'waiting') this.agent?.taskEnded(task);
    if (task !== null || !activity) {
      this.lookIn(FIRST_LOOK_MS);
      return;
    }
    // The input was a prompt, so it is not why the agent exits.
    if (activity === 'running') this.lastAct = null;
    this.states = [...this.states, activity].slice(-MAX_STATES);
    void this.look();
    this.expect();
  }

  /** Something is about to happen. */
  expect(): void {
    this.interval = FIRST_LOOK_MS;
    this.lookIn(FIRST_LOOK_MS);
  }

  sawOutput(): void {
    this.outputAt = performance.now();
    const isSteady = this.agent ? this.agent.isWorking : this.program && this.interval > WORKING_LOOK_MS;
    this.lookIn(isSteady ? WORKING_LOOK_MS : OUTPUT_LOOK_MS);
  }

  /** Resolves once a look that began after this call is done. */
  look(): Promise<void> {
    this.queued ??= this.looking.then(async () => {
      this.queued = null;
      if (!this.ended) await this.inspect().catch((error) => this.daemon.log(`a look at ${this.pane} failed`, error));
      const busy = !this.atShell || this.agent;
      if (busy || this.interval < SETTLED_MS) this.lookIn(this.interval);
      this.interval = Math.min(this.interval * 2, SLOWEST_LOOK_MS);
    });
    this.looking = this.queued;
    return this.queued;
  }

  /** The shell has gone. `status` is its own, which is also that of a program that replaced it. */
  async end(status: number | null): Promise<void> {
    this.ended = true;
    clearTimeout(this.timer);
    await this.looking;
    this.daemon.reports.deliver(this.pane, this.followed);
    const statusOf = (pid: number) => (pid === this.pid ? status : null);
    for (const agent of this.followed.splice(0).reverse()) agent.exited(statusOf(agent.process.pid), this.act);
    if (this.program) this.programExited(statusOf(this.program.pid));
  }

  private lookIn(ms: number): void {
    const at = performance.now() + ms;
    if (this.ended || at >= this.dueAt) return;
    clearTimeout(this.timer);
    this.dueAt = at;
    this.timer = setTimeout(() => {
      this.dueAt = Infinity;
      void this.look();
    }, ms);
  }

  private async inspect(): Promise<void> {
    const { processes, reports } = this.daemon;
    const shell = await processes.get(this.pid);
    if (!shell) return;
    // A shell without hooks runs the launch with no job control, in its own process group.
    if (this.launchPid && !(await processes.get(this.launchPid))) this.launchPid = null;
    const sharesGroup = this.launchPid !== null && (await processes.get(this.launchPid))?.pgid === shell.pgid;
    const replaced = sharesGroup || outermost(this.daemon.roster.known, [shell]).length > 0;
    this.atShell = shell.tpgid === shell.pid && !replaced;
    await this.noteExits(shell);
    if (this.atShell) await this.noteCwd();
    else if (this.agent?.process.pgid !== shell.tpgid) await this.noteJob(shell);
    reports.deliver(this.pane, this.followed);
    const { agent } = this;
    if (agent?.process.pgid === shell.tpgid) for (const state of this.states) agent.report(state);
    if (agent) this.states = [];
    await agent?.identify(this.title);
    agent?.infer(performance.now() - this.outputAt, this.title);
    if (agent?.isSilent || agent?.hasSubagents) this.lookIn(SETTLED_MS);
  }

  private async isGone({ pid, started }: Process): Promise<boolean> {
    return (await this.daemon.processes.get(pid))?.started !== started;
  }

  private async exitStatus(patience = STATUS_WAIT_MS): Promise<number | null> {
    for (let waited = 0; this.status === null && !this.ended && waited < patience; waited += STATUS_WAIT_MS)
      await sleep(STATUS_WAIT_MS);
    return this.status;
  }

  private async noteExits(shell: Process): Promise<void> {
    if (this.program && this.program.pgid !== shell.tpgid) this.programExited(await this.exitStatus());
    const current = this.agent;
    for (const agent of [...this.followed].reverse()) {
      if (!(await this.isGone(agent.process))) continue;
      const status = await this.exitStatus(this.lastAct?.to === 'program' ? QUIT_WAIT_MS : STATUS_WAIT_MS);
      this.daemon.reports.deliver(this.pane, this.followed);
      this.followed = this.followed.filter((each) => each !== agent);
      agent.exited(status, this.act);
    }
    // A suspended agent is the pane's again once the one started after it has been quit.
    if (this.agent !== current && !this.daemon.recorder.pane(this.pane)?.agent) this.agent?.announce(false);
    if (this.agent?.process.pgid === shell.tpgid) this.status = null;
  }

  private programExited(status: number | null): void {
    const { pane, program, act } = this;
    if (program) this.daemon.recorder.record({ type: 'process.exited', pane, pid: program.pid, status, act });
    this.program = null;
  }

  private async noteCwd(): Promise<void> {
    if (!this.ready && this.lastAct === null) return;
    const real = await this.daemon.processes.cwd(this.pid);
    const resolve = (path: string) => realpath(path).catch(absent);
    // A shell that had to start elsewhere has not left the pane's folder until the user moves it.
    this.moved ||= real !== null && real !== (await resolve(this.startedIn));
    if (!real || !this.moved) return;
    // The shell's own name for the folder keeps the symbolic links that the user went through.
    const cwd = this.reportedCwd && (await resolve(this.reportedCwd)) === real ? this.reportedCwd : real;
    this.daemon.recorder.recordNews({ type: 'pane.cwd', pane: this.pane, cwd });
  }

  private async noteJob(shell: Process): Promise<void> {
    const { processes, recorder, paths, roster } = this.daemon;
    const tree = [shell, ...(await processes.descendants(shell.pid))];
    const job = tree.filter(({ pgid }) => pgid === shell.tpgid);
    const found = outermost(roster.known, tree).find(({ process }) => job.includes(process));
    await this.noteCwd();
    if (!found) return this.noteProgram(shell, job);
    if (!roster.followed.includes(found.agent)) return this.noteUnfollowed(found);

    let agent = this.followed.find(({ process }) => process.pid === found.process.pid);
    if (!agent) {
      const subject = await describe(found, found.process === shell ? process.pid : shell.pid, tree, processes);
      if (!subject) return;
      agent = new FollowedAgent(
        this.pane,
        found.agent,
        { ...subject, sideFile: sideFileOf(paths, this.pane) },
        this.daemon,
        () => this.lookIn(FIRST_LOOK_MS),
      );
    }
    this.followed = [...this.followed.filter((each) => each !== agent), agent];
    this.program = null;
    this.status = null;
    const resuming = recorder.pane(this.pane)?.agent?.state === 'launching';
    agent.announce(resuming && found.process.pid === this.launchPid);
    this.expect();
  }

  /** An agent that is turned off is a program whose command line is not kept: that may hold a prompt. */
  private noteUnfollowed({ agent, process }: Match): void {
    if (this.unfollowed === process.pid && this.program) return;
    this.program = process;
    this.unfollowed = process.pid;
    this.status = null;
    const { pane, startedIn: cwd } = this;
    this.daemon.recorder.record({ type: 'process.started', pane, pid: process.pid, argv: [], cwd, agent: agent.kind });
  }

  private async noteProgram(shell: Process, job: Process[]): Promise<void> {
    const { processes, recorder, paths } = this.daemon;
    const members = job.filter(({ ppid }) => !job.some(({ pid }) => pid === ppid));
    const [first] = members;
    const isOurs = first?.argv.some((word) => word.startsWith(paths.hooks));
    if (!first || isOurs || !(this.ready || this.lastAct || this.launchPid)) return;
    // A process may rewrite its arguments, so they are kept as first seen, unless that was before its exec.
    const isFork = ({ pid, argv }: Process) => !argv[0] || (pid !== shell.pid && argv.join() === shell.argv.join());
    if (this.program || members.some(isFork)) return;
    // A loop at the prompt starts programs for ever. Past a few, one is recorded only if it lasts.
    if (this.unrecorded.pid !== first.pid) this.unrecorded = { pid: first.pid, since: performance.now() };
    if (this.programsSinceAct >= PROGRAMS_AN_ACT && performance.now() - this.unrecorded.since < LASTING_MS) return;
    this.programsSinceAct++;
    const whole = members.length > 1 ? ['sh', '-c', members.map(({ argv }) => join(argv)).join(' | ')] : first.argv;
    const cwd = await processes.cwd(first.pid);
    if (!cwd) return;
    this.program = first;
    this.status = null;
    const argv = whole.join().length > MAX_ARGV_CHARACTERS ? [] : whole;
    recorder.record({ type: 'process.started', pane: this.pane, pid: first.pid, argv, cwd });
  }
}
