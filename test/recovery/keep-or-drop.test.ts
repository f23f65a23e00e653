import { describe, expect, test } from 'vitest';
import { signal } from '../../src/platform/processes.ts';
import { AgentWorld, KINDS } from '../world/agent-world.ts';
import { programPath } from '../world/world.ts';

type Row = { sessionId: string; state: string; name: string };

describe.each(KINDS)('%s', (kind) => {
  test('quitting, exiting and closing drop the record at once, and history still has it', async () => {
    const world = await AgentWorld.create();
    const prompts: Record<string, string> = {};
    for (const pane of ['quit', 'exit', 'close']) {
      await world.launch(pane, kind);
      prompts[pane] = await world.say(pane);
    }
    await world.type('quit', '/exit');
    await world.sarkos('keys', 'exit', ...(kind === 'claude' ? ['C-c', 'C-c'] : ['C-d']));
    for (const pane of ['quit', 'exit']) await expect.poll(() => world.agent(pane)).toBeNull();
    await world.sarkos('keys', 'exit', 'C-d');
    await world.sarkos('close', 'close');
    await expect.poll(() => world.ls()).toHaveLength(1);

    await world.restartAndResume();

    expect(await world.ls()).toMatchObject([{ name: 'quit', agent: null, restore: { outcome: 'shell' } }]);
    const history = await world.json<Row[]>('history');
    expect(history.map(({ name, state }) => `${name} ${state}`).sort()).toEqual([
      'close closed',
      'exit quit',
      'quit quit',
    ]);
    await world.sarkos('resume', 'quit');
    await world.sarkos('resume', history.find(({ name }) => name === 'close')?.sessionId ?? '');
    for (const pane of ['quit', 'close']) {
      await world.comesBack(pane);
      await world.holds(pane, prompts[pane] ?? '');
    }
  });

  test('a signal keeps the record whatever the exit code, until the user runs something else there', async () => {
    const world = await AgentWorld.create();
    const prompts = new Map<NodeJS.Signals, string>();
    for (const name of ['SIGINT', 'SIGKILL', 'SIGTERM'] as const) {
      await world.launch(name, kind);
      prompts.set(name, await world.say(name));
      signal(-(await world.pidOfAgent(name)), name);
      await world.reaches(name, 'stopped');
    }
    await world.sarkos('keys', 'SIGKILL', 'Enter');
    await world.type('SIGTERM', 'echo moving on');
    await expect.poll(() => world.agent('SIGTERM')).toBeNull();

    await world.restartAndResume('SIGINT', 'SIGKILL');

    for (const name of ['SIGINT', 'SIGKILL'] as const) await world.holds(name, prompts.get(name) ?? '');
    expect(await world.agent('SIGTERM')).toBeNull();
  });

  test('shells and agents that die before the daemon stay listed, and a suspended agent is kept', async () => {
    const world = await AgentWorld.create({ shell: kind === 'codex' && programPath('zsh') ? 'zsh' : 'bash' });
    await world.launch('dead', kind);
    await world.launch('suspended', kind);
    const [dead, suspended] = [await world.say('dead'), await world.say('suspended')];
    await world.sarkos('keys', 'suspended', 'C-z');
    await world.shows('suspended', /Stopped|suspended/);
    await world.command('suspended', 'cd /');
    await world.open('rebooting');
    await world.command('rebooting', 'echo as if reboot');
    for (const pane of ['dead', 'rebooting']) signal((await world.pane(pane))?.pid ?? Number.NaN, 'SIGHUP');
    await expect
      .poll(async () => (await world.ls()).map(({ state }) => state))
      .toEqual(['exited', 'running', 'exited']);
    await world.reaches('dead', 'stopped');

    await world.restartAndResume('dead', 'suspended');

    await world.holds('dead', dead);
    await world.holds('suspended', suspended);
    expect(await world.pane('rebooting')).toMatchObject({ state: 'running' });
  });

  test('a resume that fails or is cut short is tried again, whatever the user runs meanwhile', async () => {
    const world = await AgentWorld.create();
    await world.launch('a', kind);
    const prompt = await world.say('a');
    const mend = world.replaceProgram(kind, '#!/bin/sh\nexit 7\n');
    await world.restart();
    await world.comesBack('a', 'failed');
    await world.command('a', 'true');
    mend();
    await world.restart();
    await world.restartAndResume('a');
    await world.holds('a', prompt);
  });
});
