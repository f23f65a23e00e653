import { split } from 'shlex';
import { expect, test } from 'vitest';
import { builtIn } from '../../src/agents/index.ts';

const parse = (line: string) => builtIn(split(line)[0] ?? '')?.parse(split(line).slice(1));

test.each([
  ['gemini -m flash -yi "do it" --resume 3', '-m flash -y'],
  ['gemini --include-directories lib prompt', '--include-directories lib'],
  ['opencode ../other --prompt=go --agent plan -c --fork', '--agent plan'],
  ['copilot --fleet -i go --deny-tool write shell --resume', '--deny-tool write shell'],
])('%s keeps only %s', (line, flags) => {
  expect(parse(line)).toEqual({ flags: split(flags), prose: [], obstacle: undefined });
});

test.each(['gemini --promptInteractive=go', 'opencode --new go', `copilot --additional-mcp-config '{"key":1}'`])(
  '%s is not stored, and holds the pane',
  (line) => {
    expect(parse(line)).toMatchObject({ flags: [], obstacle: expect.stringContaining('cannot safely repeat') });
  },
);

test.each(['gemini -p go', 'gemini mcp list', 'opencode run go', 'copilot -p go'])(
  '%s holds no conversation',
  (line) => {
    expect(parse(line)).toBeNull();
  },
);
