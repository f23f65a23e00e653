import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { lastLines, readContents } from '../../src/frontends/cli/import/pane-contents.ts';
import { World } from '../world/world.ts';
import { packContents, paneLine, plainWindow, SAVE, windowLine } from './saves.ts';

test('a malformed file is named with the place, and nothing is imported', async () => {
  const world = new World();
  await world.sarkos('start');
  const good = `${plainWindow('s', 0, 'fine', world.project).join('\n')}\n\n`;
  const cases: [file: string, content: string, place: string][] = [
    [SAVE, `${good}nonsense`, ', line 4'],
    [SAVE, `${good}pane\ts\t1`, ', line 4'],
    [SAVE, good + paneLine('s', 1, 0, '/'), ', line 4'],
    [SAVE, good + paneLine('s', 0, 0, '/'), ', line 4'],
    [SAVE, good + plainWindow('s', 1, 'w', 'relative').join('\n'), ', line 4'],
    [SAVE, `${good}${paneLine('s', 1, 0, '/')}\n${windowLine('s', 1, 'w', 'b25d,80x24,0,0{')}`, ', line 5'],
    [SAVE, '\n', ''],
    [`${SAVE}.ai-sessions`, '\ns|0|0|claude', ', line 2'],
    [`${SAVE}.ai-sessions`, 's|0|0|claude|/|--dangerously-skip-permissions', ', line 1'],
    ['.tmux/resurrect/assistant-sessions.json', '{\n"sessions": [\n{oops', ', line 3'],
    ['.tmux/resurrect/assistant-sessions.json', '{"sessions": [{"pane": "s"}]}', ', entry 1'],
    ['.tmux/resurrect/pane_contents.tar.gz', 'no archive', ''],
  ];
  for (const [file, content, place] of cases) {
    world.write(SAVE, good);
    const path = world.write(file, content);
    expect(await world.run('import', 'tmux')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`${path}${place}: `),
    });
    rmSync(path);
  }
  expect(await world.ls()).toEqual([]);
});

test.each(['pax', process.platform === 'darwin' ? 'gnutar' : 'gnu'])('a long name in a %s archive', (format) => {
  const world = new World();
  const save = world.write(SAVE, '');
  const texts = { [`${'é'.repeat(70)}:0.0`]: 'long\n', 's:1.0': 'short\n' };
  packContents(world, save, texts, format);
  const found = readContents(join(dirname(save), 'pane_contents.tar.gz'));
  for (const [address, text] of Object.entries(texts)) expect(String(found.get(address))).toBe(text);
});

test('too much text loses its oldest lines', () => {
  expect(String(lastLines(Buffer.from('first\nsecond\nthird\n'), 9))).toBe('third\n');
});
