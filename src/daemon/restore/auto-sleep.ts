import { runningJobs } from '../../projector/manifest/jobs.ts';
import { statusOf } from '../../projector/manifest/manifest.ts';
import type { Daemon } from '../daemon.ts';
import type { LivePane } from '../pane/live-pane.ts';
import { endAgent } from './end-agent.ts';

const SLOWEST_ROUND_MS = 30_000;

/** Puts agents to sleep that have been idle and out of sight for the set time. */
export function startAutoSleep(daemon: Daemon): void {
  const { recorder, settings } = daemon;
  if (!settings.sleep_after_minutes) return;
  const idleMs = settings.sleep_after_minutes * 60_000;
  const visibleAt = new WeakMap<LivePane, number>();

  const sparedAt = new WeakMap<LivePane, number>();

  const isDue = (live: LivePane) => {
    if (daemon.isVisible(live.id)) visibleAt.set(live, performance.now());
    const pane = recorder.pane(live.id);
    const followed = live.running?.watcher.agent;
    if (!pane?.agent || !followed || daemon.stopping || live.running?.watcher.atShell) return false;
    const { agent } = pane;
    const isBusy = statusOf(agent) !== 'idle' || followed.hasSubagents || agent.ending;
    const hasWork = followed.mayHoldDraft || runningJobs(pane).length > 0;
    const isDoubtful =
      agent.candidates || agent.launch.obstacle || agent.launch.prose.length < followed.subject.launch.prose.length;
    const quietFor = performance.now() - Math.max(followed.activeAt, visibleAt.get(live) ?? 0);
    return !isBusy && !hasWork && !isDoubtful && quietFor >= idleMs;
  };

  const sleepIfDue = async (live: LivePane) => {
    const followed = live.running?.watcher.agent;
    if (!followed || !isDue(live) || sparedAt.get(live) === followed.activeAt) return;
    // Looking reads its whole transcript, so it is done once for each spell of idleness.
    sparedAt.set(live, followed.activeAt);
    const found = await followed.inspect();
    // Asleep, it would miss a scheduled task, and it would wake with its permission checks on.
    if (!found || found.selfStart || ((found.bypass || found.bypassStays) && !settings.restore.keep_bypass)) return;
    sparedAt.delete(live);
    await live.running?.watcher.look();
    if (isDue(live)) await endAgent(daemon, live.id, 'sleep');
  };

  const round = async () => {
    for (const live of daemon.panes.values()) {
      await sleepIfDue(live).catch((error) => daemon.log(`${live.id} was not put to sleep`, error));
    }
    timer.refresh();
  };
  const timer = setTimeout(round, Math.min(SLOWEST_ROUND_MS, Math.max(250, idleMs / 4))).unref();
}
