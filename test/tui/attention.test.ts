import { expect, test } from 'vitest';
import { AttentionRound } from '../../src/frontends/attention-round.ts';
import { terminalNotice } from '../../src/frontends/terminal-notice.ts';
import type { PaneView } from '../../src/projector/views.ts';
import { AgentWorld } from '../world/agent-world.ts';
import { hasTmux } from '../world/tmux.ts';
import { User } from './user.ts';

const [FOCUS_IN, FOCUS_OUT] = ['\x1b[I', '\x1b[O'];

test.skipIf(!hasTmux)(
  'an agent that finishes out of sight is marked, announced and next after those that wait',
  async () => {
    const world = await AgentWorld.create();
    await world.open('shell');
    await world.launch('quick', 'claude --permission-mode default --allowedTools Bash');
    await world.launch('asking', 'claude --permission-mode default');
    const args = ['attach', 'shell'];
    const user = await User.at(world, { cols: 120, args, before: 'unset TMUX; export SSH_TTY=x TERM=xterm-ghostty' });
    const desktop = await User.at(world, { name: 'desktop', args, before: 'export DISPLAY=:9999' });
    const [output, onDesktop] = [user.record(), desktop.record()];
    const notices = (text: string) => text.match(/\x1b](9|99|777);[^\x07]*/g) ?? [];

    const takeTurn = async (file: string) => {
      await world.type('quick', `BASH: until test -e ${file}; do sleep 0.1; done`);
      await expect.poll(user.sidebar).toMatch(/● quick +claude running\n. +Bash/);
      world.write(`project/${file}`, '');
      await world.reaches('quick', 'idle');
    };

    await takeTurn('hidden');
    await expect.poll(user.sidebar).toMatch(/✓ quick +claude finished/);
    await expect.poll(() => notices(output())).toEqual([expect.stringContaining('777;notify;quick: claude finished;')]);
    await world.type('asking', 'BASH: touch made');
    await expect.poll(user.status).toContain('a needs you (1) finished (1)');
    user.command('Space');
    await user.sees(/◆ asking .*waiting.*\n.*✓ quick .*finished/);

    user.keys('C-c');
    user.command('a');
    await expect.poll(user.sidebar).toMatch(/▌.*◆ asking/);
    user.command('a');
    await expect.poll(user.sidebar).toMatch(/▌.*○ quick +claude idle/);

    await takeTurn('watched');
    await expect.poll(() => world.agent('quick')).toMatchObject({ unseen: false });
    user.keys('-l', FOCUS_OUT);
    await takeTurn('unfocused');
    await expect.poll(user.status).toMatch(/quick +finished/);
    user.keys('-l', FOCUS_IN);
    await expect.poll(() => world.agent('quick')).toMatchObject({ unseen: false });
    expect(onDesktop()).toContain('finished');
    expect(notices(onDesktop())).toEqual([]);
  },
);

test('an agent that asks again comes before those that have finished, and one left waiting does not', () => {
  const round = new AttentionRound();
  const next = (focus: string, states: Record<string, string>) => {
    const panes = Object.entries(states).map(
      ([id, status]) => ({ id, agent: { status, unseen: status === 'idle' } }) as PaneView,
    );
    round.update(new Map(panes.map((pane) => [pane.id, pane])));
    return round.next(panes, focus)?.id;
  };
  const states = { start: 'running', done: 'idle', a: 'waiting', b: 'waiting' };
  expect(next('start', states)).toBe('a');
  expect(next('a', { ...states, a: 'running' })).toBe('b');
  expect(next('b', states)).toBe('a');
  expect(next('a', states)).toBe('done');
});

const notice = { title: '4;a\x07', body: 'b;\x1b]52;c\x9c', panes: [] };
const line = String.raw`4;a\x07: b;\e]52;c\x9c`;

test.each([
  [{ TERM: 'xterm-kitty' }, `\x1b]99;e=1;${Buffer.from(line).toString('base64')}\x1b\\`],
  [{ TERM: 'foot' }, `\x1b]777;notify;${String.raw`4,a\x07;b,\e]52,c\x9c`}\x07`],
  [{ TERM: 'xterm-256color' }, `\x1b]9;Sarkos: ${line}\x07`],
  [{ TERM: 'tmux-256color', TMUX: 'x' }, `\x1bPtmux;\x1b\x1b]9;Sarkos: ${line}\x07\x1b\\`],
  [{ TERM: 'linux' }, '\x07'],
])('a notice for %j is one sequence, whose text stays text', (env, sequence) => {
  expect(terminalNotice(notice, env)).toBe(sequence);
});
