import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Mark, type Retention, retain } from '../../src/projector/replay/retention.ts';
import { runs } from './generators/runs.ts';

const MIB = 1 << 20;

test('a pane that has printed little keeps all its events', () => {
  const retention = retain(retain(undefined, { seq: 5, bytes: 100 }), { seq: 9, bytes: 2 * MIB });
  expect(retention.trimmed).toEqual({ seq: 0, bytes: 0 });
});

test('at most eight checkpoints and two mebibytes are kept, with a checkpoint to fall back on', () => {
  const growth = fc.array(fc.oneof(fc.nat(1000), fc.nat(3 * MIB)), { maxLength: 30, size: 'max' });
  const property = fc.property(growth, (steps) => {
    let retention: Retention | undefined;
    let latest: Mark = { seq: 0, bytes: 0 };
    for (const step of steps) {
      const before = retention;
      latest = { seq: latest.seq + 1, bytes: latest.bytes + step };
      retention = retain(before, latest);
      const { marks, trimmed } = retention;
      expect(marks.length).toBeLessThanOrEqual(8);
      expect(marks.slice(-2)).toEqual([...(before?.marks.slice(-1) ?? []), latest]);
      expect(latest.bytes - trimmed.bytes).toBeLessThanOrEqual(2 * MIB);
      expect(trimmed.seq).toBeGreaterThanOrEqual(before?.trimmed.seq ?? 0);
      expect([{ seq: 0, bytes: 0 }, ...marks]).toContainEqual(trimmed);
    }
  });
  fc.assert(property, runs(100));
});
