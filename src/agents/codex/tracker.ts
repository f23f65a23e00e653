import type { Sighting, Subject, Tracker } from '../agent.ts';
import { choice } from './arguments.ts';
import {
  codexHome,
  findRollout,
  type Lock,
  lockedId,
  readLocks,
  readMeta,
  receivedPrompt,
  threadNames,
} from './files.ts';
import { type LogEntry, TuiLog } from './log.ts';
import { ownerPort, withSharedServer } from './server.ts';

type Cause = 'new' | 'fork' | 'resume' | 'side';
/** A change of thread that is not yet pinned down. `since` is when the user asked for it. */
type Switch = { cause: Cause; since: number; argument?: string };

const CAUSES: Record<string, Cause> = {
  new_session: 'new',
  clear_ui: 'new',
  ForkCurrentSession: 'fork',
  ResumeSessionByIdOrName: 'resume',
  SelectAgentsOverviewThread: 'resume',
  StartSide: 'side',
};

/** File times come from a coarser clock than the log's. */
const CLOCK_SLACK_MS = 20;
/** How long a prompt is looked for in the rollouts. */
const PROMPT_SEARCH_MS = 60_000;

/** The default title is `[spinner ]name | folder`. */
const nameIn = (title: string) => /^(?:[^\p{L}\p{N}\s]+ )?(.*) \| [^|]*$/u.exec(title)?.[1] ?? '';
const fits = (name: string | undefined, shown: string) =>
  shown.endsWith('...') ? name?.startsWith(shown.slice(0, -3)) : name === shown;

/**
 * Codex never names its thread, so it is worked out. From each prompt on it is exact: the TUI's log gives the prompt
 * an id, which one rollout receives. Between a switch and the next prompt, it is the thread that the process loaded
 * for that switch; failing that, those whose name is in the title, which may be several.
 */
export class CodexTracker implements Tracker {
  private readonly home: string;
  private log: TuiLog | null = null;
  private thread: string | null = null;
  private rollout: string | null = null;
  private cwd: string | undefined;
  private source = '';
  private unresolved: Switch | null;
  private asked: Switch | null = null;
  private prompt: { id: string; time: number } | null = null;
  private ready = false;
  private quit = false;
  private compactingSince = 0;

  constructor(private readonly subject: Subject) {
    this.home = codexHome(subject.env, subject.launch.cwd);
    const { how, thread } = choice(subject.args);
    this.unresolved = { cause: how, since: 0, argument: how === 'resume' ? thread : undefined };
  }

  async identify(title: string, isUp: boolean): Promise<Sighting | null> {
    this.readLog();
    const name = nameIn(title);
    if (this.prompt) await this.followPrompt(this.prompt);
    const candidates = this.unresolved && (await this.resolve(this.unresolved, name, isUp));
    if (this.unresolved) {
      if (!this.ready && !isUp) return null;
      const empty = this.unresolved.cause === 'new' && !this.prompt;
      const identity = { sessionId: null, candidates: empty ? null : (candidates ?? []), saved: false, title: name };
      return { identity, source: 'its log, which shows a change of thread' };
    }
    if (!this.thread) return null;
    if (!this.rollout) {
      this.rollout = await findRollout(this.home, this.thread);
      // A worktree is the one case where the thread's folder cannot be told from the command line.
      if (this.subject.args.includes('--worktree')) this.cwd = (await readMeta(this.rollout)).cwd;
    }
    // Without the log a switch would go unnoticed, so the thread is worked out afresh each time.
    if (!this.log) this.unresolved = { cause: 'resume', since: Infinity, argument: name ? undefined : this.thread };
    const identity = { sessionId: this.thread, candidates: null, saved: this.rollout !== null, title: name };
    return { identity, source: this.source, cwd: this.cwd, compactingSince: this.compactingSince };
  }

  lastWord(): 'quit' | 'none' | 'mute' {
    this.readLog();
    return this.quit ? 'quit' : this.log ? 'none' : 'mute';
  }

  close(): void {
    this.log?.close();
  }

