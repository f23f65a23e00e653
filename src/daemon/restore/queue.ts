import { signal } from '../../platform/processes.ts';
import type { Daemon } from '../daemon.ts';
import { nextTurns } from './turns.ts';

type Entry = { pane: string; kind: string; pid: number; admittedAt: number | null };

const TICK_MS = 100;
/** An agent that takes longer than this to come up no longer holds back the others. */
const TURN_MS = 15_000;

/** The launch hooks that wait for their turn, and those whose agent is on its way up. */
export class LaunchQueue {
  private readonly entries = new Map<string, Entry>();
  private readonly proven = new Set<string>();
  private timer: NodeJS.Timeout | null = null;

  constructor(private readonly daemon: Daemon) {}

  join(pane: string, kind: string, pid: number): void {
    this.entries.set(pane, { pane, kind, pid, admittedAt: null });
    this.tick();
  }

  private tick(): void {
    if (this.timer) clearTimeout(this.timer);
    if (this.daemon.stopping) return;
    for (const entry of this.entries.values()) this.review(entry);
    const now = performance.now();
    const all = [...this.entries.values()].map((entry) => ({ ...entry, visible: this.daemon.isVisible(entry.pane) }));
    const waiting = all.filter(({ admittedAt }) => admittedAt === null);
    const starting = all.filter(({ admittedAt }) => admittedAt !== null && now - admittedAt < TURN_MS);
    for (const { visible: _, ...entry } of nextTurns(waiting, starting, this.proven)) {
      this.entries.set(entry.pane, { ...entry, admittedAt: now });
      signal(entry.pid, 'SIGUSR1');
    }
    this.timer = this.entries.size ? setTimeout(() => this.tick(), TICK_MS) : null;
  }

  private review({ pane, kind, pid, admittedAt }: Entry): void {
    const { recorder } = this.daemon;
    const agent = recorder.pane(pane)?.agent;
    const unseen = agent?.state === 'pending' || agent?.state === 'launching';
    if (unseen && signal(pid, 0)) return;
    if (unseen) {
      const reason =
        agent.state === 'pending' ? 'the resume was interrupted' : `${kind} exited before it held the conversation`;
      recorder.record({ type: 'restore.planned', pane, observed: {}, step: { action: 'fail', reason } });
    } else if (admittedAt === null) {
      // Its resume is off, as after `sarkos sleep`. The hook learns that when it asks.
      signal(pid, 'SIGUSR1');
    } else if (agent?.state === 'live') {
      const overdue = performance.now() - admittedAt > TURN_MS;
      if (agent.unconfirmed && agent.activity !== 'waiting' && !overdue) return;
      this.proven.add(kind);
    }
    this.entries.delete(pane);
  }
}
