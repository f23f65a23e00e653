import { expect, test } from 'vitest';
import type { UsageRow } from '../../src/usage/survey.ts';
import { AgentWorld } from '../world/agent-world.ts';
import { hasTmux } from '../world/tmux.ts';
import { User } from './user.ts';

test.skipIf(!hasTmux)("usage and traces are live, lead to the pane, and count Codex's commands", async () => {
  const world = await AgentWorld.create();
  await world.open('shell');
  await world.launch('first', 'codex');
  await world.launch('second', 'codex --sandbox danger-full-access');
  const user = await User.at(world, { cols: 80, rows: 24, args: ['attach', 'shell'] });
  user.command('t');
  await user.sees('p1 has no agent');
  user.keys('q');
  user.command('u');
  await user.sees(/CPU +MEM.*\n.*▌.*first +codex +idle +0 /);
  await world.say('first');
  await user.sees(/first +codex +idle +[1-9]/);

  user.keys('Down', 't');
  await user.sees(/Trace of second.*\n.*No turns yet/);
  const memory = async () => (await world.json<UsageRow[]>('top')).map(({ rssBytes }) => rssBytes >> 20);
  const [first = 0, second = 0] = await memory();
  world.write('project/hog.js', 'globalThis.held = Buffer.alloc(400 << 20, 1); setInterval(() => {}, 1000);');
  await world.say('second', 'BG node hog.js');
  await user.sees(/turn 1 .* done +BG node hog.js[\s\S]*█.*exec_command/);
  await expect.poll(async () => (await memory())[1]).toBeGreaterThan(second + 350);
  // The shared server is a child of the first, which started it.
  expect((await memory())[0]).toBeLessThan(first + 350);

  user.keys('Escape');
  await user.sees(/▌.*second +codex/);
  user.keys('Enter');
  await expect.poll(user.status).toMatch(/3\/3 second/);
  expect(user.screen()).not.toContain('Usage');
});
