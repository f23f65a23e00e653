import { describe, expect, test } from 'vitest';
import { signal } from '../../src/platform/processes.ts';
import { AgentWorld, KINDS } from '../world/agent-world.ts';
import { World } from '../world/world.ts';

const SCRIPTS = {
  claude: {
    launch: 'claude --permission-mode acceptEdits',
    slow: 'SLOW',
    ask: 'BASH: touch /nowhere',
    fail: 'FAIL 400',
  },
  codex: { launch: 'codex', slow: 'HANG', ask: 'ESC touch /nowhere', fail: 'FAIL' },
};

describe.each(KINDS)('%s', (kind) => {
  test('wait follows its status through Esc, a denied permission, an API error and a crash', async () => {
    const world = await AgentWorld.create();
    const script = SCRIPTS[kind];
    const until = (status: string) => world.run('wait', 'a', '--until', status, '--timeout', '30');
    await world.launch('a', script.launch);
    for (const [prompt, status] of [
      [script.slow, 'running'],
      [script.ask, 'waiting'],
    ] as const) {
      await world.type('a', prompt);
      expect(await until(status)).toMatchObject({ code: 0, stderr: '' });
      await world.shows('a', status === 'running' ? /still thinking|Mock answer|interrupt/ : /1\. Yes/);
      await world.sarkos('keys', 'a', 'Escape');
      expect(await until('idle')).toMatchObject({ code: 0, stderr: '' });
    }
    await world.type('a', script.fail);
    expect(await until('error')).toMatchObject({ code: 0, stderr: '' });
    signal(-(await world.pidOfAgent('a')), 'SIGKILL');
    expect(await until('stopped')).toMatchObject({ code: 0, stderr: '' });
  });
});

test('wait fails on a timeout or a status that does not exist', async () => {
  const world = new World();
  await world.sarkos('new', '--name', 'a');
  expect(await world.run('wait', 'a', '--until', 'idle', '--timeout', '0')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('has no agent'),
  });
  expect(await world.run('wait', 'a', '--until', 'done')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('waiting'),
  });
});
