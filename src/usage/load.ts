import type { Processes } from '../platform/processes.ts';
import type { ProcessRef } from '../projector/manifest/manifest.ts';

export type Load = { rssBytes: number; cpuPercent: number };

/** Measures process trees. CPU is the share of one core since the sample before, so the first gives 0. */
export class LoadMeter {
  private before = { time: 0, cpuSeconds: new Map<string, number>() };

  constructor(private readonly processes: Processes) {}

  /** By the pid of each root that is still running. A `shared` process counts only for a root that lists it in `also`. */
  async sample(roots: (ProcessRef & { also?: number[] })[], shared?: Set<number>): Promise<Map<number, Load>> {
    const trees = await Promise.all(
      roots.map(async ({ pid, started, also = [] }) => {
        const [root, below] = await Promise.all([this.processes.get(pid), this.processes.descendants(pid)]);
        const pids = [pid, ...below.map((each) => each.pid).filter((each) => !shared?.has(each)), ...also];
        return root?.started === started ? [{ pid, key: `${pid} ${started}`, pids }] : [];
      }),
    );
    const used = await this.processes.consumption(trees.flat().flatMap(({ pids }) => pids));
    const now = { time: performance.now(), cpuSeconds: new Map<string, number>() };
    const loads = new Map<number, Load>();
    for (const { pid, key, pids } of trees.flat()) {
      const sum = (what: 'cpuSeconds' | 'rssBytes') =>
        pids.reduce((all, each) => all + (used.get(each)?.[what] ?? 0), 0);
      const cpuSeconds = sum('cpuSeconds');
      // The sum falls when a process leaves the tree and takes its time with it.
      const spent = Math.max(0, cpuSeconds - (this.before.cpuSeconds.get(key) ?? cpuSeconds));
      const share = spent / ((now.time - this.before.time) / 1000);
      now.cpuSeconds.set(key, cpuSeconds);
      loads.set(pid, { rssBytes: sum('rssBytes'), cpuPercent: Math.round(share * 1000) / 10 });
    }
    this.before = now;
    return loads;
  }
}
