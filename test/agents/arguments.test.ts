import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import * as claude from '../../src/agents/claude/arguments.ts';
import * as codex from '../../src/agents/codex/arguments.ts';
import { builtIn } from '../../src/agents/index.ts';
import { KINDS, PROGRAMS } from '../world/agent-world.ts';
import { World } from '../world/world.ts';

describe.each(KINDS)('%s', (kind) => {
  const { FLAGS, COMMANDS } = { claude, codex }[kind];
  const print = (...args: string[]) => {
    const [file = '', ...first] = kind === 'codex' ? [process.execPath, PROGRAMS.codex] : [PROGRAMS.claude];
    return execFileSync(file, [...first, ...args], { env: new World().env, encoding: 'utf8' });
  };

  test("its table of flags and commands agrees with the program's own help", () => {
    const help = print('--help') + (kind === 'codex' ? print('resume', '--help') : '');
    const flags = [...help.matchAll(/^ {2,6}(-[\w-]+(?:, -[\w-]+)*)(?: ([<[]\S+))?/gm)];
    expect(flags.length).toBeGreaterThan(20);
    for (const [, names = '', value = ''] of flags) {
      const arity = value.includes('...') ? 'many' : ({ '<': 'one', '[': 'optional' }[value[0] ?? ''] ?? 'none');
      for (const name of names.split(', ')) expect([name, FLAGS.get(name)]).toEqual([name, arity]);
    }
    const listed = (help.split('Commands:')[1]?.split(/^\w/m)[0] ?? '').match(/(?<=^ {2})[a-z][\w|-]+/gm) ?? [];
    expect(listed.flatMap((name) => name.split('|')).filter((name) => !COMMANDS.includes(name))).toEqual(
      kind === 'codex' ? ['resume', 'fork'] : [],
    );
    expect(print('--version')).toContain(builtIn(kind)?.testedVersion);
  });
});

test.each([
  [
    ['--add-dir', 'a', 'b', '--model=x', 'do it'],
    ['--add-dir', 'a', 'b', '--model=x'],
  ],
  [
    ['fix it', '-c', '--fork-session', '-w', 'tree', '--effort', 'high'],
    ['--effort', 'high'],
  ],
  [['-r', 'id', '--session-id', 'other', '--', '--model'], []],
  [
    ['-cd', '--verbose'],
    ['-d', '--verbose'],
  ],
  [['- a list as a prompt', '--brand-new'], ['--brand-new']],
])('claude %j keeps %j', (args, flags) => {
  expect(claude.parse(args)).toEqual({ flags, prose: [], obstacle: undefined });
});

test.each([
  [
    ['resume', '--last', '-m', 'x', 'go on'],
    ['-m', 'x'],
  ],
  [['-C', 'sub', '-i', 'a.png', 'b.png', '--search', 'look'], ['--search']],
  [['fork', 'id', '-sread-only', 'prompt'], ['-sread-only']],
])('codex %j keeps %j', (args, flags) => {
  expect(codex.parse(args)).toMatchObject({ flags, obstacle: undefined });
});

test('a word after an unknown flag is never repeated, since it may be a prompt', () => {
  expect(claude.parse(['--brand-new', 'word'])).toMatchObject({
    flags: [],
    obstacle: expect.stringContaining('--brand-new'),
  });
});

test('a run that holds no conversation in the terminal is not an agent', () => {
  expect([claude.parse(['-p', 'x']), claude.parse(['mcp', 'list']), codex.parse(['-m', 'x', 'exec', 'y'])]).toEqual([
    null,
    null,
    null,
  ]);
});

test("removing Codex's bypass overrides both of its halves", () => {
  expect(codex.withoutBypass(['-s', 'danger-full-access', '-a', 'never', '--search']).join(' ')).toBe(
    '--search -s workspace-write -a on-request',
  );
  expect(codex.bypasses(['-s', 'read-only', '-a', 'never'])).toBe(false);
});
