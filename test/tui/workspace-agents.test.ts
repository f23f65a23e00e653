import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { AgentWorld } from '../world/agent-world.ts';
import { hasTmux } from '../world/tmux.ts';
import { PREFIX, User } from './user.ts';

test.skipIf(!hasTmux)('after a restart the window says what came back, and leads to what needs the user', async () => {
  const world = await AgentWorld.create();
  const away = join(world.home, 'away');
  mkdirSync(away);
  world.setUpAgents([world.project, away]);
  await world.launch('good', 'claude');
  await world.launch('broken', 'codex');
  await world.open('parked', '--cwd', away);
  await world.launch('parked', 'claude');
  const [prompt] = await Promise.all(['good', 'broken', 'parked'].map((pane) => world.say(pane)));
  await world.events('--type', 'boot');
  await world.killAll();
  rmSync(away, { recursive: true });
  world.replaceProgram('codex', '#!/bin/sh\nexit 7\n');

  const user = await User.at(world, { cols: 120 });
  await user.sees(/3 panes back, 1 conversation resumed[\s\S]*broken: [\s\S]*parked: /);
  await user.sees(/resumed after restart[\s\S]*failed: [\s\S]*held: /);
  for (const name of ['broken', 'parked', 'broken']) {
    user.command('a');
    await expect.poll(user.sidebar).toMatch(new RegExp(`▌.* ${name}`));
  }
  await user.sees('a needs you (2)');

  user.command('1', 'x');
  await user.sees('This ends claude.');
  user.keys('y', PREFIX, 'Space', 'past claude');
  await user.sees(/▌↺ .*past claude/);
  user.keys('Enter');
  await expect.poll(user.sidebar).toMatch(/▌.*claude idle/);
  await user.sees(prompt ?? 'no prompt');

  const question = { question: 'Which one?', header: 'Choice', multiSelect: false };
  const options = ['this', 'that'].map((label) => ({ label, description: label }));
  await world.type('good', `TOOL: AskUserQuestion ${JSON.stringify({ questions: [{ ...question, options }] })}`);
  await user.sees(/◆ good +claude waiting[\s\S]*needs you \(3\)/);
  user.command('1', 'a');
  await expect.poll(user.sidebar).toMatch(/▌.*◆ good/);
});
