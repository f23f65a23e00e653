import { expect, test } from 'vitest';
import { MoreAgentsWorld } from '../world/more-agents-world.ts';

test('two Copilot CLIs in one folder each come back with the conversation on screen, until the user quits', async () => {
  const world = await MoreAgentsWorld.create();
  await world.launch('a', 'copilot --yolo -i opening-words');
  await world.launch('b', 'copilot');
  const a = await world.say('a');
  const b = await world.say('b');
  const first = (await world.agent('b'))?.sessionId;
  // Both leave the earlier conversation open behind the one shown.
  await world.switchWith('b', '/new');
  await world.say('b');
  await world.switchWith('b', `/resume ${first}`);
  await world.submit('a', 'SLOW');
  await world.reaches('a', 'running');
  await world.shows('a', 'still thinking');

  await world.restartAndResume('a', 'b');
  expect((await world.pane('a'))?.restore?.reason).toContain('permission bypass is now off');
  await world.holds('a', a);
  await world.holds('b', b);
  await world.submit('a', 'TOOL: bash {"command":"touch made","description":"d"}');
  await world.reaches('a', 'waiting');

  process.kill(await world.pidOfAgent('a'), 'SIGKILL');
  await world.reaches('a', 'stopped');
  await world.sarkos('keys', 'b', 'C-c', 'C-c');
  await expect.poll(() => world.agent('b')).toBeNull();
});
