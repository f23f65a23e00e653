import { isDeepStrictEqual } from 'node:util';
import type { Agent, Hook, Inspection, Subject, Tracker } from '../../agents/agent.ts';
import type { Act, Activity } from '../../journal/events.ts';
import type { Process } from '../../platform/processes.ts';
import type { Daemon } from '../daemon.ts';
import type { Recorder } from '../recorder.ts';
import type { Reported } from './status-report.ts';
import { TranscriptTail } from './transcript-tail.ts';

/** A process is first seen a little after it has started. */
const SEEN_LATE_MS = 1000;
const QUIET_MS = 2000;
const STARTED_MS = 4000;
const SURELY_STARTED_MS = 20_000;

export type Surroundings = Pick<Daemon, 'recorder' | 'jobs' | 'log' | 'doing$'>;

/** One agent process in a pane. It turns what can be seen of it into events. */
export class FollowedAgent {
  readonly process: Process;
  /** Whether the user has submitted anything to it. */
  hadInput = false;
  /** When it last changed its activity, or had a key. */
  activeAt = performance.now();
  private readonly recorder: Recorder;
  private readonly tracker: Tracker;
  private readonly about: { pane: string; pid: number };
  private activity: Activity = 'starting';
  private reported: Reported = 'starting';
  private turnOver = false;
  private compactingSince = 0;
  private tail: TranscriptTail | null = null;
  private draft: 'none' | 'typed' | 'submitted' = 'none';
  private isUp = false;
  private hasReported = false;
  private untitled: string | null | undefined;
  private isNamed = false;
  private readonly seenAt = performance.now();
  private readonly since = Date.now() - SEEN_LATE_MS;

  constructor(
    pane: string,
    readonly agent: Agent,
    readonly subject: Subject,
    private readonly daemon: Surroundings,
    private readonly lookSoon: () => void,
  ) {
    this.recorder = daemon.recorder;
    this.process = subject.process;
    this.about = { pane, pid: subject.process.pid };
    this.tracker = agent.track(subject);
  }

  get isWorking(): boolean {
    return this.activity === 'running';
  }

  /** Whether it has subagents, which write to files that are not watched. */
  get hasSubagents(): boolean {
    return (this.tail?.progress.doing(false, 0).subagents ?? 0) > 0;
  }

  /** An input box cannot be seen from here, so any key counts, until an Enter has started a turn. */
  get mayHoldDraft(): boolean {
    return this.draft !== 'none';
  }

  typed(submitted: boolean): void {
    this.activeAt = performance.now();
    // Those keys answer a dialog.
    if (this.activity !== 'waiting') this.draft = submitted ? 'submitted' : 'typed';
  }

  /** Makes it the pane's agent: when it starts, and again when it comes back from behind another. */
  announce(bySarkos: boolean): void {
    const { launch, process } = this.subject;
    this.recorder.record({
      type: 'agent.started',
      ...this.about,
      started: process.started,
      kind: this.agent.kind,
      launch,
      bySarkos,
    });
    this.record(this.reported);
  }

  /** Whether its activity has to be inferred, because it has reported none. */
  get isSilent(): boolean {
    return !this.hasReported && (!this.isUp || (this.isWorking && this.tracker.activity !== undefined));
  }

  report(state: Reported): void {
    this.hasReported = true;
    this.record(state);
  }

  taskEnded(id: string): void {
    this.tail?.progress.taskEnded(id, Date.now());
  }

  /** Codex reports nothing from its start-up dialogs. An agent that has stopped drawing and names no conversation is in one. */
  infer(quietMs: number, title: string): void {
    const age = performance.now() - this.seenAt;
    if (this.hasReported) return;
    // A built-in agent whose tracker has nothing to say yet may be quiet only because it is loading.
    const isLoading = this.tracker.activity !== undefined && this.agent.testedVersion !== undefined;
    const settled = age > SURELY_STARTED_MS || (!isLoading && age > STARTED_MS && quietMs > QUIET_MS);
    const seen = this.tracker.activity?.(title);
    if (seen) this.record(seen === 'idle' && (this.isWorking || this.reported === 'done') ? 'done' : seen);
    else if (!settled && !this.isUp) return;
    else if (this.tracker.activity) this.record(quietMs > QUIET_MS ? 'idle' : 'running');
    else if (!this.isUp) this.record(this.isNamed ? 'idle' : 'waiting');
  }

