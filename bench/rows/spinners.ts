import { setTimeout as sleep } from 'node:timers/promises';
import { type Benchmark, onBoth } from '../rig/benchmark.ts';
import { startClaude, withClaude } from '../rig/claude.ts';
import { costOver, inMegabytes, inPercent } from '../rig/cost.ts';
import { PANES } from '../rig/full-panes.ts';

const AGENTS = PANES.slice(0, 30);
const MEASURED_MS = 20_000;

export const spinners: Benchmark = async (rig) => {
  const { sarkos, tmux } = await onBoth(rig, (multiplexer) =>
    withClaude(multiplexer, async (model) => {
      await multiplexer.open(...AGENTS);
      for (const pane of AGENTS) await startClaude(multiplexer, pane);
      model.freeze(true);
      for (const pane of AGENTS) await multiplexer.prompt(pane, 'wait');
      await sleep(3000);
      const cost = await costOver(MEASURED_MS, multiplexer);
      for (const pane of AGENTS) {
        if (!(await multiplexer.screen(pane)).includes('esc to interrupt')) throw new Error(`${pane} was not working`);
      }
      return cost;
    }),
  );
  return [
    {
      work: '30 agents with spinners, of a core',
      sarkos: inPercent(sarkos.cpu),
      tmux: inPercent(tmux.cpu),
      goal: '15%',
      met: sarkos.cpu < 15,
    },
    { work: '30 agents with spinners, written an hour', sarkos: inMegabytes((sarkos.bytes * 3.6) / MEASURED_MS) },
  ];
};
