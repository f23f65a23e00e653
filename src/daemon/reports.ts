import { type FSWatcher, mkdirSync, readdirSync, readFileSync, rmSync, statSync, watch } from 'node:fs';
import { join } from 'node:path';
import type { Hook } from '../agents/agent.ts';
import { builtIn } from '../agents/index.ts';
import { parseJson, unlessAbsent } from '../platform/files.ts';
import type { Log } from './log.ts';

export type Report = { pane: string; pid: number; hook: Hook };
type Listener = { process: { pid: number }; hear(hook: Hook): void };

const MAX_BYTES = 64 << 10;
/** A report can come before its agent is recognised. One that finds no agent in this time was a nested one's. */
const PATIENCE_MS = 5000;
const MAX_WAITING = 1000;

/** The reports that agents' hooks leave as files, named `PANE.KIND.PID.UNIQUE`. */
export class Reports {
  private readonly folder: string;
  private watcher: FSWatcher | undefined;
  private waiting: (Report & { at: number })[] = [];

  constructor(
    run: string,
    private readonly log: Log,
  ) {
    this.folder = join(run, 'reports');
    mkdirSync(this.folder, { recursive: true });
  }

  watch(onReport: (pane: string) => void): void {
    try {
      this.watcher = watch(this.folder, (_, name) => name && onReport(name.split('.')[0] ?? ''));
      this.watcher.on('error', (error) => this.log('hook reports are no longer watched', error));
    } catch (error) {
      // The user's inotify instances may be used up. Each look at a pane still collects its reports.
      this.log('hook reports cannot be watched', error);
    }
  }

  /** Removes the reports from the folder, and returns the well-formed ones, oldest first. */
  collect(): Report[] {
    const names = (unlessAbsent(() => readdirSync(this.folder)) ?? []).filter((name) => !name.endsWith('.part'));
    const files = names.flatMap((name) => {
      const path = join(this.folder, name);
      const stats = unlessAbsent(() => statSync(path));
      const text = stats?.isFile() && stats.size <= MAX_BYTES ? unlessAbsent(() => readFileSync(path, 'utf8')) : null;
      rmSync(path, { force: true, recursive: true });
      const [pane = '', kind = '', pid, unique] = name.split('.');
      const hook = builtIn(kind)?.readHook?.(parseJson(text));
      if (!hook) this.log(`a malformed hook report for ${pane} was ignored`);
      return hook ? { pane, pid: Number(pid), hook, time: stats?.mtimeMs ?? 0, unique: Number(unique) } : [];
    });
    return files.sort((a, b) => a.time - b.time || a.unique - b.unique);
  }

  /** Hands a pane's reports to the agents that made them. */
  deliver(pane: string, listeners: Listener[]): void {
    const now = performance.now();
    const all = [...this.waiting, ...this.collect().map((report) => ({ ...report, at: now }))];
    this.waiting = all.slice(-MAX_WAITING).filter((report) => {
      const listener = report.pane === pane && listeners.find(({ process }) => process.pid === report.pid);
      if (listener) listener.hear(report.hook);
      return !listener && now - report.at < PATIENCE_MS;
    });
  }

  close(): void {
    this.watcher?.close();
  }
}
