import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { streamOf } from '../../src/journal/keys.ts';
import { BLANK } from './disk.ts';
import { Life } from './life.ts';
import { open, print } from './workload.ts';

setFlagsFromString('--expose-gc');
const collectGarbage: () => void = runInNewContext('gc');

function megabytesInUse(): number {
  // Buffers are freed in the background after one collection, and the next waits for that.
  collectGarbage();
  collectGarbage();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return (heapUsed + arrayBuffers) / 2 ** 20;
}

const output = (bytes: number) => () => ({ type: 'output', pane: 'p1', data: Buffer.alloc(bytes, 'x') }) as const;

test.each([
  { what: 'a flood', count: 800, fact: output(256 << 10) },
  { what: 'a spinner', count: 500_000, fact: output(4) },
  { what: 'notes', count: 600_000, fact: () => ({ type: 'pane.noted', pane: 'p1', text: 'note' }) as const },
])('while the disk fails, $what takes bounded memory and costs other panes nothing', async ({ count, fact }) => {
  const life = new Life(BLANK, { control: [], screens: {}, acknowledged: 0 }, 1);
  const story = async () => {
    await life.start();
    life.disk.failsUntil = Infinity;
    for (const pane of ['p1', 'p2']) open(life, pane);
    print(life, 'p2', 'quiet');
    await life.acknowledge();
    const before = megabytesInUse();
    for (let n = 0; n < count; n++) life.recorder.record(fact());
    expect(megabytesInUse() - before).toBeLessThan(40);
    life.disk.failsUntil = 0;
    await life.clock.sleep(2000);
  };
  await life.clock.run(story());

  const next = new Life(life.disk.image(), life.ledger, 1);
  const check = async () => {
    await next.start();
    expect(next.recorder.manifest).toEqual(life.recorder.manifest);
    expect((await next.read('p2')).text).toContain('quiet');
    const types = new Set<string>();
    for await (const { type } of next.recorder.reader.events(streamOf('p1'))) types.add(type);
    expect([...types].slice(0, 2)).toEqual(['pane.started', 'output.dropped']);
    expect(next.damage).toEqual([]);
  };
  await next.clock.run(check());
});
