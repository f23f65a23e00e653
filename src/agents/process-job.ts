import { setTimeout as sleep } from 'node:timers/promises';
import { type Process, type Processes, signal } from '../platform/processes.ts';
import type { RunningJob } from './jobs.ts';

const PATIENCE_MS = { SIGTERM: 3000, SIGKILL: 2000 } as const;
const POLL_MS = 50;

/** A job that is a process in a session of its own. Its process group would miss the commands that it starts. */
export function processJob(leader: Process, processes: Processes): RunningJob {
  const stillThere = async (all: Process[]) => {
    const now = await Promise.all(all.map(({ pid }) => processes.get(pid)));
    return all.filter(({ started }, at) => now[at]?.started === started);
  };
  return {
    isRunning: async () => (await stillThere([leader])).length > 0,
    async stop() {
      let left = await stillThere([leader]);
      for (const name of ['SIGTERM', 'SIGKILL'] as const) {
        if (left.length) left = [...left, ...(await processes.session(leader.pid))];
        for (const pid of new Set(left.map(({ pid }) => pid))) signal(pid, name);
        for (const deadline = performance.now() + PATIENCE_MS[name]; left.length && performance.now() < deadline; ) {
          await sleep(POLL_MS);
          left = await stillThere(left);
        }
      }
      if (left[0]) throw new Error(`its process ${left[0].pid} did not end when it was killed`);
    },
  };
}
