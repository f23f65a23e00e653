import { expect, test } from 'vitest';
import { signal } from '../../src/platform/processes.ts';
import { AgentWorld, KINDS } from '../world/agent-world.ts';
import { connect, gate, SCRIPTS } from './scripts.ts';

test.each(KINDS)('%s shows its tool, a failed tool, subagents, compaction and an unseen finish', async (kind) => {
  const world = await AgentWorld.create();
  const { launch, tool, run, delegate } = SCRIPTS[kind];
  const becomes = (details: object) => expect.poll(() => world.agent('a')).toMatchObject(details);
  await world.launch('a', launch);
  await becomes({ unseen: false, tool: null });

  const fail = gate(world, 'one', { after: 'exit 1' });
  await world.type('a', run('sh one'));
  await becomes({ status: 'running', tool, failedTool: null });
  fail();
  await becomes({ status: 'idle', tool: null, failedTool: tool, unseen: true });
  expect(await world.sarkos('ls')).toContain(`idle, finished, ${tool} failed`);

  const client = await connect(world);
  const look = client.subscribe('attention', { panes: ['p1'] }, () => {});
  await becomes({ unseen: false });
  look.cancel();

  const finish = gate(world, 'two');
  await world.type('a', delegate('sh two'));
  await becomes({ subagents: 1, failedTool: null });
  finish();
  await becomes({ subagents: 0, status: 'idle' });

  world.models[kind].freeze(true);
  await world.type('a', '/compact');
  await becomes({ status: 'running', compacting: true });
  world.models[kind].freeze(false);
  await becomes({ status: 'idle', compacting: false });
});

test.each(KINDS)('the status of %s is right after Esc, a denied permission, an API error and a crash', async (kind) => {
  const world = await AgentWorld.create();
  await world.launch('a', kind === 'claude' ? 'claude --permission-mode default' : kind);

  await world.type('a', SCRIPTS[kind].slow);
  await world.reaches('a', 'running');
  await expect.poll(() => world.models[kind].turnWith(SCRIPTS[kind].slow)).toBeDefined();
  await world.sarkos('keys', 'a', 'Escape');
  await expect.poll(() => world.agent('a')).toMatchObject({ status: 'idle', unseen: false });

  await world.sarkos('keys', 'a', 'C-u');
  await world.type('a', kind === 'claude' ? 'BASH: touch made' : 'ESC touch made');
  await world.reaches('a', 'waiting');
  await world.shows('a', /Would you like to run|Do you want to proceed/);
  await world.sarkos('keys', 'a', 'Escape');
  await expect.poll(() => world.agent('a')).toMatchObject({ status: 'idle', tool: null });

  await world.type('a', 'FAIL 400');
  await world.reaches('a', 'error');
  signal(-(await world.pidOfAgent('a')), 'SIGKILL');
  await world.reaches('a', 'stopped');
});
