import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { loadavg } from 'node:os';
import { join } from 'node:path';
import type { Tally } from '../../test/power-cut/tally.ts';
import type { Benchmark } from '../rig/benchmark.ts';
import { median } from '../rig/clock.ts';

const CUTS = 200;
const GOAL_MS = 250;
const ROOT = join(import.meta.dirname, '../..');

/** Runs the power-cut test at full length. It goes through vitest, which owns the agents' scratch homes and mocks. */
export const powerCuts: Benchmark = async ({ scratch, sarkos }) => {
  const file = join(scratch, 'power-cuts.json');
  const env = {
    ...process.env,
    SARKOS_TEST_PACKAGE: join(realpathSync(sarkos), '../..'),
    POWER_CUTS: String(CUTS),
    POWER_CUT_GRACE_MS: String(GOAL_MS),
    POWER_CUT_TALLY: file,
  };
  const args = ['run', 'test/power-cut', '--reporter=verbose'];
  await once(spawn(join(ROOT, 'node_modules/.bin/vitest'), args, { cwd: ROOT, env, stdio: ['ignore', 2, 2] }), 'exit');
  if (!existsSync(file)) throw new Error('the cuts were skipped or did not finish: see above');

  const tally: Tally = JSON.parse(readFileSync(file, 'utf8'));
  const { cuts, failures } = tally;
  const losses = tally.lossesMs.toSorted((a, b) => a - b);
  const [p99 = Number.NaN, worst = Number.NaN] = [0.99, 1].map((part) => losses[Math.ceil(losses.length * part) - 1]);
  return [
    {
      work: `${CUTS} power cuts`,
      sarkos: `${cuts.start} in a start, ${cuts.load} under load, ${cuts.flood} in a flood, ${cuts.agent} with an agent`,
      limit: `${tally.inCompaction} in a compaction; load ${loadavg()[1]?.toFixed(1)} over the last 5 minutes`,
    },
    {
      work: `${tally.commands} commands, ${tally.conversations} conversations, ${tally.verified} verifications`,
      sarkos: `${failures.length} lost or failed`,
      goal: 'none',
      met: !failures.length,
      limit: `a repair followed ${tally.repairedAt.length ? `cuts ${tally.repairedAt.join(', ')}` : 'no cut'}`,
    },
    {
      work: `output lost, in ${losses.length} cuts`,
      sarkos: `median ${median(losses)} ms, 99th percentile ${p99} ms, worst ${worst} ms`,
      goal: `${GOAL_MS} ms`,
      met: worst <= GOAL_MS,
      limit: `${losses.filter((ms) => ms > GOAL_MS).length} over the goal`,
    },
  ];
};