  private record(reported: Reported): void {
    this.reported = reported;
    const finished = reported === 'done' || (reported === 'running' && this.turnOver);
    const activity = finished ? 'idle' : reported;
    if (activity !== this.activity) this.activeAt = performance.now();
    if (activity === 'running' && !this.isWorking && this.draft === 'submitted') this.draft = 'none';
    this.activity = activity;
    this.isUp ||= activity === 'idle' || activity === 'running';
    this.recorder.recordNews({ type: 'agent.activity', ...this.about, activity, ...(finished && { finished }) });
    this.showDoing();
  }

  /** Keeps the present conversation's title out of the journal from now on. */
  withholdTitle(): void {
    this.untitled = this.recorder.pane(this.about.pane)?.agent?.sessionId;
  }

  hear(hook: Hook): void {
    this.tracker.hear?.(hook);
    this.recorder.record({ type: 'hook', ...this.about, ...hook });
  }

  async identify(title: string): Promise<void> {
    const sighting = await this.tracker.identify(title, this.isUp);
    if (!sighting) return;
    const { identity, source, cwd, turnOver = false, compactingSince = 0 } = sighting;
    this.compactingSince = compactingSince;
    this.isNamed = identity.sessionId !== null;
    if (identity.sessionId === this.untitled) identity.title = '';
    this.recorder.recordNews({
      type: 'agent.identified',
      ...this.about,
      identity,
      source,
      ...(cwd && { cwd }),
      afterInput: this.hadInput,
    });
    this.turnOver = turnOver;
    this.record(this.reported);
    this.follow();
  }

  /** Looks at its stored conversation, as a resume would. */
  async inspect(): Promise<Inspection | undefined> {
    const { env, processes } = this.subject;
    const record = this.recorder.pane(this.about.pane)?.agent;
    return record ? this.agent.inspect(record, { env, program: null, processes }) : undefined;
  }

  /** Nothing waits for a transcript, so that a fault or a delay there cannot touch recovery. */
  private follow(): void {
    const { pane } = this.about;
    const { jobs, log } = this.daemon;
    const record = this.recorder.pane(pane)?.agent;
    const sessionId = record?.saved && record.process?.pid === this.process.pid ? record.sessionId : null;
    if (this.tail && this.tail.conversation.sessionId !== sessionId) {
      this.tail.close();
      this.tail = null;
    }
    if (!record || !sessionId) return;
    this.tail ??= new TranscriptTail(record, this.since, {
      changed: () => {
        jobs.poll(pane);
        this.lookSoon();
      },
      job: (job) => jobs.sighted(pane, this.agent.kind, sessionId, this.subject, job),
      failed: (error) => log(`the transcript of ${pane} could not be followed`, error),
    });
    void this.tail.read().then(() => this.showDoing());
  }

  private showDoing(): void {
    const { doing$ } = this.daemon;
    const inTurn = this.activity === 'running' || this.activity === 'waiting';
    const now = this.tail?.progress.doing(inTurn, this.compactingSince);
    const { [this.about.pane]: before, ...others } = doing$.value;
    if (!isDeepStrictEqual(now, before)) doing$.next(now ? { ...others, [this.about.pane]: now } : others);
  }

  exited(status: number | null, act: Act | null): void {
    this.recorder.record({ type: 'agent.exited', ...this.about, status, word: this.tracker.lastWord(), act });
    this.tracker.close?.();
    this.tail?.close();
    this.tail = null;
    this.showDoing();
  }
}
