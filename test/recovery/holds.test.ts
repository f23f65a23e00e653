import { readdirSync, renameSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { AgentWorld, KINDS } from '../world/agent-world.ts';

async function transcriptOf(world: AgentWorld, pane: string): Promise<string> {
  const id = (await world.agent(pane))?.sessionId;
  const files = readdirSync(world.home, { recursive: true, encoding: 'utf8' });
  return join(
    world.home,
    files.find((file) => /(projects|sessions)\//.test(file) && file.endsWith(`${id}.jsonl`)) ?? 'none',
  );
}

describe.each(KINDS)('%s', (kind) => {
  test('with its folder gone it is held until that returns, and with its transcript gone it is a shell', async () => {
    const world = await AgentWorld.create();
    await world.launch('a', kind);
    await world.launch('lost', kind);
    await world.open('shell');
    const prompt = await world.say('a');
    await world.say('lost');
    const transcript = await transcriptOf(world, 'lost');
    await world.sarkos('stop');
    await world.killAll();
    rmSync(transcript);
    renameSync(world.project, `${world.project}.away`);
    await world.sarkos('start');
    for (const pane of ['a', 'shell']) expect(await world.comesBack(pane, 'held')).toContain('is missing');
    await world.command('shell', 'true');
    expect(await world.pane('shell')).toMatchObject({ cwd: world.project });

    renameSync(`${world.project}.away`, world.project);

    await world.reaches('a', 'idle');
    await world.holds('a', prompt);
    await expect.poll(async () => (await world.pane('lost'))?.restore?.outcome).toBe('shell');
    await world.shows('lost', /transcript .* is gone/);
    await world.command('shell', 'echo "in $PWD"');
    await world.shows('shell', `in ${world.project}`);
  });

  test('a dialog is left for the user, and the other panes do not wait for it', async () => {
    const world = await AgentWorld.create();
    const other = join(world.write('other/.git/HEAD', 'ref: refs/heads/main\n'), '../..');
    world.setUpAgents([world.project, other]);
    await world.open('asks', '--cwd', other);
    await world.launch('asks', kind);
    await world.launch('b', kind);
    await world.say('asks');
    await world.say('b');
    await world.events('--type', 'boot');
    await world.killAll();
    world.setUpAgents([world.project]);
    await world.restartAndResume('b');
    await world.shows('asks', /trust/i);
    await world.reaches('asks', 'waiting');
    expect((await world.pane('asks'))?.restore?.outcome).toBe('resuming');
  });
});

test('a scheduled task holds Claude Code until the user presses Enter, and a deleted one does not', async () => {
  const world = await AgentWorld.create();
  const create = 'TOOL: CronCreate {"cron":"0 3 29 2 *","prompt":"tick"}';
  for (const pane of ['task', 'deleted']) {
    await world.launch(pane, 'claude --allowedTools CronCreate CronDelete');
    await world.type(pane, create);
    await world.shows(pane, 'Tool finished');
    await world.reaches(pane, 'idle');
  }
  const created = () => /"toolUseResult":\{"id":"(\w+)"/.exec(world.read(transcript))?.[1];
  const transcript = await transcriptOf(world, 'deleted');
  await expect.poll(created).toBeDefined();
  await world.type('deleted', `TOOL: CronDelete {"id":"${created()}"}`);
  await expect.poll(() => world.read(transcript).match(/"toolUseResult"/g)).toHaveLength(2);
  const prompt = await world.say('task');

  await world.restartAndResume('deleted');

  expect(await world.comesBack('task', 'held')).toContain('a scheduled task would call the model');
  await world.sarkos('keys', 'task', 'Enter');
  await world.comesBack('task');
  await world.holds('task', prompt);
});

test('a goal or a queued message holds Codex until the user presses Enter', async () => {
  const world = await AgentWorld.create();
  for (const pane of ['goal', 'queue']) {
    await world.launch(pane, 'codex');
    await world.say(pane);
  }
  await world.type('queue', 'HANG');
  await world.reaches('queue', 'running');
  await world.open('shell');
  await world.command('shell', `codex queue --thread ${(await world.agent('queue'))?.sessionId} --message later`);
  const before = world.calls();
  await world.type('goal', '/goal keep going');
  await expect.poll(world.calls).toBeGreaterThan(before);

  await world.restartAndResume();
  const calls = world.calls();

  expect(await world.comesBack('goal', 'held')).toContain('an active goal');
  expect(await world.comesBack('queue', 'held')).toContain('a queued message');
  expect(world.calls()).toBe(calls);
  await world.sarkos('keys', 'queue', 'Enter');
  await expect.poll(() => world.models.codex.turnWith('later')).toBeDefined();
});

test("an open pane's transcript is kept from expiring, even while it sleeps", async () => {
  const world = await AgentWorld.create();
  await world.launch('a', 'claude');
  await world.say('a');
  await world.sarkos('sleep', 'a');
  const transcript = await transcriptOf(world, 'a');
  const longAgo = new Date(Date.now() - 40 * 86_400_000);
  utimesSync(transcript, longAgo, longAgo);
  await world.restart();
  expect(statSync(transcript).mtimeMs).toBeGreaterThan(longAgo.getTime() + 39 * 86_400_000);
});
