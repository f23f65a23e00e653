import { setTimeout as sleep } from 'node:timers/promises';
import { type Processes, signal } from '../../platform/processes.ts';
import type { ProcessRef } from '../../projector/manifest/manifest.ts';

const POLL_MS = 40;
const ALREADY_LEAVING_MS = 3000;
const LEAVING_MS = 8000;

/**
 * Asks an agent to exit, and resolves to whether it did. It is never killed: a kill can change its settings.
 * With `patient`, it is given time to go by itself first.
 */
export async function endProcess({ pid, started }: ProcessRef, processes: Processes, { patient = false } = {}) {
  const goneWithin = async (ms: number) => {
    for (
      const deadline = performance.now() + ms;
      (await processes.get(pid))?.started === started;
      await sleep(POLL_MS)
    ) {
      if (performance.now() >= deadline) return false;
    }
    return true;
  };
  if (await goneWithin(patient ? ALREADY_LEAVING_MS : 0)) return true;
  const group = (await processes.get(pid))?.pgid;
  signal(pid, 'SIGTERM');
  // A suspended job takes no signal until it runs again.
  if (group) signal(-group, 'SIGCONT');
  return goneWithin(LEAVING_MS);
}
