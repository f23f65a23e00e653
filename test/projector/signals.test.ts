import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DEFAULT_COLORS, withAnswers } from '../../src/projector/replay/answers.ts';
import { type Signal, scan, scanBytes } from '../../src/projector/replay/signals.ts';
import { Screen } from '../../src/projector/screen/screen.ts';
import { chunksOf, cuts, joined, output, QUERIES, utf8, wellFormed } from './generators/output.ts';
import { runs } from './generators/runs.ts';

function scanAll(chunks: string[]): { signals: Signal[]; asking: boolean[] } {
  let carry = '';
  const scans = chunks.map((chunk) => {
    const scanned = scanBytes(carry, Buffer.from(chunk, 'latin1'));
    carry = scanned.carry;
    return scanned;
  });
  return { signals: scans.flatMap(({ signals }) => signals), asking: scans.map(({ asks }) => asks) };
}

/** As the daemon does it: only the chunks in which the scan finds a query are folded with answers. */
function answersTo(chunks: string[]): string {
  const screen = new Screen(20, 4);
  const { asking } = scanAll(chunks);
  let answers = '';
  for (const [index, chunk] of chunks.entries()) {
    const write = () => screen.write(Buffer.from(chunk, 'latin1'));
    if (asking[index]) answers += withAnswers(screen, DEFAULT_COLORS, write);
    else write();
  }
  return answers;
}

const countOf = (answers: string) => answers.match(/\x1b[[\]P]/g)?.length ?? 0;

test('the same signals and queries are found however the output was chunked', () => {
  const property = fc.property(joined(fc.oneof(output, wellFormed), 6), cuts, (bytes, at) => {
    const whole = scan('', bytes);
    const { signals, asking } = scanAll(chunksOf(bytes, at));
    expect(signals).toEqual(whole.signals);
    expect(asking.includes(true)).toBe(whole.asks);
  });
  fc.assert(property, runs(600));
});

test('each query gets exactly one answer, however the output was chunked', () => {
  const property = fc.property(fc.array(wellFormed), cuts, (pieces, at) => {
    const answers = answersTo(chunksOf(pieces.join(''), at));
    expect(countOf(answers)).toBe(pieces.filter((piece) => QUERIES.includes(piece)).length);
    expect(answers).toBe(answersTo([pieces.join('')]));
  });
  fc.assert(property, runs(300));
});

test.each(QUERIES)('the query %j is not answered when it is replayed, then or later', (query) => {
  const screen = new Screen(20, 4);
  const write = () => screen.write(Buffer.from(query));
  write();
  expect(countOf(withAnswers(screen, DEFAULT_COLORS, write))).toBe(1);
  write();
  expect(withAnswers(Screen.load(screen.save()), DEFAULT_COLORS, () => undefined)).toBe('');
  expect(withAnswers(screen, DEFAULT_COLORS, () => screen.write(Buffer.from('text')))).toBe('');
});

test('a title that arrives a byte at a time is one signal', () => {
  expect(scanAll([...utf8('\x1b]2;日本\x1b\\')]).signals).toEqual([{ code: 2, text: '日本' }]);
});
