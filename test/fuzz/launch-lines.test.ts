import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as claude from '../../src/agents/claude/arguments.ts';
import * as codex from '../../src/agents/codex/arguments.ts';
import { runs } from '../projector/generators/runs.ts';
import { expectCheap, filled } from './cost.ts';

/** Linux's limit on one argument. */
const LONGEST_WORD = 128 << 10;

describe.each(Object.entries({ claude, codex }))(
  'a launch line of %s',
  (_, { FLAGS, parse, bypasses, withoutBypass }) => {
    const known = fc.constantFrom(...FLAGS.keys());
    const value = fc.constantFrom(
      'x',
      '',
      'a b',
      'never',
      'danger-full-access',
      'bypassPermissions',
      'instructions=be',
    );
    const odd = fc.constantFrom(
      '-',
      '--',
      '--new',
      '--new=1',
      '-z',
      '-c',
      '--system-prompt',
      '--permission-mode',
      '--yolo',
    );
    const glued = fc
      .tuple(known, fc.constantFrom('', '='), fc.oneof(value, known, fc.string()))
      .map((parts) => parts.join(''));
    const anyLine = fc.array(fc.oneof(known, known, value, odd, glued, fc.string({ unit: 'binary' })));

    test('keeps flags that parse to themselves', () => {
      const property = fc.property(anyLine, (args) => {
        const { flags, prose } = parse(args) ?? { flags: [], prose: [] };
        expect(parse([...flags, ...prose])).toEqual({ flags, prose });
      });
      fc.assert(property, runs(5000));
    });

    test('never bypasses permissions once that is removed', () => {
      const property = fc.property(anyLine, (args) => !bypasses(withoutBypass(parse(args)?.flags ?? [])));
      fc.assert(property, runs(2000));
    });

    test('never keeps its prompt', () => {
      // After a flag with an optional or a further value, the agent itself takes the next word for that value.
      const closed = [...FLAGS].flatMap(([name, arity]) => {
        if (arity === 'none') return [[name]];
        return arity === 'one'
          ? [
              [name, 'x'],
              [name, '-x'],
            ]
          : [[name, 'x', '--new=1']];
      });
      const flags = fc.array(fc.constantFrom(...closed, ['--new'], ['--new', 'x'], ['--new=1']), { maxLength: 4 });
      const prompt = fc.oneof(
        fc
          .tuple(fc.constantFrom('', '- ', '-- ', '--see '), fc.string())
          .map(([start, end]) => [`${start}SECRET${end}`]),
        fc.tuple(known, fc.constantFrom('=', ' ', '')).map(([flag, glue]) => ['--', `${flag}${glue}SECRET`]),
      );
      const property = fc.property(flags, prompt, flags, (before, words, after) => {
        expect(JSON.stringify(parse([...before.flat(), ...words, ...after.flat()]))).not.toContain('SECRET');
      });
      fc.assert(property, runs(3000));
    });

    test.each(
      Object.entries({
        'many words': Array(200_000).fill('a'),
        'many words after --': ['--', ...Array(200_000).fill('a')],
        'many values': ['--add-dir', '-i', ...Array(200_000).fill('a')],
        'many short flags in a word': [`-${filled('h', LONGEST_WORD)}`],
        'a long setting': ['-c', filled('http_headers', LONGEST_WORD)],
        'a long blank in a setting': ['-c', `http_headers${filled(' ', LONGEST_WORD)}`],
      }),
    )('with %s is parsed in linear time', (_, args) => expectCheap(() => parse(args)));
  },
);
