import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { AgentWorld, KINDS } from '../world/agent-world.ts';
import { plainWindow, SAVE } from './saves.ts';

test("conversations resume with the shell's own keys and no call of the model, unless they run elsewhere", async () => {
  const world = await AgentWorld.create();
  const [claude, codex] = await Promise.all(
    KINDS.map(async (kind) => {
      await world.launch(`old-${kind}`, kind);
      const prompt = await world.say(`old-${kind}`);
      return { prompt, id: (await world.agent(`old-${kind}`))?.sessionId };
    }),
  );
  const windows = ['api', 'web', 'other'].flatMap((name, at) => plainWindow('work', at, name, world.project));
  world.write(SAVE, windows.join('\n'));
  const sidecar = [`work|0|0|claude|${world.project}|${claude?.id}`, '', 'work|2|0|unheard-of|/|abc'];
  world.write(`${SAVE}.ai-sessions`, `\ufeff${sidecar.join('\r\n')}\r\n`);
  const sessions = [{ pane: 'work:1.0', tool: 'codex', session_id: codex?.id, cwd: world.project, pid: '1' }];
  world.write('.tmux/resurrect/assistant-sessions.json', `\ufeff${JSON.stringify({ sessions })}`);

  // To a second daemon, the first one's agents are processes outside, as those in tmux would be.
  world.env.SARKOS_HOME = `${world.data}-2`;
  const { stderr } = await world.run('import', 'tmux');
  expect(stderr).toContain('cannot resume unheard-of');
  for (const pane of ['api', 'web']) expect(await world.comesBack(pane, 'held')).toContain('already live in process');

  await world.killAll({ reaped: true });
  rmSync(world.env.SARKOS_HOME, { recursive: true });
  const calls = world.calls();
  await world.sarkos('import', 'tmux');
  for (const pane of ['api', 'web']) await world.comesBack(pane);
  expect(await world.json('import', 'tmux')).toEqual([]);
  expect(world.calls()).toBe(calls);
  await world.holds('api', claude?.prompt ?? '');
  await world.holds('web', codex?.prompt ?? '');
});
