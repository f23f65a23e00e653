import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { AgentWorld, KINDS, PROGRAMS } from '../world/agent-world.ts';
import { hasTmux, Terminal } from '../world/tmux.ts';

const COMMANDS = {
  claude: {
    new: '/clear',
    fork: '/branch',
    resume: 'claude --resume',
    tool: 'BASH: claude -p nested',
    flags: '--permission-mode acceptEdits --allowedTools Bash',
  },
  codex: {
    new: '/new',
    fork: '/fork',
    resume: 'codex resume',
    tool: 'RUN codex exec --skip-git-repo-check nested </dev/null',
    flags: '--yolo',
  },
};

describe.each(KINDS)('%s', (kind) => {
  const commands = COMMANDS[kind];

  test('after a new conversation, a fork or a resume with no prompt since, the one on screen comes back', async () => {
    const world = await AgentWorld.create();
    await world.launch('new', kind);
    const left = await world.say('new');
    const leftId = (await world.agent('new'))?.sessionId;
    await world.switchWith('new', commands.new);
    await world.launch('fork', kind);
    const forked = await world.say('fork');
    await world.switchWith('fork', commands.fork);
    const forkId = (await world.agent('fork'))?.sessionId;
    await world.launch('resume', kind);
    await world.say('resume');
    await world.switchWith('resume', `/resume ${leftId}`);

    await world.restartAndResume('new', 'fork', 'resume');

    await world.holds('new');
    await world.holds('fork', forked);
    expect((await world.agent('fork'))?.sessionId).toBe(forkId);
    await world.holds('resume', left);
  });

  test('a compacted conversation comes back', async () => {
    const world = await AgentWorld.create();
    await world.launch('a', kind);
    await world.say('a');
    const id = (await world.agent('a'))?.sessionId;
    await world.type('a', '/compact');
    await world.shows('a', /compacted/i);
    await world.reaches('a', 'idle');
    await world.restartAndResume('a');
    const probe = await world.say('a');
    expect(world.models[kind].turnWith(probe)).toMatch(/summary/i);
    expect(world.models[kind].turnWith(probe)).toContain(id);
  });

  test('an agent that ran another as a tool comes back, not the inner one', async () => {
    const world = await AgentWorld.create();
    await world.launch('a', `${kind} ${commands.flags}`);
    const prompt = await world.say('a');
    await world.say('a', commands.tool);
    await expect
      .poll(() => world.models[kind].requests().some((request) => /"(text|content)":"nested"/.test(request)))
      .toBe(true);
    await world.reaches('a', 'idle');
    await world.restartAndResume('a');
    await world.holds('a', prompt);
  });

  test('one never prompted comes back empty, and one started through an alias, a function and a wrapper without them', async () => {
    const world = await AgentWorld.create();
    world.write('bin/wrapped', `#!/bin/sh\necho ran >>~/wrapper.log\n${PROGRAMS[kind]} "$@"\necho bye\n`, 0o755);
    world.addToRc(`f() { wrapped "$@"; }; alias ${kind}='f --model aliased'`);
    await world.launch('empty', `command ${kind} --model chosen`);
    await world.launch('wrapped', kind);
    const prompt = await world.say('wrapped');

    await world.restartAndResume('empty', 'wrapped');

    expect(await world.holds('empty')).toContain('"model":"chosen"');
    expect(await world.holds('wrapped', prompt)).toContain('"model":"aliased"');
    expect(world.read('wrapper.log')).toBe('ran\n');
  });

  test('of two panes on one conversation one resumes, and the other is held', async () => {
    const world = await AgentWorld.create();
    await world.launch('a', kind);
    const prompt = await world.say('a');
    await world.launch('b', `${commands.resume} ${(await world.agent('a'))?.sessionId}`);
    await world.restartAndResume();
    await expect
      .poll(async () => (await world.ls()).map(({ restore }) => restore?.outcome).sort())
      .toEqual(['held', 'resumed']);
    const [held, resumed] = (await world.ls()).toSorted((a) => (a.restore?.outcome === 'held' ? -1 : 1));
    expect(held?.restore?.reason).toContain(`already live in pane ${resumed?.id}`);
    await world.reaches(resumed?.id ?? '', 'idle');
    await world.holds(resumed?.id ?? '', prompt);
  });

  test.skipIf(!hasTmux)('a conversation that is live outside is held', async () => {
    const world = await AgentWorld.create();
    await world.launch('a', kind);
    const prompt = await world.say('a');
    const id = (await world.agent('a'))?.sessionId;
    await world.events('--type', 'boot');
    await world.killAll();
    const outside = new Terminal(world, `. ${join(world.home, '.bashrc')}; ${commands.resume} ${id}`);
    await expect.poll(outside.screen).toContain(prompt);
    await world.sarkos('start');
    expect(await world.comesBack('a', 'held')).toMatch(/already live in process \d+/);
  });
});

test('where two Codex threads fit the evidence, the pane is held until the user chooses', async () => {
  const world = await AgentWorld.create();
  await world.launch('a', 'codex');
  const prompt = await world.say('a');
  await expect.poll(async () => (await world.agent('a'))?.title).toBe(prompt);
  const parent = (await world.agent('a'))?.sessionId ?? '';
  await world.switchWith('a', '/fork');
  const fork = (await world.agent('a'))?.sessionId ?? '';
  await world.type('a', `/resume ${parent}`);
  await expect.poll(async () => (await world.agent('a'))?.candidates).toEqual([fork, parent]);
  expect(await world.run('doctor')).toMatchObject({ code: 1, stdout: expect.stringContaining('not identified') });

  await world.restartAndResume();

  expect(await world.comesBack('a', 'held')).toContain(`${fork}, ${parent}`);
  await world.sarkos('resume', 'a', '--choose', parent);
  await world.comesBack('a');
  await world.holds('a', prompt);
});

test('a Codex with a server of its own is followed through a new conversation, past a side chat', async () => {
  const world = await AgentWorld.create();
  await world.launch('a', 'codex --no-daemon');
  await world.say('a');
  await world.switchWith('a', '/new');
  const prompt = await world.say('a');
  await world.type('a', '/side');
  await world.shows('a', 'follow-up');
  await world.say('a');
  await world.restartAndResume('a');
  await world.holds('a', prompt);
});

test('a Claude Code that runs no hooks, and one parked in the background, come back', async () => {
  const world = await AgentWorld.create();
  await world.launch('bare', 'claude --bare');
  await world.say('bare');
  await world.switchWith('bare', '/clear');
  const bare = await world.say('bare');
  await world.launch('parked', 'claude');
  const before = await world.say('parked');
  const first = (await world.agent('parked'))?.sessionId;
  await world.sarkos('keys', 'parked', 'Left');
  await world.shows('parked', 'moved to the background');
  await world.sarkos('keys', 'parked', 'Enter');
  await world.shows('parked', `❯ ${before}`);
  const after = await world.say('parked');
  await world.shows('parked', `ack: ${after}`);
  await expect.poll(async () => (await world.agent('parked'))?.sessionId).not.toBe(first);

  await world.events('--type', 'boot');
  await world.killAll({ reaped: true });
  await world.restartAndResume('bare', 'parked');

  await world.holds('bare', bare);
  await world.holds('parked', before, after);
});
