import { spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { signal } from '../../src/platform/processes.ts';
import { AgentWorld } from '../world/agent-world.ts';
import { filesUnder } from '../world/files.ts';
import { World } from '../world/world.ts';

test('inspect filters by pane, type and point, the same with the daemon up or down', async () => {
  const world = new World();
  await world.open('a');
  const since = String((await world.status()).journal.seq);
  await world.open('b');
  await world.sarkos('rename', 'b', 'c');
  const check = async () => {
    expect(await world.events('--pane', 'c', '--type', 'layout')).toMatchObject([
      { type: 'layout.renamed', pane: 'p2' },
    ]);
    expect(await world.events('--since', since, '--type', 'pane.opened')).toMatchObject([{ name: 'b' }]);
    expect(await world.events('--since', '1h', '--type', 'pane.opened')).toHaveLength(2);
    expect(await world.events('--since', '2999-01-01')).toEqual([]);
  };
  await check();
  await world.sarkos('stop');
  await check();
});

test('inspect -f does not block a start, and follows across one without a gap or a repeat', async () => {
  const world = new World();
  await world.sarkos('new', '--name', 'first');
  await world.sarkos('stop');
  const [file = '', ...first] = world.cli;
  const follower = spawn(file, [...first, 'journal', 'inspect', '-f', '--type', 'pane.opened'], { env: world.env });
  let printed = '';
  follower.stdout.on('data', (text) => {
    printed += text;
  });
  const names = () => printed.match(/(?<=name=")\w+/g);
  await expect.poll(names).toEqual(['first']);
  await world.sarkos('new', '--name', 'second');
  await world.sarkos('stop');
  await world.sarkos('new', '--name', 'third');
  await expect.poll(names).toEqual(['first', 'second', 'third']);
});

test('--explain alone leads to the cause of five broken restores', async () => {
  const world = await AgentWorld.create();
  const gone = join(world.write('gone/file', ''), '..');
  world.setUpAgents([world.project, gone]);
  await world.open('folder', '--cwd', gone);
  const lines = {
    folder: 'claude',
    transcript: 'claude',
    key: 'ANTHROPIC_API_KEY=another-key claude',
    flag: 'claude --settings ~/own.json',
    dropped: 'claude',
  };
  world.write('own.json', '{}');
  for (const [pane, line] of Object.entries(lines)) {
    await world.launch(pane, line);
    await world.say(pane);
  }
  signal(await world.pidOfAgent('dropped'), 'SIGTERM');
  await world.reaches('dropped', 'stopped');
  await world.command('dropped', 'true');
  const id = (await world.agent('transcript'))?.sessionId;
  await world.sarkos('stop');
  for (const path of [
    gone,
    join(world.home, 'own.json'),
    ...filesUnder(join(world.home, '.claude/projects')).filter((file) => file.includes(`${id}`)),
  ]) {
    rmSync(path, { recursive: true });
  }
  await world.sarkos('start');
  await expect.poll(async () => (await world.status()).restore?.done).toBe(5);

  const causes = {
    folder: /#\d+ .*the folder \S+gone is missing/,
    transcript: new RegExp(`#\\d+ .*transcript of claude conversation ${id} is gone`),
    key: /#\d+ .*does not have the ANTHROPIC_API_KEY/,
    flag: /--settings \S+own.json[\s\S]*exited.* before it held the conversation/,
    dropped: /status 143.*kept\n#\d+ .*the user ran something else .*dropped/,
  };
  for (const [pane, cause] of Object.entries(causes))
    expect(await world.sarkos('journal', 'inspect', '--explain', pane)).toMatch(cause);
});
