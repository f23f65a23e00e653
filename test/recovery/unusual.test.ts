import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { unlessAbsent } from '../../src/platform/files.ts';
import { signal } from '../../src/platform/processes.ts';
import { AgentWorld, KINDS } from '../world/agent-world.ts';

describe.each(KINDS)('%s', (kind) => {
  test('one opened as a command with a prompt restarts and comes back, and the prompt is never sent again', async () => {
    const world = await AgentWorld.create();
    await world.sarkos('new', '--name', 'a', '--rerun', '--', kind, 'the first prompt');
    await expect.poll(() => world.models[kind].turnWith('the first prompt')).toBeDefined();
    await world.reaches('a', 'idle');
    const prompt = await world.say('a');
    await world.sarkos('restart', 'a');
    await world.restartAndResume('a');
    await world.holds('a', prompt);
    await world.type('a', '/exit');
    await expect.poll(() => world.agent('a')).toBeNull();
    await world.restartAndResume();
    expect((await world.pane('a'))?.restore).toEqual({ outcome: 'shell', reason: 'a new shell in its folder' });
  });

  test.skipIf(process.platform !== 'linux')(
    'it is kept when a shutdown reaches all else first, and the daemon last',
    async () => {
      const world = await AgentWorld.create();
      await world.launch('a', kind);
      const prompt = await world.say('a');
      const daemon = (await world.status()).daemon.pid;
      const isServer = (pid: number) =>
        unlessAbsent(() => readFileSync(`/proc/${pid}/cmdline`, 'utf8'))?.includes('app-server');
      const servers = world.pids().filter(isServer);
      for (const pid of servers) signal(pid, 'SIGTERM');
      await expect.poll(() => world.pids().filter((pid) => servers.includes(pid))).toEqual([]);
      for (const name of ['SIGTERM', 'SIGHUP'] as const)
        for (const pid of world.pids()) if (pid !== daemon) signal(pid, name);
      await expect.poll(async () => (await world.pane('a'))?.state).toBe('exited');
      await world.restartAndResume('a');
      await world.holds('a', prompt);
    },
  );
});

test('Claude Code in a worktree of its own comes back there, and makes no second one', async () => {
  const world = await AgentWorld.create();
  const git = (...args: string[]) =>
    execFileSync('git', args, { cwd: world.project, env: world.env, encoding: 'utf8' });
  git('init', '-q');
  git('-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '--allow-empty', '-m', 'First');
  await world.launch('a', 'claude --worktree side');
  const prompt = await world.say('a');
  await world.restartAndResume('a');
  await world.holds('a', prompt);
  expect((await world.events('--type', 'agent.started')).at(-1)).toMatchObject({
    launch: { cwd: join(world.project, '.claude/worktrees/side') },
  });
  expect(git('worktree', 'list').trim().split('\n')).toHaveLength(2);
});
