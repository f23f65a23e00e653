import { type Benchmark, inSeconds, withSarkos } from '../rig/benchmark.ts';
import { median, seconds } from '../rig/clock.ts';
import { fillPanes } from '../rig/full-panes.ts';

export const search: Benchmark = (rig) =>
  withSarkos(rig, async (sarkos) => {
    await fillPanes(sarkos);
    const times: number[] = [];
    for (let round = 0; round < 3; round++) times.push(await seconds(() => sarkos.run('search', 'error nowhere')));
    return [{ work: 'search 100 full panes', sarkos: inSeconds(median(times)), goal: '1 s', met: median(times) <= 1 }];
  });
