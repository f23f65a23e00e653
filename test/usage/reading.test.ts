import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'shlex';
import { expect, test } from 'vitest';
import { rolloutDecoder } from '../../src/agents/codex/steps.ts';
import { costOf } from '../../src/usage/cost.ts';
import type { UsageRow } from '../../src/usage/survey.ts';
import { allTokens, noTotals, tally } from '../../src/usage/totals.ts';
import { AgentWorld } from '../world/agent-world.ts';
import { filesUnder } from '../world/files.ts';
import { hasTmux, Terminal } from '../world/tmux.ts';
import { World } from '../world/world.ts';

const timestamp = '2027-01-01T00:00:00Z';
const response = (id: string, output: number, model = 'm') => {
  const usage = { input_tokens: 1, cache_creation_input_tokens: 2, cache_read_input_tokens: 7, output_tokens: output };
  const content = [{ type: 'tool_use', id: `tool-${id}`, name: 'Bash', input: { command: '\x1b]0;title\x07' } }];
  return `${JSON.stringify({ type: 'assistant', timestamp, message: { id, model, usage, content } })}\n`;
};

test.skipIf(!hasTmux)('the live view follows a transcript that grows, holds rubbish, shrinks and breaks', async () => {
  const world = await AgentWorld.create();
  await world.launch('a', 'claude');
  await world.say('a');
  const terminal = new Terminal(world, `${join([...world.cli, 'top'])}; echo ended $?; cat`, { cols: 140 });
  await expect.poll(terminal.screen).toMatch(/idle +100 +0 +50 +1 +0 +0 +unpriced/);
  await world.sarkos('sleep', 'a');
  await expect.poll(terminal.screen).toMatch(/asleep +100 +0 +50 +1 +0 +0 +\$0\.\d+/);

  const name = `${(await world.agent('a'))?.sessionId}.jsonl`;
  const path = filesUnder(`${world.home}/.claude/projects`).find((each) => each.endsWith(name)) ?? '';
  const rubbish = '{"type":"user",\n{"type":"assistant","timestamp":"never"}\n{"type":"new"}\nnull\n\0\n';
  const last = response('y', 5, '\x1b[2Jm');
  appendFileSync(path, rubbish + response('x', 1) + response('x', 10) + last.slice(0, 40));
  await expect.poll(terminal.screen).toMatch(/asleep +103 +7 +60 +1 +1 +0 +unpriced/);
  appendFileSync(path, last.slice(40));
  await expect.poll(terminal.screen).toMatch(/asleep +106 +14 +65 +1 +2 .* \\e\[2Jm/);
  expect(await world.sarkos('trace', 'a')).toContain('Bash \\e]0;title\\x07');

  writeFileSync(path, response('z', 9));
  await expect.poll(terminal.screen).toMatch(/asleep +3 +7 +9 +0 +1 /);
  terminal.keys('q');
  await expect.poll(terminal.screen).toMatch(/^ended 0/);

  rmSync(path);
  mkdirSync(`${path}/inside`, { recursive: true });
  expect(await world.json<UsageRow[]>('top')).toMatchObject([{ problem: expect.stringContaining('not a file') }]);
});

test('a pane with no agent, wrong usage and a bad price each get a message', async () => {
  const world = new World();
  world.configure('[prices."gpt-5.1"]\ninput = -1\n');
  await world.sarkos('new', '--name', 'plain');
  const { stdout, stderr } = await world.run('top', '--json');
  expect(JSON.parse(stdout)).toEqual([]);
  expect(stderr).toContain('prices.gpt-5.1.input: expected US dollars');
  expect(await world.run('trace', 'plain')).toMatchObject({ code: 1, stderr: expect.stringContaining('no agent') });
  expect(await world.run('trace', 'plain', '--last', '0')).toMatchObject({ code: 2 });
});

test('a cost needs a price for every kind of token used, or a report that covers them', () => {
  const tokens = { input: 1e6, cacheWrite: 0, cached: 1e6, output: 1e6 };
  const totals = tally(noTotals, { type: 'tokens', model: 'm', tokens }, null);
  expect(costOf(totals, { m: { input: 1, output: 2 } })).toBeNull();
  expect(costOf(totals, { m: { input: 1, cached: 0, output: 2 } })).toEqual({ usd: 3, source: 'settings' });
  expect(costOf(tally(totals, { type: 'cost', usd: 9, output: 1e6 }, null), {})).toEqual({ usd: 9, source: 'agent' });
  expect(costOf(tally(totals, { type: 'cost', usd: 9, output: 10 }, null), {})).toBeNull();
});

test('a rollout without usage records is counted from its token counts, once each', () => {
  const count = (total: number) => {
    const info = {
      total_token_usage: { input_tokens: total },
      last_token_usage: { input_tokens: 10, cached_input_tokens: 4 },
    };
    return { type: 'event_msg', timestamp, payload: { type: 'token_count', info: total ? info : null } };
  };
  const steps = [510, 510, 0, 520].map(count).flatMap(rolloutDecoder());
  expect(allTokens(steps.reduce((sum, step) => tally(sum, step, null), noTotals))).toMatchObject({
    input: 12,
    cached: 8,
  });
});
