import { inMs } from '../rig/attached.ts';
import { type Benchmark, onBoth } from '../rig/benchmark.ts';
import { startClaude, withClaude } from '../rig/claude.ts';
import { median, until } from '../rig/clock.ts';
import { paneName } from '../rig/multiplexer.ts';

const CALLS = 21;

/** Times a tool call as the model sees it: from the request that it answers with the call to the one with the result. */
export const hooks: Benchmark = async (rig) => {
  const { sarkos, tmux } = await onBoth(rig, (multiplexer) =>
    withClaude(multiplexer, async (model) => {
      const pane = paneName(0);
      await multiplexer.open(pane);
      await startClaude(multiplexer, pane);
      const times = () =>
        model.requests().flatMap((line) => (line.includes('"main":true') ? 1000 * JSON.parse(line).t : []));
      for (let call = 1; call <= CALLS; call++) {
        await multiplexer.prompt(pane, 'BASH: true');
        await until('the result', () => times().length === 2 * call, 300);
      }
      return median(times().flatMap((time, at, all) => (at % 2 ? time - (all[at - 1] ?? 0) : [])));
    }),
  );
  return [
    {
      work: "Claude Code's tool call",
      sarkos: inMs(sarkos),
      tmux: inMs(tmux),
      goal: "tmux's + 15 ms",
      met: sarkos < tmux + 15,
    },
  ];
};
