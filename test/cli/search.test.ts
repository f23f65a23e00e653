import { expect, test } from 'vitest';
import { World } from '../world/world.ts';

test('search finds text across styles, wraps, panes and restarts, at the line where capture has it', async () => {
  const world = new World();
  await world.sarkos(
    'new',
    '--name',
    'a',
    '--size',
    '20x5',
    '--',
    'sh',
    '-c',
    'printf "0123456789012345 Ne\\033[31medle\\033[m (1+1)\\n"; seq 2000',
  );
  await world.shows('a', '2000');
  await world.restart();
  await world.sarkos('new', '--name', 'b', '--', 'printf', 'hay\\nneedle\\n');
  await world.shows('b', 'needle');

  expect(await world.json('search', 'needle')).toEqual([
    { pane: 'p1', name: 'a', line: 1, text: '0123456789012345 Needle (1+1)' },
    { pane: 'p2', name: 'b', line: 2, text: 'needle' },
  ]);
  expect(await world.sarkos('search', 'Needle (1+1)')).toBe('p1  a  1  0123456789012345 Needle (1+1)\n');
  expect(await world.json('search', '31m')).toEqual([]);
  expect(await world.json('search', '1999')).toMatchObject([
    { line: (await world.history('a')).split('\n').indexOf('1999') + 1 },
  ]);
});
