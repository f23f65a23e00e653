import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, World } from '../world/world.ts';

const FIXTURE = join(ROOT, 'test/fixtures/format-1');

test('a journal of format 1 opens whole: layout, conversations, screens and scrollback', async () => {
  const world = new World();
  cpSync(join(FIXTURE, 'journal'), join(world.data, 'journal'), { recursive: true });
  const expected = JSON.parse(readFileSync(join(FIXTURE, 'expected.json'), 'utf8'));
  await world.sarkos('journal', 'verify');
  expect(await world.json('history')).toMatchObject(expected.history);

  await world.sarkos('start');

  expect((await world.status()).problems).toEqual([]);
  expect(await world.ls()).toMatchObject(expected.panes);
  const [old] = (await world.sarkos('capture', 'text', '--history', '--ansi')).split(
    /^.*── restored after restart(?![\s\S]*── restored)/m,
  );
  expect(old).toBe(expected.text);
});
