import fc from 'fast-check';
import { expect, test } from 'vitest';
import { encodeKey } from '../../src/protocol/keys.ts';
import { runs } from '../projector/generators/runs.ts';

const modes = fc.record({ applicationCursor: fc.boolean(), kittyFlags: fc.nat(31) });
const prefixes = fc.subarray(['C-', 'M-', 'S-']);
const name = fc.constantFrom('Enter', 'Tab', 'Escape', 'Space', 'BSpace', 'Up', 'Home', 'F1', 'F12', 'PgUp', 'DC');
const character = fc.string({
  unit: fc.oneof(fc.string({ unit: 'binary', minLength: 1, maxLength: 1 }), fc.constantFrom(...'aZ-^?@ ßİ')),
  minLength: 1,
  maxLength: 1,
});

test('any name is no key, or one character or control sequence', () => {
  const base = fc.oneof(name, character, fc.string(), fc.constantFrom('constructor', '__proto__', 'BTab', '^c'));
  const property = fc.property(prefixes, base, modes, (held, key, mode) => {
    const bytes = encodeKey(held.join('') + key, mode);
    if (bytes !== null) expect(bytes).toMatch(/^(?:\x1b?.|\x1bO[A-Z]|\x1b\[(?:\d+(?:;[2-8])?)?[A-Z~u])$/su);
  });
  fc.assert(property, runs(5000));
});

test('a key means the same whatever the order and case of its modifiers', () => {
  const property = fc.property(prefixes, fc.oneof(name, character), modes, (held, key, mode) => {
    const bytes = encodeKey(held.join('') + key, mode);
    expect(bytes).not.toBeNull();
    expect(encodeKey(held.toReversed().join('').toLowerCase() + key, mode)).toBe(bytes);
  });
  fc.assert(property, runs(2000));
});
