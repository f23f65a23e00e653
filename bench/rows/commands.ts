import { type Benchmark, onBoth } from '../rig/benchmark.ts';
import { median, seconds } from '../rig/clock.ts';
import { paneName, Tmux } from '../rig/multiplexer.ts';

const ROUNDS = 21;
const GOAL_MS = 30;
const NAMES = ['ls', 'send', 'capture'] as const;

const inMs = (value: number) => `${value.toFixed(0)} ms`;

export const commands: Benchmark = async (rig) => {
  const { sarkos, tmux } = await onBoth(rig, async (multiplexer) => {
    const pane = paneName(0);
    await multiplexer.open(pane);
    const empty = multiplexer.box.write('empty.cjs', '');
    const run = {
      node: () => multiplexer.box.run(process.execPath, empty),
      ls: () => multiplexer.run(multiplexer instanceof Tmux ? 'list-panes' : 'ls'),
      send: () => multiplexer.type(pane, ':'),
      capture: () => multiplexer.screen(pane),
    };
    const times: Record<keyof typeof run, number[]> = { node: [], ls: [], send: [], capture: [] };
    // In turns, so that a slow spell of the machine falls on all alike.
    for (let round = 0; round < ROUNDS; round++)
      for (const name of ['node', ...NAMES] as const) times[name].push(1000 * (await seconds(run[name])));
    return times;
  });
  const node = median(sarkos.node);
  return NAMES.map((name) => {
    const time = median(sarkos[name]);
    return {
      work: `sarkos ${name}`,
      sarkos: inMs(time),
      tmux: inMs(median(tmux[name])),
      ratio: `Node + ${inMs(time - node)}`,
      goal: `Node + ${inMs(GOAL_MS)}`,
      met: time - node <= GOAL_MS,
      limit: `${inMs(node)} (empty Node)`,
    };
  });
};
