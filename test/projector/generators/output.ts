/** What programs print. Text here is bytes, one a character, so that it can be cut anywhere. */
import fc from 'fast-check';

export const utf8 = (text: string): string => Buffer.from(text).toString('latin1');
const oneOf = (...texts: string[]) => fc.constantFrom(...texts.map(utf8));
export const joined = (piece: fc.Arbitrary<string>, maxLength: number, minLength = 0): fc.Arbitrary<string> =>
  fc.array(piece, { minLength, maxLength, size: 'max' }).map((pieces) => pieces.join(''));

const ascii = fc.string({ unit: fc.constantFrom(...'abqx #;0m'), minLength: 1, maxLength: 14 });
const wide = oneOf('é', '日', '日本語', '😀', '👩‍👩‍👧', '👍🏽', '🇩🇪', '\u{1f1e9}', '❤\ufe0f', 'e\u0301');
const joiners = oneOf('\u0301', '\u200d', '\ufe0f', '\u0600', '\u00ad', '\ufeff', '🏽'.repeat(33));
const invalid = fc.constantFrom('\xff', '\x80', '\x9b', '\xc0\x9b', '\xc2', '\xe6\x97', '\xf0\x9f\x98', '\xed\xa0\x80');
const text = fc.oneof({ arbitrary: ascii, weight: 4 }, { arbitrary: wide, weight: 2 }, joiners, invalid);

const c0 = fc.oneof(
  oneOf('\r\n', '\n', '\r', '\b', '\t', '\x0e', '\x0f'),
  fc.nat(0x1f).map((code) => String.fromCharCode(code)),
);
const c1 = fc.integer({ min: 0x7f, max: 0x9f }).map((code) => utf8(String.fromCharCode(code)));

const style = oneOf(
  ...['', '0', '1', '2', '3', '4', '4:3', '4:0', '21', '7', '9', '22', '24', '27', '31', '44', '92', '39', '49'],
  ...['38;5;200', '48;2;1;2;3', '38:2::4:5:6', '58;5;9', '58:2::1:2:3', '59', '53', '38;5', '58'],
);
const sgr = fc.array(style, { minLength: 1, maxLength: 2 }).map((codes) => `\x1b[${codes.join(';')}m`);

const count = fc.oneof(fc.constant(''), fc.nat(4), fc.nat(30));
const counted = fc
  .tuple(count, oneOf(...'ABCDEFGIZ`adeXP@LMSTb', ' @', ' A', "'}", "'~"))
  .map(([n, end]) => `\x1b[${n}${end}`);
const paired = fc.tuple(count, count, oneOf('H', 'r')).map(([a, b, end]) => `\x1b[${a};${b}${end}`);
const erase = fc.tuple(oneOf('', '0', '1', '2', '3', '?', '?2'), oneOf('J', 'K')).map(([n, end]) => `\x1b[${n}${end}`);
const mode = fc
  .tuple(
    oneOf(
      ...['4', '20', '?1', '?3', '?6', '?7', '?12', '?25', '?45', '?66', '?9', '?1000', '?1002', '?1003', '?1004'],
      ...['?1006', '?1016', '?1048', '?2', '?2004', '?2026', '?2031'],
    ),
    oneOf('h', 'l'),
  )
  .map(([name, end]) => `\x1b[${name}${end}`);
const alternate = fc.tuple(oneOf('1049', '1047', '47'), oneOf('h', 'l')).map(([name, end]) => `\x1b[?${name}${end}`);
const escapes = oneOf(
  ...[...'78DEMHc=>no~', '#8', '(0', '(B', ')0', '(A', '*0', '+K', '%G'].map((end) => `\x1b${end}`),
  ...['s', 'u', 'g', '3g', '!p', '4 q', '0 q', '1"q', '0"q', '>1u', '>15u', '<u', '=5;1u', '22t', '23t'].map(
    (end) => `\x1b[${end}`,
  ),
);
const terminator = oneOf('\x07', '\x1b\\');
const osc = fc
  .tuple(oneOf('0;one', '2;日本', '2;', '8;;http://a', '8;id=1;http://b', '8;;', '7501;state=idle'), terminator)
  .map(([body, end]) => `\x1b]${body}${end}`);
const fragment = oneOf(
  '\x1b',
  '\x1b[',
  '\x1b[3',
  '\x1b]2;',
  '\x1b]8;;',
  '\x1bP',
  '\x1bPq',
  '\x1b_G',
  '\x1b\\',
  '\x1b(',
);

export const output = joined(
  fc.oneof(
    { arbitrary: text, weight: 10 },
    { arbitrary: c0, weight: 4 },
    { arbitrary: counted, weight: 3 },
    { arbitrary: escapes, weight: 3 },
    { arbitrary: sgr, weight: 2 },
    { arbitrary: mode, weight: 2 },
    ...[c1, paired, erase, alternate, osc, fragment],
  ),
  25,
);

const plainLine = fc
  .tuple(
    joined(
      fc.oneof({ arbitrary: text, weight: 4 }, sgr, oneOf('\r', '\t', '\b', '\x07', '\x1b[K', '\x1b[1K', '\x1b[2K')),
      3,
    ),
    oneOf('\r\n', '\r\n', '\r\n', '\n'),
  )
  .map(([line, end]) => line + end);

/** Enough lines, of the kind that a build prints, to overflow a small screen and its scrollback. */
export const flood = joined(plainLine, 50, 15);

export const QUERIES = [
  ...['c', '0c', '>c', '5n', '6n', '?6n', '?996n', '>q', '>0q', '?u', '18t', '4$p', '?2026$p'].map(
    (end) => `\x1b[${end}`,
  ),
  ...['10', '11', '12', '7501'].flatMap((code) => [`\x1b]${code};?\x07`, `\x1b]${code};?\x1b\\`]),
  '\x1bP$qm\x1b\\',
];

/** Whole sequences only, so that each means what it would alone. */
export const wellFormed = fc.oneof(ascii, wide, sgr, paired, osc, oneOf('\r\n'), fc.constantFrom(...QUERIES));

/** Where to cut something whose length is not yet known. */
export const cuts = fc.oneof(fc.array(fc.nat(), { maxLength: 12 }), fc.constant('everywhere' as const));
export type Cuts = number[] | 'everywhere';

export function chunksOf(bytes: string, at: Cuts): string[] {
  if (at === 'everywhere') return [...bytes];
  const starts = [0, ...at.map((each) => each % (bytes.length + 1))].sort((a, b) => a - b);
  return starts.map((start, index) => bytes.slice(start, starts[index + 1]));
}
