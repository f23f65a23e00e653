import { utimesSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import type { Subject } from '../../src/agents/agent.ts';
import { stampOf, track } from '../../src/agents/gemini/tracker.ts';
import { MoreAgentsWorld } from '../world/more-agents-world.ts';
import { World } from '../world/world.ts';

test('two Gemini CLIs in one folder each come back with the conversation on screen, until the user quits', async () => {
  const world = await MoreAgentsWorld.create();
  await world.launch('a', 'gemini --yolo opening-words');
  await expect.poll(() => world.gemini.turnWith('opening-words')).toBeDefined();
  const a = await world.say('a');
  // As it starts, this one has the first one's conversation summed up.
  await world.launch('b', 'gemini');
  await world.switchWith('b', '/clear');
  const b = await world.say('b');
  const second = (await world.agent('b'))?.sessionId;
  await world.switchWith('b', '/clear');
  await world.submit('b', '/resume');
  await world.shows('b', 'Chat Sessions');
  await world.sarkos('keys', 'b', 'Enter');
  await expect.poll(async () => (await world.agent('b'))?.sessionId).toBe(second);

  await world.submit('b', 'SLOW');
  await world.reaches('b', 'running');
  await expect.poll(() => world.gemini.turnWith('SLOW')).toBeDefined();

  await world.restartAndResume('b');
  const calls = world.calls();
  expect(await world.comesBack('a', 'held')).toContain('summary of another conversation');
  await world.holds('b', b);
  expect(world.calls()).toBe(calls + 1);
  await world.sarkos('resume', 'a');
  await world.reaches('a', 'idle');
  expect(await world.comesBack('a')).toContain('permission bypass is now off');
  expect((await world.holds('a', a)).split('opening-words')).toHaveLength(2);
  await world.submit('a', 'BASH: touch made');
  await world.reaches('a', 'waiting');

  process.kill(-(await world.pidOfAgent('a')), 'SIGKILL');
  await world.reaches('a', 'stopped');
  await world.submit('b', '/quit');
  await expect.poll(() => world.agent('b')).toBeNull();
});

test('a Gemini CLI that opened its conversation at the same moment as another gives both as candidates', async () => {
  const world = new World();
  const sideFile = join(world.home, 'pane');
  const processes = { cwd: async () => world.project, descendants: async () => [] };
  const subject = {
    process: { pid: 1 },
    args: [],
    env: world.env,
    launch: { cwd: world.project },
    processes,
    sideFile,
  };
  const tracker = track(subject as unknown as Subject);
  const at = new Date(Date.now() + 1000);
  world.write('.gemini/projects.json', JSON.stringify({ projects: { [world.project]: 'project' } }));
  for (const [sessionId, ms] of Object.entries({ one: -20, two: 300, later: 5000 })) {
    const header = { sessionId, startTime: new Date(at.getTime() + ms) };
    utimesSync(
      world.write(`.gemini/tmp/project/chats/session-${sessionId}.jsonl`, `${JSON.stringify(header)}\n`),
      at,
      at,
    );
  }
  utimesSync(world.write(basename(stampOf(sideFile)), ''), at, at);
  expect((await tracker.identify('', true))?.identity).toMatchObject({ sessionId: null, candidates: ['one', 'two'] });
});
