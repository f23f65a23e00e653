import { join } from 'shlex';
import { expect, test } from 'vitest';
import { AgentWorld } from '../world/agent-world.ts';

const DECLARATION = `[agents.notes]
program = "notes"
resume = ["--open={id}"]
keep_options = ["--model"]
`;

/** A user with an agent of their own, which logs each start and reports each line typed at it as its conversation. */
async function withDeclaredAgent(): Promise<AgentWorld> {
  const world = await AgentWorld.create();
  const script = `#!/bin/sh
echo "$*" >>"$HOME/starts"
[ "$1" = --open=second ] && ${join(world.cli)} report second
while read -r line; do
  case $line in
    quit) exit ;;
    nested) echo inner | notes tool ;;
    *) ${join(world.cli)} report -- "$line"; echo "$line: status $?" ;;
  esac
done`;
  world.write('bin/notes', script, 0o755);
  world.configure(DECLARATION);
  return world;
}

async function report(world: AgentWorld, pane: string, id: string, status = 0): Promise<void> {
  await world.type(pane, id);
  await world.shows(pane, `${id}: status ${status}`);
}

test('a declared agent comes back with the id that it reported last, and without its prompt', async () => {
  const world = await withDeclaredAgent();
  for (const pane of ['a', 'b', 'silent']) {
    await world.open(pane);
    await world.type(pane, 'notes --model small --ask "a prompt" another');
  }
  for (const id of ['first', 'second']) await report(world, 'a', id);
  await report(world, 'b', 'other');
  await report(world, 'a', '--yolo', 1);
  await world.type('a', 'nested');
  await world.shows('a', 'inner: status 1');
  world.write('starts', '');

  await world.restartAndResume('a', 'b');
  expect(await world.comesBack('silent', 'held')).toContain('does not say which conversation');
  expect(world.read('starts').trim().split('\n').sort()).toEqual([
    '--open=other --model small',
    '--open=second --model small',
  ]);
  await world.type('b', 'quit');
  await expect.poll(() => world.agent('b')).toBeNull();
  await world.command('b', `${join(world.cli)} report stray`);
  await world.shows('b', 'no declared agent is running');

  world.configure('');
  await world.restart();
  expect(await world.comesBack('a', 'held')).toContain('notes is not declared');
  world.configure(DECLARATION);
  await world.restartAndResume('a');
  expect(await world.agent('a')).toMatchObject({ sessionId: 'second' });
});

test('a bad declaration is reported, and spoils no other', async () => {
  const world = await withDeclaredAgent();
  world.configure(`${DECLARATION}[agents.half]\nprogram = "half"\nresume = ["--last"]\n[agents."a b"]\nenabled = 1`);
  await world.open('a');
  await world.type('a', 'notes');
  await report(world, 'a', 'one');
  const { problems } = await world.status();
  expect(problems.join('\n')).toMatch(
    /agents.half.resume: expected arguments.*agents.a b.*agents.half: expected both/s,
  );
});

test('an agent that is turned off is not followed or run again, and its record waits', async () => {
  const world = await AgentWorld.create();
  await world.launch('old', 'claude');
  const prompt = await world.say('old');
  world.configure('restore.rerun = ["claude"]\n[agents.claude]\nenabled = false');
  await world.restart();
  expect(await world.comesBack('old', 'held')).toContain('claude is turned off');

  await world.open('typed');
  await world.command('typed', 'echo "[$CLAUDE_CODE_PLUGIN_DIRS]"');
  await world.shows('typed', '[]');
  await world.type('typed', 'claude typed-words');
  await world.sarkos('new', '--name', 'given', '--rerun', '--', 'claude', 'given-words');
  for (const pane of ['typed', 'given']) {
    await world.shows(pane, `ack: ${pane}-words`);
    expect(await world.agent(pane)).toBeNull();
  }

  world.configure('restore.rerun = ["claude"]');
  await world.restartAndResume('old');
  for (const pane of ['typed', 'given']) expect(await world.comesBack(pane, 'shell')).toBe('a new shell in its folder');
  await world.holds('old', prompt);
});

test('a declared script that cannot run by itself comes back under its interpreter', async () => {
  const world = await withDeclaredAgent();
  world.write('project/notes', world.read('bin/notes'));
  await world.open('a');
  await world.type('a', 'sh notes');
  for (const id of ['first', 'second']) await report(world, 'a', id);
  world.write('bin/notes', '');

  await world.restartAndResume('a');
  expect(world.read('starts')).toBe('\n--open=second\n');
});
