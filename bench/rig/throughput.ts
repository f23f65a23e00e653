import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { spawn } from 'node-pty';
import { compare, inSeconds, onBoth, type Rig, type Row } from './benchmark.ts';
import { seconds, until } from './clock.ts';
import { paneName, SIZE } from './multiplexer.ts';
import { inSandbox, type Sandbox } from './sandbox.ts';

const LAST_LINE = 'the-last-line';

/** `modes` are the arguments of `stty` under which such a program writes. */
export type Stream = { work: string; goal?: number; bytes: Buffer; modes: string };

/** Times a file from the start of `cat` until its last line is on screen. */
export async function throughput(rig: Rig, { work, goal, bytes, modes }: Stream): Promise<Row> {
  const file = join(rig.scratch, 'stream');
  writeFileSync(file, Buffer.concat([bytes, Buffer.from(`\x1b[0m\r\n${LAST_LINE}\r\n`)]));
  // Answers to the stream's queries are read and dropped: unread they would fill the PTY, or be typed into the shell.
  const script = `stty ${modes}; cat </dev/tty >/dev/null & mkfifo gate; read _ <gate; cat '${file}'; : >written; wait`;

  const time = async (box: Sandbox, isShown: () => boolean | Promise<boolean>) => {
    await until('the script', () => existsSync(box.path('gate')));
    return seconds(async () => {
      await writeFile(box.path('gate'), '\n');
      // Asking for the screen any sooner would take processor time from the contestant.
      await until('the end of cat', () => existsSync(box.path('written')));
      await until('the last line', isShown);
    });
  };

  const costs = await onBoth(rig, async (multiplexer) => {
    const pane = paneName(0);
    await multiplexer.open(pane);
    await multiplexer.type(pane, `sh ${multiplexer.box.write('play', script)}`);
    return time(multiplexer.box, async () => (await multiplexer.screen(pane)).includes(LAST_LINE));
  });
  const bare = await inSandbox(rig.scratch, (box) => {
    let tail = '';
    spawn('/bin/sh', ['-c', script], { ...SIZE, cwd: box.home, env: box.env, encoding: 'latin1' }).onData((data) => {
      tail = tail.slice(-32) + data.slice(-32);
    });
    return time(box, () => tail.includes(LAST_LINE));
  });
  rmSync(file);
  return { work, ...compare(costs, goal, inSeconds), limit: `${inSeconds(bare)} (bare PTY)` };
}
