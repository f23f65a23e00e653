import { type Benchmark, compare, onBoth } from '../rig/benchmark.ts';
import { inMegabytes } from '../rig/cost.ts';
import { fillPanes } from '../rig/full-panes.ts';
import { pssOf } from '../rig/sandbox.ts';

export const memory: Benchmark = async (rig) => {
  const { sarkos, tmux } = await onBoth(rig, async (multiplexer) => {
    await fillPanes(multiplexer);
    const shells = multiplexer.box.shells();
    return { own: pssOf(multiplexer.box.pids().filter((pid) => !shells.includes(pid))), shells: pssOf(shells) };
  });
  return [
    { work: 'PSS with 100 full panes', ...compare({ sarkos: sarkos.own, tmux: tmux.own }, 3, inMegabytes) },
    { work: 'PSS of their shells', sarkos: inMegabytes(sarkos.shells), tmux: inMegabytes(tmux.shells) },
  ];
};
