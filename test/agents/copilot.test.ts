import { expect, test } from 'vitest';
import { MoreAgentsWorld } from '../world/more-agents-world.ts';

test('two Copilot CLIs in one folder each come back with the conversation on screen, until the user quits', async () => {
  const world = await MoreAgentsWorld.create();
  await world.launch('a', 'copilot --yolo -i opening-words');
  await world.launch('b', 'copilot');
  const a = await world.say('a');
  const b = await world.say('b');
  const first = (await world.agent('b'))?.sessionId;
  // The first leaves the earlier conversation open behind the new one.
  await world.switchWith('b', '/new');
  await world.say('b');
  await world.switchWith('b', `/resume ${first}`);
  await world.submit('a', 'SLOW');
  await world.reaches('a', 'running');
  await world.shows('a', 'still thinking');

  await world.restartAndResume('b');
  expect(await world.comesBack('a', 'held')).toContain('would turn its permission bypass on again');
  const calls = world.calls();
  await world.sarkos('resume', 'a', '--force');
  await world.reaches('a', 'idle');
  expect(world.calls()).toBe(calls);
  await world.holds('a', a);
  await world.holds('b', b);
  await world.submit('a', '/allow-all off');
  await expect.poll(() => world.screen('a')).toContain('Manual Approval');
  await world.submit('a', 'TOOL: bash {"command":"touch made","description":"d"}');
  await world.reaches('a', 'waiting');

  process.kill(await world.pidOfAgent('a'), 'SIGKILL');
  await world.reaches('a', 'stopped');
  await world.submit('b', '/exit');
  await expect.poll(() => world.agent('b')).toBeNull();
});
