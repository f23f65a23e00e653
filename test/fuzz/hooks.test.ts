import fc from 'fast-check';
import { expect, test } from 'vitest';
import { agents } from '../../src/agents/index.ts';
import { readReport } from '../../src/daemon/pane/status-report.ts';
import { Activity, parseFact } from '../../src/journal/events.ts';
import { runs } from '../projector/generators/runs.ts';

const or = (...likely: string[]) =>
  fc.oneof({ weight: 4, arbitrary: fc.constantFrom(...likely) }, fc.jsonValue({ maxDepth: 1 }));
const id = '0198c0de-1234-4abc-8def-0123456789ab';
const payload = fc.record(
  {
    hook_event_name: or('SessionStart', 'SessionEnd', 'quit'),
    session_id: or(id, id, id, `../${id}`, `${id}\n`, '--help', ''),
    source: or('startup', 'clear', 'x'.repeat(5000)),
    reason: or('prompt_input_exit', 'other'),
    prompt: fc.constant('a secret'),
  },
  { requiredKeys: ['hook_event_name', 'session_id'] },
);

test.each(agents.filter(({ readHook }) => readHook))(
  'a $kind hook gives nothing, or a small and safe fact',
  (agent) => {
    let accepted = 0;
    const property = fc.property(fc.oneof(payload, fc.jsonValue()), (raw) => {
      const hook = agent.readHook?.(raw);
      if (!hook) return;
      accepted++;
      const fact = { type: 'hook', pane: 'p1', pid: 1, ...hook };
      expect(parseFact(fact)).toEqual(fact);
      // The id becomes a file name and an argument.
      expect(hook.sessionId).toMatch(/^\w[\w-]*$/);
      expect(JSON.stringify(hook).length).toBeLessThan(1000);
      expect(JSON.stringify(hook)).not.toContain('a secret');
    });
    fc.assert(property, runs(3000));
    expect(accepted).toBeGreaterThan(0);
  },
);

const field = fc.oneof(
  fc.constantFrom('state=working', 'state=done', 'state=constructor', 'state=__proto__', 'state=%', 'state', '='),
  fc.string({ unit: 'binary' }),
);

test('any status report gives an activity or nothing, and nothing if it is about a subagent', () => {
  const property = fc.property(fc.array(field), fc.nat(), (fields, at) => {
    expect([...Activity.options, 'done', undefined]).toContain(readReport(fields.join(':')).state);
    expect(readReport(fields.toSpliced(at % (fields.length + 1), 0, 'id=1').join(':')).task).not.toBeNull();
  });
  fc.assert(property, runs(2000));
});
