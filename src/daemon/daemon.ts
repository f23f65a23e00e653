import { BehaviorSubject, type Observable, Subject } from 'rxjs';
import { type Roster, rosterOf } from '../agents/roster.ts';
import type { Doing } from '../journal/events.ts';
import type { Machine } from '../platform/machine.ts';
import type { Paths } from '../platform/paths.ts';
import type { Processes } from '../platform/processes.ts';
import type { Settings } from '../platform/settings.ts';
import { paneIn } from '../projector/manifest/manifest.ts';
import type { Notice } from '../projector/notice.ts';
import { type Colors, DEFAULT_COLORS } from '../projector/replay/answers.ts';
import { Attention } from './attention/attention.ts';
import { notices, showOnDesktop } from './attention/notices.ts';
import { Jobs } from './jobs/jobs.ts';
import type { Log } from './log.ts';
import { Courtesy } from './pane/courtesy.ts';
import { clearRunFolder } from './pane/flags.ts';
import { LivePane } from './pane/live-pane.ts';
import type { Origin } from './pane/shell.ts';
import type { Recorder } from './recorder.ts';
import { ReplayThread } from './replay/thread.ts';
import { Reports } from './reports.ts';
import { startAutoSleep } from './restore/auto-sleep.ts';
import { endProcess } from './restore/end-process.ts';
import { Restorer } from './restore/restorer.ts';
import { Session } from './session/session.ts';
import { Windows } from './windows/windows.ts';

export type Surroundings = {
  version: string;
  paths: Paths;
  origin: Origin;
  machine: Machine;
  settings: Settings;
  /** Things that the user should mend. */
  problems: string[];
  log: Log;
};

/** The parts of a running daemon, and its life from boot to stop. */
export class Daemon {
  readonly version: string;
  readonly paths: Paths;
  readonly origin: Origin;
  readonly machine: Machine;
  readonly processes: Processes;
  readonly settings: Settings;
  readonly roster: Roster;
  readonly problems: string[];
  readonly log: Log;
  readonly replay: ReplayThread;
  readonly reports: Reports;
  readonly session: Session;
  readonly attention: Attention;
  readonly notices$: Observable<Notice>;
  readonly courtesy = new Courtesy();
  readonly jobs = new Jobs(this);
  readonly windows = new Windows(this);
  readonly restorer = new Restorer(this);
  readonly panes = new Map<string, LivePane>();
  readonly doing$ = new BehaviorSubject<Record<string, Doing>>({});
  /** Requests from inside the pane `from`, that the windows on it turn to another. */
  readonly shows$ = new Subject<{ from: string; pane: string }>();
  /** Whether the machine has stayed up since the last daemon, so that its processes may still be there. */
  sameBoot = false;
  stopping: Promise<void> | null = null;

  constructor(
    readonly recorder: Recorder,
    surroundings: Surroundings,
  ) {
    this.version = surroundings.version;
    this.paths = surroundings.paths;
    this.origin = surroundings.origin;
    this.machine = surroundings.machine;
    this.processes = surroundings.machine.processes;
    this.settings = surroundings.settings;
    this.problems = surroundings.problems;
    this.roster = rosterOf(this.settings.agents);
    this.problems.push(...this.roster.problems.map((problem) => `${this.paths.config}: ${problem}`));
    this.log = surroundings.log;
    this.replay = new ReplayThread(recorder, this.settings.scrollback, this.log);
    this.reports = new Reports(this.paths.run, this.log);
    this.session = new Session(this);
    this.attention = new Attention(recorder);
    this.notices$ = notices(this);
  }

  /** The live side of a pane that is in the manifest. */
  pane(id: string): LivePane {
    const pane = this.panes.get(id) ?? new LivePane(id, this);
    this.panes.set(id, pane);
    return pane;
  }

  get colors(): Colors {
    return this.recorder.manifest.colors ?? DEFAULT_COLORS;
  }

  isVisible(id: string): boolean {
    return this.panes.get(id)?.output.live$.observed ?? false;
  }

  /** Resolves once every pane has its shell. Agents go on resuming after that. */
  async boot(): Promise<void> {
    const { recorder } = this;
    const bootId = await this.machine.bootId();
    this.sameBoot = recorder.manifest.boot?.id === bootId;
    this.hearLateReports();
    recorder.record({ type: 'boot', bootId, version: this.version, pid: process.pid });
    this.reports.watch((id) => void this.panes.get(id)?.running?.watcher.look());
    recorder.events$.subscribe((event) => {
      if (event.type === 'pane.closed' || event.type === 'pane.exited') queueMicrotask(() => this.release(event.pane));
    });
    recorder.journal.health$.subscribe(
      (health) => health.state === 'behind' && this.log(`the journal is behind: ${health.cause}`),
    );
    await this.session.start();
    await this.restorer.restoreAll();
    this.replay.start();
    this.windows.start();
    showOnDesktop(this);
    startAutoSleep(this);
  }

  /** Stops as a shutdown would, only more gently. Nothing depends on this having run. */
  stop(cause: string): Promise<void> {
    this.stopping ??= Promise.resolve().then(async () => {
      const { recorder } = this;
      this.log(`stopping: ${cause}`);
      this.session.close();
      this.windows.close();
      const watchers = [...this.panes.values()].flatMap(({ running }) => running?.watcher ?? []);
      await Promise.all(watchers.filter(({ agent }) => agent).map((watcher) => watcher.look()));
      for (const pane of this.panes.values()) pane.output.flush();
      recorder.record({ type: 'stopping', cause });
      await recorder.journal.sync();
      // What agents print as they leave would wipe their last screen, which the next start shows above the divider.
      for (const pane of this.panes.values()) pane.output.mute();
      await Promise.all(watchers.flatMap(({ agent }) => (agent ? endProcess(agent.process, this.processes) : [])));
      await Promise.all([...this.panes.values()].map((pane) => pane.hangUp()));
      this.reports.close();
      await this.replay.close();
      await recorder.journal.close();
    });
    return this.stopping;
  }

  /** Hooks may have spoken after the last daemon's last event: of a change of conversation, or of a quit. */
  private hearLateReports(): void {
    const { recorder } = this;
    for (const { pane, pid, hook } of this.reports.collect()) {
      const agent = recorder.pane(pane)?.agent;
      if (agent?.state !== 'live' || agent.process?.pid !== pid) continue;
      recorder.record({ type: 'hook', pane, pid, ...hook });
      if (hook.name !== 'SessionStart' || hook.sessionId === agent.sessionId) continue;
      const identity = { sessionId: hook.sessionId, candidates: null, saved: false, title: '' };
      recorder.record({
        type: 'agent.identified',
        pane,
        pid,
        identity,
        source: 'its SessionStart hook',
        afterInput: false,
      });
    }
  }

  /** Frees what a pane held, if it has left the manifest. */
  private async release(id: string): Promise<void> {
    const pane = this.panes.get(id);
    if (!pane || paneIn(this.recorder.manifest, id)) return;
    this.panes.delete(id);
    this.restorer.forget(id);
    await pane.hangUp();
    clearRunFolder(this.paths, id);
    pane.output.live$.complete();
    await this.replay.calls.retire(id);
    if (this.recorder.isPrivate(id)) await this.replay.storage.erase(id);
  }
}
