import { stat, utimes } from 'node:fs/promises';
import { builtIn } from '../../agents/index.ts';
import { absent } from '../../platform/files.ts';
import type { Daemon } from '../daemon.ts';

const STALE_MS = 12 * 3_600_000;

/**
 * An agent may delete transcripts that have not changed for some days, whenever any copy of it starts. Setting the
 * time of those in open panes keeps them, without touching the user's settings.
 */
export async function keepTranscripts({ recorder, origin, log }: Daemon): Promise<void> {
  const now = new Date();
  const touch = async (path: string | null | undefined) => {
    const stats = path ? await stat(path).catch(absent) : null;
    if (path && stats && now.getTime() - stats.mtimeMs > STALE_MS) await utimes(path, now, now);
  };
  for (const { id, agent } of recorder.manifest.panes) {
    if (!agent?.saved) continue;
    const env = { HOME: origin.env.HOME, ...agent.launch.env };
    await Promise.resolve()
      .then(() => builtIn(agent.kind)?.expiringFile?.(agent, env))
      .then(touch)
      .catch((error) => log(`the transcript of ${id} could not be kept fresh`, error));
  }
}
