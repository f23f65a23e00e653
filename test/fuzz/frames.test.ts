import fc from 'fast-check';
import { expect, test } from 'vitest';
import { encodeFrame, FrameReader, MAX_REQUEST_BYTES } from '../../src/protocol/frames.ts';
import { runs } from '../projector/generators/runs.ts';
import { expectCheap, filled } from './cost.ts';

const REFUSAL = /^a (frame|request) /;
const read = (bytes: Buffer) => [...new FrameReader(MAX_REQUEST_BYTES).read(bytes)];

function framed(body: Uint8Array): Buffer {
  const header = Buffer.alloc(4);
  header.writeUInt32BE(body.length);
  return Buffer.concat([header, body]);
}

const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(null, undefined, true, false, 'x'.repeat(300), 'x'.repeat(70_000), Array(20).fill(0)),
    fc.oneof(fc.integer({ min: -40_000, max: 70_000 }), fc.maxSafeInteger(), fc.constant(0.5)),
    fc.string({ unit: 'grapheme', size: 'medium' }),
    fc.uint8Array({ maxLength: 400, size: 'max' }).map((bytes) => Buffer.from(bytes)),
    fc.array(tie('value')),
    fc.dictionary(fc.stringMatching(/^[a-z]{1,5}$/), tie('value'), { noNullPrototype: true, maxKeys: 20 }),
  ),
}));
const request = fc.record({ id: fc.nat(), method: fc.string(), params: value }, { noNullPrototype: true });

test('requests arrive whole and in order however the stream is cut', () => {
  const property = fc.property(fc.array(request, { maxLength: 4 }), fc.array(fc.nat(40)), (requests, sizes) => {
    const reader = new FrameReader(MAX_REQUEST_BYTES);
    let rest = Buffer.concat(requests.map(encodeFrame));
    const messages = [...sizes, Infinity].flatMap((size) => {
      const chunk = rest.subarray(0, size);
      rest = rest.subarray(size);
      return [...reader.read(chunk)];
    });
    expect(messages).toEqual(requests);
  });
  fc.assert(property, runs(300));
});

const isPlain = (item: unknown): boolean =>
  typeof item !== 'object' ||
  item === null ||
  Buffer.isBuffer(item) ||
  ([Array.prototype, Object.prototype].includes(Object.getPrototypeOf(item)) && Object.values(item).every(isPlain));

test('a damaged frame is plain data or is refused, and does not spoil the next connection', () => {
  const damaged = fc.tuple(request, fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1 })).map(([sent, hits]) => {
    const body = encodeFrame(sent).subarray(4);
    for (const [at, byte] of hits) body[at % body.length] = byte;
    return body;
  });
  const sound = { id: 64, method: 'list', params: { numbers: [64, 65, 127] } };
  const property = fc.property(fc.oneof(damaged, fc.uint8Array()), (body) => {
    let messages: unknown[] = [];
    try {
      messages = read(framed(body));
    } catch (error) {
      expect((error as Error).message).toMatch(REFUSAL);
    }
    expect(messages).toSatisfy(isPlain);
    expect(read(encodeFrame(sound))).toEqual([sound]);
  });
  fc.assert(property, runs(3000));
});

test.each(
  Object.entries({
    'an array of four billion': 'ddffffffff',
    'an array of thirty million': 'dd01c9c380',
    'a map of four billion': 'dfffffffff',
    'text of four gigabytes': 'dbffffffff',
    'large arrays within each other': 'dcffff'.repeat(1000),
    'deep nesting': `${'91'.repeat(1000)}00`,
    'millions of empty maps': `dd00400000${filled('80', 8 << 20)}`,
    'a huge integer': `c90010000042${filled('7f', 2 << 20)}`,
    'a regular expression': 'd4780092a161a0',
  }),
)('a frame with %s is refused cheaply', (_, hex) => {
  expectCheap(() => expect(() => read(framed(Buffer.from(hex, 'hex')))).toThrow(REFUSAL));
});
