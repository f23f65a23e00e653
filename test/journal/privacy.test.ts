import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connect } from '../status/scripts.ts';
import { AgentWorld, API_KEY } from '../world/agent-world.ts';
import { filesUnder } from '../world/files.ts';
import { World } from '../world/world.ts';

/** Tables are compressed, so these words repeat no four letters of anything else, and stay literal. */
const SECRET = 'qZ7xJ9wK2vQ';
const holders = (world: World, text: string) =>
  filesUnder(world.data).filter((path) => readFileSync(path).includes(text));

test('folders are 0700 and files 0600, and neither keys nor secret variables are stored', async () => {
  const world = new World({ env: { AWS_SECRET_ACCESS_KEY: SECRET } });
  world.write('.bashrc', `export MY_TOKEN=${SECRET}`);
  await world.open('a');
  await world.type('a', 'read -s -p "pass""word:" word; echo "got ${#word}"');
  await world.shows('a', 'password:');
  await world.type('a', SECRET);
  await world.shows('a', 'got 11');
  await world.sarkos('new', '--', 'true');
  await world.restart();
  expect(holders(world, SECRET)).toEqual([]);
  const names = ['.', ...readdirSync(world.data, { recursive: true, encoding: 'utf8' })];
  expect(
    names.filter((name) => (statSync(join(world.data, name), { throwIfNoEntry: false })?.mode ?? 0) & 0o077),
  ).toEqual([]);
});

test("a private pane's output, command lines, titles and prompts stay off the disk, and its conversation comes back", async () => {
  const world = await AgentWorld.create();
  world.configure('private = true');
  await world.launch('a', `claude --append-system-prompt ${SECRET}`);
  await world.launch('b', 'codex');
  const prompts = [await world.say('a'), await world.say('b')];
  await world.sarkos('new', '--name', 'c', '--', 'sh', '-c', `seq 2000; echo ${SECRET}; sleep 600`);
  await world.shows('c', new RegExp(`^1\\n[\\s\\S]*${SECRET}`));
  await world.events('--type', 'boot');
  for (const text of [SECRET, API_KEY, 'Mock title', ...prompts]) expect(holders(world, text), text).toEqual([]);

  await world.restartAndResume('a', 'b');

  await world.holds('a', prompts[0] ?? '');
  await world.holds('b', prompts[1] ?? '');
  // The conversation outlasts its pane's record, and has to come back private.
  await world.sarkos('close', 'a');
  const history = await (await connect(world)).request('history', {});
  expect(history.filter(({ endedAt }) => endedAt)).toMatchObject([{ kind: 'claude', private: true }]);
});

test('after forget, no file has what the pane showed or ran, and all else is as it was', async () => {
  const world = await AgentWorld.create();
  await world.open('other');
  await world.launch('agent', 'codex');
  const prompt = await world.say('agent');
  for (const name of ['open', 'closed']) {
    await world.open(name);
    await world.type(name, `sh -c 'echo ${SECRET}; seq 600; printf "\\033]0;${SECRET}\\007up"; sleep 600; :'`);
    await expect.poll(async () => (await world.pane(name))?.program).toContainEqual(expect.stringContaining(SECRET));
  }
  await world.restartAndResume('agent');
  await world.sarkos('close', 'closed');
  await expect.poll(async () => (await world.agent('agent'))?.title).toBe(prompt);
  expect(holders(world, SECRET)).not.toEqual([]);

  for (const name of ['open', 'closed', 'agent']) await world.sarkos('forget', name);

  expect([...holders(world, SECRET), ...holders(world, prompt)]).toEqual([]);
  expect(await world.sarkos('journal', 'inspect')).not.toContain(SECRET);
  expect((await world.history('open')).trim()).toBe('');
  await world.sarkos('journal', 'verify');
  await world.restartAndResume('agent');
  expect(await world.history('other')).toContain('done-1-');
  await world.holds('agent', prompt);
});
