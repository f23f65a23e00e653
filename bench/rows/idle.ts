import { setTimeout as sleep } from 'node:timers/promises';
import { type Benchmark, onBoth } from '../rig/benchmark.ts';
import { costOver, inPercent } from '../rig/cost.ts';
import { PANES } from '../rig/full-panes.ts';

export const idle: Benchmark = async (rig) => {
  const { sarkos, tmux } = await onBoth(rig, async (multiplexer) => {
    await multiplexer.open(...PANES);
    // V8 collects garbage twice more in the seconds after work has stopped.
    await sleep(15_000);
    return costOver(20_000, multiplexer);
  });
  return [
    {
      work: '100 idle panes, of a core',
      sarkos: inPercent(sarkos.cpu),
      tmux: inPercent(tmux.cpu),
      goal: '0.5%',
      met: sarkos.cpu < 0.5,
    },
    {
      work: '100 idle panes, written',
      sarkos: `${sarkos.bytes} B`,
      tmux: `${tmux.bytes} B`,
      goal: 'nothing',
      met: !sarkos.bytes,
    },
  ];
};
