import { expect, test } from 'vitest';
import { unwrap } from '../../src/agents/jobs.ts';
import { machine } from '../../src/platform/machine.ts';
import { signal } from '../../src/platform/processes.ts';
import type { JobView } from '../../src/projector/views.ts';
import { AgentWorld, KINDS } from '../world/agent-world.ts';
import { gate, SCRIPTS } from './scripts.ts';

const jobs = (world: AgentWorld) => world.json<JobView[]>('jobs');
const CASES = [
  ['claude', ''],
  ['codex', ''],
  ['codex', ' --no-daemon'],
] as const;

test.each(CASES)('a job of %s%s outlasts its turn, has a log, and ends or is stopped', async (kind, flag) => {
  const world = await AgentWorld.create();
  const { launch, background, run } = SCRIPTS[kind];
  await world.launch('a', launch + flag);
  const speak = gate(world, 'talk', { after: 'echo later; sh end' });
  const end = gate(world, 'end', { after: 'echo last; exit 3' });
  await world.say('a', background('sh talk'));
  await expect
    .poll(() => jobs(world))
    .toMatchObject([{ id: 'j1', pane: 'p1', command: 'sh talk', running: true, exitCode: null }]);
  expect((await jobs(world))[0]?.fullCommand).toMatch(kind === 'codex' ? /sh talk/ : /^sh talk$/);
  expect(await world.pane('a')).toMatchObject({ jobs: 1, agent: { status: 'idle' } });
  expect(await world.run('jobs', 'log', 'j1')).toEqual({ code: 0, stdout: '', stderr: 'sarkos: No output yet\n' });

  const followed = world.sarkos('jobs', 'log', 'j1', '-f');
  speak();
  // A Codex with a server of its own gives a job's later output only when the job ends.
  if (!flag) await expect.poll(() => world.sarkos('jobs', 'log', 'j1')).toBe('later\n');
  end();
  await expect.poll(() => jobs(world)).toMatchObject([{ running: false, exitCode: 3 }]);
  expect(await followed).toMatch(/^later\nlast\n/);
  expect(await world.sarkos('jobs', 'log', 'j1')).toMatch(/^later\nlast\n/);
  await world.reaches('a', 'idle');

  gate(world, 'serve', { before: 'echo $$ > pid' });
  await world.say('a', background('sh serve'));
  await expect.poll(async () => (await world.pane('a'))?.jobs).toBe(1);
  const finishTurn = gate(world, 'turn');
  await world.type('a', run('sh turn'));
  await expect.poll(() => world.agent('a')).toMatchObject({ status: 'running', tool: SCRIPTS[kind].tool });
  expect(await world.sarkos('jobs', 'stop', '--pane', 'a')).toBe('Stopped j2.\n');
  await expect.poll(() => signal(Number(world.read('project/pid')), 0)).toBe(false);
  expect(await world.pane('a')).toMatchObject({ jobs: 0, agent: { status: 'running', tool: SCRIPTS[kind].tool } });
  finishTurn();
  await expect.poll(() => world.agent('a')).toMatchObject({ status: 'idle', failedTool: null });
  expect(await world.run('jobs', 'stop', 'j2')).toMatchObject({ code: 1, stderr: 'sarkos: job j2 is not running\n' });
  expect(await world.run('jobs', 'stop')).toMatchObject({ code: 2 });
});

test.each(KINDS)('after a reboot the pane of %s names the job that was lost, once', async (kind) => {
  const world = await AgentWorld.create();
  await world.launch('a', SCRIPTS[kind].launch);
  gate(world, 'serve', { before: 'echo listening' });
  await world.say('a', SCRIPTS[kind].background('sh serve'));
  await expect.poll(() => world.sarkos('jobs')).toMatch(/j1 +p1 +a +running +sh serve/);

  await world.restartAndResume('a');

  expect((await world.pane('a'))?.restore?.reason).toMatch(/^resumed after restart.*; background jobs lost: sh serve$/);
  await world.shows('a', 'sarkos: background jobs lost: sh serve');
  expect(await jobs(world)).toMatchObject([{ state: 'lost', running: false }]);
  expect(await world.sarkos('jobs', 'log', 'j1')).toContain('listening');
  await world.restartAndResume('a');
  expect((await world.pane('a'))?.restore?.reason).not.toContain('lost');

  await world.sarkos('forget', 'a');
  expect(JSON.stringify([await world.events(), await jobs(world)])).not.toContain('sh serve');
  await world.sarkos('journal', 'verify');
});

test('following a job of Codex calls no model, and leaves approvals to its terminal', async () => {
  const world = await AgentWorld.create();
  await world.launch('a', 'codex -s danger-full-access -a on-request');
  gate(world, 'serve');
  await world.say('a', 'BG sh serve');
  await expect.poll(async () => (await world.pane('a'))?.jobs).toBe(1);

  await world.type('a', 'RUN rm -rf made');
  await world.shows('a', 'Would you like to run');
  await world.sarkos('keys', 'a', 'Enter');
  await expect.poll(() => world.pane('a')).toMatchObject({ jobs: 1, agent: { status: 'idle' } });
  // Two turns of two requests each, and one for a title.
  expect(world.calls()).toBe(5);
});

test('a stop that fails says why, and leaves the job listed', async () => {
  const world = await AgentWorld.create();
  await world.launch('a', SCRIPTS.codex.launch);
  gate(world, 'serve');
  await world.say('a', 'BG sh serve');
  await expect.poll(async () => (await world.pane('a'))?.jobs).toBe(1);
  for (const pid of world.pids()) {
    if ((await machine.processes.get(pid))?.argv.includes('app-server')) signal(pid, 'SIGSTOP');
  }

  expect(await world.run('jobs', 'stop', 'j1')).toMatchObject({
    code: 1,
    stderr: 'sarkos: job j1 could not be stopped: Codex did not answer\n',
  });
  expect(await jobs(world)).toMatchObject([{ id: 'j1', running: true }]);
});

test('a command is shown without its shell wrapper', () => {
  expect(unwrap("/bin/zsh -lc 'npm run dev -- --port 3000'")).toBe('npm run dev -- --port 3000');
  expect(unwrap('bash -c "make test"')).toBe('make test');
  expect(unwrap("bash -c 'a' && b 'c'")).toBe("bash -c 'a' && b 'c'");
});
