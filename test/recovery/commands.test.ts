import { join } from 'shlex';
import { describe, expect, test } from 'vitest';
import type { EventOf } from '../../src/journal/events.ts';
import { signal } from '../../src/platform/processes.ts';
import { AgentWorld, KINDS } from '../world/agent-world.ts';
import { hasTmux, Terminal } from '../world/tmux.ts';
import { programPath, World } from '../world/world.ts';

describe.each(KINDS)('%s', (kind) => {
  const shell = (kind === 'claude' && programPath('fish')) || 'bash';

  test.skipIf(!hasTmux)('restart resumes it at once, and once asleep it stays so until a window shows it', async () => {
    const world = await AgentWorld.create({ shell });
    await world.launch('a', kind);
    const prompt = await world.say('a');
    const first = await world.pidOfAgent('a');
    await world.sarkos('restart', 'a');
    expect(await world.pidOfAgent('a')).not.toBe(first);
    await world.sarkos('sleep', 'a');
    expect(await world.events('--type', 'agent.exited')).toMatchObject([{ status: 143 }, { status: 143 }]);
    await world.restartAndResume();
    await world.command('a', 'true');
    expect((await world.agent('a'))?.status).toBe('asleep');
    new Terminal(world, join([...world.cli, 'attach', 'a']));
    await world.reaches('a', 'idle');
    await world.holds('a', prompt);
  });

  test('it comes back after a stop, and is not doubled after a crash of the daemon alone', async () => {
    const world = await AgentWorld.create();
    await world.launch('a', kind);
    const prompt = await world.say('a');
    await world.sarkos('stop');
    await world.sarkos('start');
    await world.comesBack('a');
    expect(await world.history('a')).toMatch(new RegExp(`${prompt}[\\s\\S]*restored after restart`));

    // Its shell cannot pass the hang-up on, so the agent outlives its terminal.
    const survivor = await world.pidOfAgent('a');
    signal((await world.pane('a'))?.pid ?? Number.NaN, 'SIGSTOP');
    signal(-survivor, 'SIGSTOP');
    signal((await world.status()).daemon.pid, 'SIGKILL');
    await world.sarkos('start');
    await world.comesBack('a');
    expect(world.pids()).not.toContain(survivor);
    await world.holds('a', prompt);
  });
});

test('the first of a kind starts alone, and with little memory the rest sleep', async () => {
  const world = await AgentWorld.create();
  const panes = ['a', 'b', 'c'];
  for (const pane of panes) await world.launch(pane, 'claude');
  await world.restartAndResume(...panes);
  const events = await world.events();
  const since = events.slice(events.findLastIndex(({ type }) => type === 'boot'));
  const plans = since.filter(({ type }) => type === 'restore.planned');
  expect(plans[1]?.seq).toBeGreaterThan(since.find(({ type }) => type === 'agent.identified')?.seq ?? Infinity);
  expect((await world.status()).restore).toMatchObject({ done: 3 });

  world.configure('restore.min_free_memory_mb = 100_000_000');
  await world.restart();
  for (const pane of panes) await world.reaches(pane, 'asleep');
  await world.sarkos('keys', 'b', 'Enter');
  await world.reaches('b', 'idle');
});

test('another program is named, and runs again on Enter, with --rerun, or if the settings list it', async () => {
  const world = new World();
  for (const name of ['asked', 'listed', 'flagged'])
    world.write(`${name}.sh`, `echo x >>~/${name}; printf '\\033[?1049h\\033[?1000h\\033[>1uon ${name}'; sleep 600`);
  world.configure(`restore.rerun = ["sh ${world.home}/listed.sh"]`);
  for (const name of ['asked', 'listed']) {
    await world.open(name);
    await world.type(name, `sh ~/${name}.sh`);
  }
  await world.sarkos('new', '--name', 'flagged', '--rerun', '--', 'sh', `${world.home}/flagged.sh`);
  await expect.poll(async () => (await world.ls()).every(({ program }) => program)).toBe(true);
  await world.shows('flagged', 'on flagged');

  await world.restart();

  for (const name of ['listed', 'flagged']) await expect.poll(() => world.read(name)).toBe('x\nx\n');
  await world.shows('asked', /on asked\n── restored.*\nsarkos: was running: sh \S+asked.sh .*\n.*[$#]/);
  expect(world.read('asked')).toBe('x\n');
  await world.sarkos('keys', 'asked', 'Enter');
  await expect.poll(() => world.read('asked')).toBe('x\nx\n');
});

test('restore --at reopens what was open then, once, and --dry-run changes nothing', async () => {
  const world = await AgentWorld.create();
  await world.launch('a', 'claude');
  await world.sarkos('split', 'a', '--name', 'b', '--down');
  await world.command('b', 'echo old text');
  const prompt = await world.say('a');
  const at = String((await world.status()).journal.seq);
  await world.sarkos('close', 'a', 'b');
  expect(await world.sarkos('restore', '--at', at, '--dry-run')).toMatch(
    /would reopen +p1 +a .*claude [\w-]+\nwould reopen +p2/,
  );
  expect(await world.ls()).toEqual([]);

  await world.sarkos('restore', '--at', at);

  await world.comesBack('a');
  expect(await world.json('restore', '--at', at)).toEqual([]);
  expect(await world.ls()).toMatchObject([
    { id: 'p1', tab: 't2' },
    { id: 'p2', tab: 't2' },
  ]);
  await world.shows('b', /^old text/m);
  await world.holds('a', prompt);
  await world.sarkos('stop');
  expect(await world.json('restore', '--dry-run')).toMatchObject([{ id: 'p1', kind: 'claude' }, { id: 'p2' }]);
  expect(await world.json('history')).toMatchObject([{ name: 'a', cwd: world.project }]);
  expect((await world.status()).daemon).toBeNull();
});

test('doctor says for each pane whether it would come back, and notices an agent that gives no id', async () => {
  const world = await AgentWorld.create();
  await world.launch('a', 'claude');
  await world.say('a');
  const [{ identity }] = (await world.events('--type', 'agent.identified')) as [EventOf<'agent.identified'>];
  const healthy = await world.run('doctor');
  expect(healthy.stdout).toContain(`would come back with claude ${identity.sessionId}`);
  expect(healthy.stdout).toMatch(/ok +codex +version \d[\d.]+\n/);
  expect(healthy.code).toBe(0);

  // With no hooks and nowhere to put its sessions file, the real program names no conversation.
  world.setUpAgents([world.project], 'silent/.claude.json', 'unused');
  world.write('silent/sessions', '');
  await world.open('b');
  await world.type('b', 'CLAUDE_CONFIG_DIR=~/silent claude --bare');
  await world.reaches('b', 'idle');
  await world.say('b');
  expect(await world.sarkos('ls')).toContain('not identified');
  expect(await world.run('doctor')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/fail +pane p2 b +would not come back/),
  });
  await world.restartAndResume('a');
  await world.comesBack('b', 'held');
});
