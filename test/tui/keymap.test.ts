import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { COMMANDS } from '../../src/frontends/desk/commands.ts';
import { keyName } from '../../src/frontends/desk/key-names.ts';
import { Keymap } from '../../src/frontends/desk/keymap.ts';
import { ROOT } from '../world/world.ts';

test.each<[Record<string, string | string[]>, string]>([
  [{ zoom: 'Hyper-z' }, 'keys.zoom: "Hyper-z" is not a key'],
  [{ constructor: 'z' }, 'keys.constructor: there is no such command'],
  [{ prefix: 'a' }, 'keys.prefix: "a" is needed for typing'],
  [{ prefix: 'enter' }, 'keys.prefix: "Enter" is needed for typing'],
  [{ prefix: '' }, 'keys.prefix: expected one key'],
  [{ prefix: ['C-a', 'C-b'] }, 'keys.prefix: expected one key'],
  [{ help: 'q', zoom: 'q' }, 'keys.zoom: "q" is given to help already'],
])('the binding %j is refused, and the default stays', (settings, problem) => {
  const keymap = new Keymap(settings);
  expect(keymap.problems).toEqual([expect.stringContaining(problem)]);
  expect(keymap.chordOf('zoom')).toBe('Ctrl-\\ z');
});

test.each([
  ['BTab', '\x1b[Z'],
  ['S-Tab', '\x1b[9;2u'],
  ['C-Space', '\0'],
  ['^G', '\x07'],
  ['M-z', '\x1bz'],
  ['pgdn', '\x1b[6~'],
])('a binding to %s fits what a terminal sends', (name, bytes) => {
  expect(new Keymap({ zoom: name }).commandFor(keyName(bytes) ?? '')).toBe('zoom');
});

test('the docs name every command', () => {
  const page = readFileSync(join(ROOT, 'docs/tui.md'), 'utf8');
  expect(Object.keys(COMMANDS).filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});
