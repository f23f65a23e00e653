import { expect, test } from 'vitest';
import { AgentWorld } from '../world/agent-world.ts';
import { connect, gate, SCRIPTS } from './scripts.ts';

test('an idle agent sleeps and wakes on focus, but none that works, has a job or holds a draft', async () => {
  const world = await AgentWorld.create();
  world.configure('sleep_after_minutes = 0.03\n');
  await world.sarkos('start');
  const client = await connect(world);
  const show = (pane: string) => client.subscribe('screen', { pane }, () => {});
  const names = ['draft', 'job', 'busy', 'idle'];
  const views = [];
  for (const name of names) {
    await world.open(name);
    views.push(show(name));
    await world.launch(name, name === 'idle' ? 'codex' : SCRIPTS.claude.launch);
  }
  gate(world, 'serve');
  await world.say('draft');
  // Resumed from a prompt, so that no Enter has told the shell's keys from the agent's.
  await world.sarkos('restart', 'draft');
  await world.comesBack('draft');
  await world.sarkos('keys', 'draft', 'h', 'a', 'l', 'f');
  await world.say('job', 'BGBASH: sh serve');
  await world.type('busy', 'SLOW');
  const prompt = await world.say('idle');
  // The one that must sleep goes out of sight last, so that the others were due before it.
  for (const view of views) view.cancel();

  await world.reaches('idle', 'asleep');
  expect((await world.ls()).map(({ agent }) => agent?.status)).toEqual(['idle', 'idle', 'running', 'asleep']);
  expect(await world.events('--type', 'agent.ending')).toHaveLength(2);

  const view = show('idle');
  await world.reaches('idle', 'idle');
  await world.holds('idle', prompt);
  view.cancel();
});
