import { expect, test } from 'vitest';
import type { UsageRow } from '../../src/usage/survey.ts';
import type { Turn } from '../../src/usage/timeline.ts';
import { AgentWorld } from '../world/agent-world.ts';

const usageOf = (world: AgentWorld, pane: string) => async () =>
  (await world.json<UsageRow[]>('top')).find(({ name }) => name === pane);
const turnsOf = async (world: AgentWorld, pane: string) => (await world.json<{ turns: Turn[] }>('trace', pane)).turns;
const namesIn = (turn?: Turn) => turn?.spans.map(({ type, name }) => (type === 'tool' ? name : type));

async function interrupt(world: AgentWorld, pane: string, prompt: string, started: () => unknown): Promise<void> {
  await world.type(pane, prompt);
  await expect.poll(started).toBeTruthy();
  await world.reaches(pane, 'running');
  await world.sarkos('keys', pane, 'Escape');
  await world.reaches(pane, 'idle');
}

test('Claude Code: exact counts through a subagent, an interruption, a restart and both kinds of fork', async () => {
  const world = await AgentWorld.create();
  const usage = usageOf(world, 'a');
  /** The mock bills 100 and 50 tokens a response, and 100 and 1 for one that is cut off. */
  const tokens = (responses: number, cut = 0) => ({
    input: (responses + cut) * 100,
    cached: 0,
    output: responses * 50 + cut,
  });
  await world.launch('a', 'claude --permission-mode default --allowedTools Bash WebSearch Agent');
  await world.say('a', 'TOOL: WebSearch {"query":"pty"}');
  await expect.poll(usage).toMatchObject({ tokens: tokens(2), turns: 1, toolCalls: 1, webSearches: 1, cost: null });
  expect((await usage())?.rssBytes).toBeGreaterThan(50 << 20);
  expect(await world.sarkos('top')).toMatch(/a +claude +idle +200 +0 +100 +1 +1 +1 +unpriced +\d+% +\d+M +claude-/);

  await interrupt(world, 'a', 'SLOW', async () => (await world.screen('a')).includes('still thinking'));
  await expect.poll(usage).toMatchObject({ tokens: tokens(2, 1), turns: 2 });

  // The subagent outlasts its turn, so that its end always starts a turn of its own.
  await world.type('a', 'AGENT: BASH: until test -e go; do sleep 0.1; done');
  await expect.poll(async () => (await turnsOf(world, 'a'))[2]?.outcome).toBe('done');
  world.write('project/go', '');
  await expect.poll(usage).toMatchObject({ status: 'idle', tokens: tokens(7, 1), turns: 4, toolCalls: 3 });
  const turns = await turnsOf(world, 'a');
  expect(turns.slice(0, 3).map(({ outcome }) => outcome)).toEqual(['done', 'interrupted', 'done']);
  expect(namesIn(turns[0])).toEqual(['inference', 'WebSearch', 'inference']);
  expect(turns[2]?.spans).toContainEqual(expect.objectContaining({ name: 'Bash', subagent: expect.any(String) }));

  await world.restartAndResume('a');
  await world.say('a');
  const whole = { tokens: tokens(8, 1), turns: 5, toolCalls: 3, webSearches: 1 };
  await expect.poll(usage).toMatchObject(whole);

  await world.launch('b', `claude --resume ${(await world.agent('a'))?.sessionId} --fork-session`);
  await world.say('b');
  await expect.poll(usageOf(world, 'b')).toMatchObject({ tokens: tokens(1), turns: 1, toolCalls: 0 });
  expect(await turnsOf(world, 'b')).toHaveLength(1);
  await world.sarkos('sleep', 'b');
  await expect.poll(usageOf(world, 'b')).toMatchObject({ status: 'asleep', cost: null });
  expect(await usage()).toMatchObject(whole);

  await world.switchWith('a', '/branch');
  await world.say('a');
  await expect.poll(usage).toMatchObject({ tokens: tokens(1), turns: 1, toolCalls: 0, cost: null });
  await world.sarkos('sleep', 'a');
  await expect.poll(usage).toMatchObject({ status: 'asleep', rssBytes: 0, cost: { source: 'agent' } });
});

test('Codex: exact counts and cost through a subagent, an interruption, a restart and a fork', async () => {
  const world = await AgentWorld.create();
  const usage = usageOf(world, 'a');
  /** The mock bills 1000 input tokens a response, 400 of them cached, and 50 of output. */
  const tokens = (responses: number) => ({ input: responses * 600, cached: responses * 400, output: responses * 50 });
  await world.launch('a', 'codex --yolo');
  await world.say('a', 'RUN echo hi ;; SEARCH');
  await expect
    .poll(usage)
    .toMatchObject({ model: 'mock-model', tokens: tokens(2), turns: 1, toolCalls: 1, webSearches: 1, cost: null });
  world.configure('[prices."mock-model"]\ninput = 10\ncached = 1\noutput = 100\n');
  expect((await usage())?.cost).toEqual({ usd: 0.0228, source: 'settings' });

  await interrupt(world, 'a', 'HANG', () => world.models.codex.turnWith('HANG'));
  // News of the subagent's end would cost another response if it came within the turn.
  const task = { message: 'RUN until test -e go; do sleep 0.1; done', fork_context: true };
  await world.type('a', `CALL multi_agent_v1/spawn_agent ${JSON.stringify(task)}`);
  await expect.poll(async () => (await turnsOf(world, 'a'))[2]?.outcome).toBe('done');
  world.write('project/go', '');
  await expect.poll(usage).toMatchObject({ status: 'idle', tokens: tokens(6), turns: 3, toolCalls: 3, webSearches: 1 });
  const turns = await turnsOf(world, 'a');
  expect(turns.slice(0, 2)).toMatchObject([
    { prompt: 'RUN echo hi ;; SEARCH', outcome: 'done' },
    { prompt: 'HANG', outcome: 'interrupted' },
  ]);
  expect(namesIn(turns[0])).toEqual(['inference', 'exec_command', 'inference', 'search']);
  const chart = await world.sarkos('trace', 'a', '--last', '1');
  expect(chart).toMatch(/^Earlier turns left out: 2\..*\nturn 3 /);
  expect(chart).toMatch(/█.*\[.+\] exec_command until test/);

  await world.restartAndResume('a');
  await world.say('a');
  await expect.poll(usage).toMatchObject({ tokens: tokens(7), turns: 4, toolCalls: 3 });

  await world.switchWith('a', '/fork');
  await world.say('a');
  await expect.poll(usage).toMatchObject({ tokens: tokens(1), turns: 1, toolCalls: 0, webSearches: 0 });
});
