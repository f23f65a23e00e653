import { join } from 'node:path';
import { spawn } from 'node-pty';
import { quote } from 'shlex';
import { type Benchmark, compare, inSeconds, withSarkos, withTmux } from '../rig/benchmark.ts';
import { seconds, until } from '../rig/clock.ts';
import { fillPanes, isFull, PANES } from '../rig/full-panes.ts';
import { type Multiplexer, paneName, SIZE } from '../rig/multiplexer.ts';
import { inSandbox, type Sandbox } from '../rig/sandbox.ts';

const work = 'restore 100 full panes';

const shellsUp = (box: Sandbox) => until('the shells', () => box.shells().length >= PANES.length);

async function killAndRestore(multiplexer: Multiplexer, start: () => Promise<unknown>): Promise<number> {
  await multiplexer.box.killAll();
  const time = await seconds(async () => {
    await start();
    await shellsUp(multiplexer.box);
    await until('the last history', () => isFull(multiplexer, paneName(PANES.length - 1)));
  });
  for (const pane of PANES) if (!(await isFull(multiplexer, pane))) throw new Error(`${pane} lost its history`);
  return time;
}

export const restore: Benchmark = async (rig) => {
  const sarkos = await withSarkos(rig, async (sarkos) => {
    await fillPanes(sarkos);
    return killAndRestore(sarkos, () => sarkos.run('start'));
  });
  const bare = await inSandbox(rig.scratch, (box) =>
    seconds(() => {
      for (const _ of PANES) spawn('/bin/bash', ['-l'], { ...SIZE, cwd: box.home, env: box.env });
      return shellsUp(box);
    }),
  );
  const limit = `${inSeconds(bare)} (100 bare shells)`;
  const { resurrect } = rig;
  if (!resurrect) return [{ work, sarkos: inSeconds(sarkos), tmux: 'skipped: set TMUX_RESURRECT', limit }];

  const script = (name: string) => quote(join(resurrect, 'scripts', name));
  const tmux = await withTmux(rig, async (tmux) => {
    await fillPanes(tmux);
    await tmux.run('run-shell', `${script('save.sh')} quiet`);
    return killAndRestore(tmux, async () => {
      // The script needs a server. This first pane runs no shell, so that it is not counted.
      await tmux.run('new-session', '-d', 'exec cat');
      await tmux.run('run-shell', '-b', script('restore.sh'));
    });
  });
  return [{ work, ...compare({ sarkos, tmux }, 10, inSeconds), limit }];
};
