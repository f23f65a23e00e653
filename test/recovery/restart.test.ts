import { expect, test } from 'vitest';
import { AgentWorld } from '../world/agent-world.ts';
import { programPath } from '../world/world.ts';

test('four agents in one folder each get their own conversation back after a kill -9', async () => {
  const world = await AgentWorld.create();
  await world.sarkos('start');
  const prompts = new Map<string, string>();
  for (const [pane, program] of Object.entries({ a: 'claude', b: 'claude', c: 'codex', d: 'codex' })) {
    await world.launch(pane, program);
    prompts.set(pane, await world.say(pane));
  }

  await world.restartAndResume(...prompts.keys());

  expect((await world.sarkos('ls')).match(/resumed after restart/g)).toHaveLength(4);
  for (const [pane, prompt] of prompts) {
    expect(await world.pane(pane)).toMatchObject({ cwd: world.project });
    const divider = '── restored after restart · \\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d';
    expect(await world.history(pane)).toMatch(new RegExp(`${prompt}[\\s\\S]*${divider}`));
    await world.holds(pane, prompt);
  }
  expect(await world.events('--type', 'hook')).toContainEqual(
    expect.objectContaining({ name: 'SessionStart', source: 'resume' }),
  );
});

for (const shell of ['zsh', 'fish', 'dash']) {
  test.skipIf(!programPath(shell))(`agents started by hand in ${shell} come back, twice over`, async () => {
    const world = await AgentWorld.create({ shell });
    world.write('.profile', '. ~/.bashrc\n');
    await world.launch('a', 'claude');
    await world.launch('b', 'codex');
    const [a, b] = [await world.say('a'), await world.say('b')];

    await world.restartAndResume('a', 'b');
    await world.restartAndResume('a', 'b');

    await world.holds('a', a);
    await world.holds('b', b);
  });
}
