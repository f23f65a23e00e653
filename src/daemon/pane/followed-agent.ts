import type { Agent, Hook, Subject, Tracker } from '../../agents/agent.ts';
import type { Act, Activity } from '../../journal/events.ts';
import type { Process } from '../../platform/processes.ts';
import type { Recorder } from '../recorder.ts';

const ACTIVITIES: Record<string, Activity> = {
  idle: 'idle',
  done: 'idle',
  working: 'running',
  blocked: 'waiting',
  error: 'error',
};

const QUIET_MS = 2000;
const STARTED_MS = 4000;
const SURELY_STARTED_MS = 20_000;

/** The main state in an OSC 7501 report. A report with an id is about a subagent or a background task. */
export function activityIn(report: string): Activity | undefined {
  const fields = new URLSearchParams(report.replaceAll(':', '&'));
  const state = fields.get('state') ?? '';
  return fields.has('id') || !Object.hasOwn(ACTIVITIES, state) ? undefined : ACTIVITIES[state];
}

/** One agent process in a pane. It turns what can be seen of it into events. */
export class FollowedAgent {
  readonly process: Process;
  /** Whether the user has submitted anything to it. */
  hadInput = false;
  private readonly tracker: Tracker;
  private readonly about: { pane: string; pid: number };
  private activity: Activity = 'starting';
  private isUp = false;
  private hasReported = false;
  private untitled: string | null | undefined;
  private isNamed = false;
  private readonly seenAt = performance.now();

  constructor(
    pane: string,
    readonly agent: Agent,
    private readonly subject: Subject,
    private readonly recorder: Recorder,
  ) {
    this.process = subject.process;
    this.about = { pane, pid: subject.process.pid };
    this.tracker = agent.track(subject);
  }

  get isWorking(): boolean {
    return this.activity === 'running';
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
    this.record(this.activity);
  }

  /** Whether its activity has to be inferred, because it has reported none. */
  get isSilent(): boolean {
    return !this.hasReported && !this.isUp;
  }

  report(activity: Activity): void {
    this.hasReported = true;
    this.record(activity);
  }

  /** Codex reports nothing from its start-up dialogs. An agent that has stopped drawing and names no conversation is in one. */
  infer(quietMs: number): void {
    const age = performance.now() - this.seenAt;
    const settled = age > SURELY_STARTED_MS || (age > STARTED_MS && quietMs > QUIET_MS);
    if (this.isSilent && settled) this.record(this.isNamed ? 'idle' : 'waiting');
  }

  private record(activity: Activity): void {
    this.activity = activity;
    this.isUp ||= activity === 'idle' || activity === 'running';
    this.recorder.recordNews({ type: 'agent.activity', ...this.about, activity });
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
    const { identity, source, cwd } = sighting;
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
  }

  exited(status: number | null, act: Act | null): void {
    this.recorder.record({ type: 'agent.exited', ...this.about, status, word: this.tracker.lastWord(), act });
    this.tracker.close?.();
  }
}