  private readLog(): void {
    // Only the pane's own file is taken: a log that the user asked for is theirs.
    const path = this.subject.env.CODEX_TUI_SESSION_LOG_PATH;
    if (path === this.subject.sideFile) this.log ??= TuiLog.take(path);
    for (const entry of this.log?.read() ?? []) this.note(entry);
  }

  private note({ time, name, promptId }: LogEntry): void {
    const cause = CAUSES[name];
    if (cause) this.asked = { cause, since: time };
    if (promptId) this.prompt = { id: promptId, time };
    if (name === 'StartupThreadStarted' || name === 'ThreadReplayFinished') this.ready = true;
    if (name === 'Compact') this.compactingSince = time;
    if (name === 'session_end') this.quit = true;
    if (!name.startsWith('ResetTranscriptForThreadSwitch')) return;
    // A side chat opens beside the conversation, which stays the pane's.
    if (this.asked?.cause !== 'side') {
      this.unresolved = this.asked ?? { cause: 'resume', since: time - 1000 };
      this.prompt = null;
    }
    this.asked = null;
  }

  private settle(thread: string, source: string): void {
    if (thread !== this.thread) this.rollout = null;
    this.thread = thread;
    this.source = source;
    this.unresolved = null;
  }

  private async followPrompt({ id, time }: { id: string; time: number }): Promise<void> {
    const loaded = (await readLocks(this.home)).map((lock) => lock.id);
    for (const thread of new Set([this.thread ?? [], loaded].flat())) {
      const rollout = await findRollout(this.home, thread);
      if (!rollout || !(await receivedPrompt(rollout, id, time - 2000))) continue;
      if (!(await readMeta(rollout)).auxiliary) this.settle(thread, 'the rollout that received its prompt');
      this.prompt = null;
      return;
    }
    if (!this.unresolved && Date.now() - time > PROMPT_SEARCH_MS) this.prompt = null;
  }

  /** Settles on a thread if only one fits, and returns those that fit. */
  private async resolve({ cause, since, argument }: Switch, name: string, isUp: boolean): Promise<string[]> {
    const locks: Lock[] = [];
    for (const lock of await readLocks(this.home)) {
      if (!(await readMeta(await findRollout(this.home, lock.id))).auxiliary) locks.push(lock);
    }
    const owned = await this.ownedAmong(locks);
    const only = (found: Lock[], source: string) => {
      if (found.length === 1 && found[0]) this.settle(found[0].id, source);
      return found.map(({ id }) => id);
    };

    const fresh = owned.filter(({ id, loadedAt }) => loadedAt >= since - CLOCK_SLACK_MS && id !== this.thread);
    const named = locks.filter(({ id }) => id === argument);
    if (named.length && (owned.some(({ id }) => id === argument) || (isUp && this.ready && !fresh.length))) {
      return only(named, 'its command line, and the lock on that thread');
    }
    if (fresh.length || cause !== 'resume') return only(fresh, 'the lock on the thread that it loaded');
    const names = await threadNames(this.home);
    return only(
      locks.filter(({ id }) => name && fits(names.get(id), name)),
      'the name in its title',
    );
  }

  private async ownedAmong(locks: Lock[]): Promise<Lock[]> {
    const { process, processes } = this.subject;
    // Under Node 20 the npm launcher stays, and the native program is its child.
    const children = (await processes.descendants(process.pid)).filter(({ pgid }) => pgid === process.pgid);
    const pids = [process.pid, ...children.filter(({ ppid }) => ppid === process.pid).map(({ pid }) => pid)];
    const open = (await Promise.all(pids.map((pid) => processes.openFiles(pid))))
      .flat()
      .flatMap((path) => lockedId(path) ?? []);
    if (open.length) return locks.filter(({ id }) => open.includes(id));

    const ports = (await Promise.all(pids.map((pid) => processes.listeningPorts(pid)))).flat();
    if (!ports.length || !locks.length) return [];
    const owners = await withSharedServer(this.home, (ask) => Promise.all(locks.map(({ id }) => ownerPort(ask, id))));
    return locks.filter((_, index) => ports.includes(owners?.[index] ?? 0));
  }
}
