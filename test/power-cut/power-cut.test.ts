import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runs } from '../projector/generators/runs.ts';
import { seeded } from '../simulation/random.ts';
import { AgentWorld } from '../world/agent-world.ts';
import { PowerCuts } from './cuts.ts';
import { obstacle } from './volume.ts';

// The benchmark sets these. It holds Sarkos to 250 ms, which a test on a loaded machine cannot.
const { POWER_CUTS = '4', POWER_CUT_GRACE_MS = '3000', POWER_CUT_TALLY } = process.env;
const [count, graceMs] = [Number(POWER_CUTS), Number(POWER_CUT_GRACE_MS)];

test('a power cut loses no command, no conversation and little output', { timeout: count * 30_000 }, async ({
  skip,
}) => {
  const reason = obstacle();
  if (reason) skip(reason);
  const tally = await new PowerCuts(await AgentWorld.create(), seeded(runs(1).seed), graceMs).run(count);
  if (POWER_CUT_TALLY) writeFileSync(POWER_CUT_TALLY, JSON.stringify(tally));
  expect(tally.failures).toEqual([]);
  expect(tally.commands).toBeGreaterThan(0);
  expect(Math.max(...tally.lossesMs)).toBeLessThanOrEqual(graceMs);
});
