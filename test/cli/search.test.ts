import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sift } from '../../src/daemon/replay/sift.ts';
import { encode } from '../../src/journal/codec.ts';
import { PAGE_ROWS } from '../../src/projector/replay/history.ts';
import { search, sieveOf } from '../../src/projector/replay/search.ts';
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

test('passing over the rows of a stored page that cannot match changes no result', () => {
  const letters = ['a', 'A', 'k', 'K', '\u212a', 's', 'ſ', 'é', 'É', '日', '😀', ' ', '+', '.', 'm', '0'];
  const text = (pieces: string[], maxLength: number) =>
    fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength }).map((parts) => parts.join(''));
  const fillers = ['x'.repeat(40), 'y'.repeat(300), '\x1b[0;31m', '\x1b]8;;file:///a\x1b\\'];
  const row = fc
    .tuple(fc.constantFrom(' ', ' ', ' ', '+'), text([...letters, ...fillers], 8))
    .map((parts) => parts.join(''));
  const page = fc.array(row, { minLength: PAGE_ROWS, maxLength: PAGE_ROWS });
  const range = { start: 0, end: 2 * PAGE_ROWS };
  fc.assert(
    fc.property(page, page, text(letters, 3), (first, second, wanted) => {
      const sifted = [first, second].map((rows) => sift(encode('', rows), sieveOf(wanted)));
      expect(search(sifted, wanted, range)).toEqual(search([first, second], wanted, range));
    }),
  );
});
