import { expect, test } from 'vitest';
import { MoreAgentsWorld } from '../world/more-agents-world.ts';

test('two OpenCodes in one folder each come back with the conversation on screen, until the user quits', async () => {
  const world = await MoreAgentsWorld.create();
  await world.launch('a', 'opencode --auto --prompt opening-words');
  await world.shows('a', 'ack: opening-words');
  await world.launch('b', 'opencode');
  const a = await world.say('a');
  await world.say('b');
  await world.submit('b', '/new');
  await expect.poll(async () => (await world.agent('b'))?.sessionId).toBeNull();
  const b = await world.say('b');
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
  await world.submit('b', '/exit');
  await expect.poll(() => world.agent('b')).toBeNull();
});
