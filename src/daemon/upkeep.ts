import { growBallast } from '../journal/room.ts';
import { removeClones } from '../journal/snapshot.ts';
import { signal } from '../platform/processes.ts';
import type { Daemon } from './daemon.ts';
import { deleteExpired } from './expiry.ts';
import { keepTranscripts } from './restore/keep-transcripts.ts';

const INTERVAL_MS = 3_600_000;

/** The daemon's chores: once after its start, and then every hour. */
export function startUpkeep(daemon: Daemon, droppedBallast: boolean): void {
  const { paths, recorder, replay, log } = daemon;
  const round = async (reclaiming: boolean) => {
    const chores = [
      () => growBallast(paths.home, reclaiming),
      async () => removeClones(paths.journal, (pid) => !signal(pid, 0)),
      () => keepTranscripts(daemon),
      () => deleteExpired(recorder, replay.storage, Date.now()),
    ];
    for (const chore of chores) if (!daemon.stopping) await chore().catch((error) => log('a chore failed', error));
    setTimeout(round, INTERVAL_MS, false).unref();
  };
  void round(droppedBallast);
}
