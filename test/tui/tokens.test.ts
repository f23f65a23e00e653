import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Canvas } from '../../src/frontends/tui/draw/canvas.ts';
import { PASTE_END, PASTE_START, type Token, Tokenizer } from '../../src/frontends/tui/input/tokens.ts';
import { ReplayBuffer } from '../../src/projector/replay/replay-buffer.ts';
import { Screen } from '../../src/projector/screen/screen.ts';
import { flood, joined, output, utf8 } from '../projector/generators/output.ts';
import { runs } from '../projector/generators/runs.ts';

const SEQUENCES = [
  '\x1b[A',
  '\x1bOP',
  '\x1b[13;2u',
  '\x1b[<0;12;7M',
  '\x1b[I',
  '\x1b[?2026;2$y',
  '\x1b]11;rgb:00/11/22\x1b\\',
];
const FRAGMENTS = ['\x1b', '\x1b[', '\x1b]', '\x1b]10;', '\x1b[20', '\x07', '\\', ';', '1'.repeat(200)];
const input = joined(
  fc.oneof(
    fc.constantFrom(...SEQUENCES, ...FRAGMENTS, PASTE_START, PASTE_END),
    fc.constantFrom('a', 'é', '語', '😀').map(utf8),
    fc.nat(255).map((byte) => String.fromCharCode(byte)),
  ),
  20,
);

/** The tokens, with the pieces of each paste joined. */
function tokensOf(chunks: string[]): Token[] {
  const tokenizer = new Tokenizer();
  const tokens: Token[] = [];
  for (const token of [...chunks.flatMap((chunk) => tokenizer.read(chunk)), ...tokenizer.read('', true)]) {
    const last = tokens.at(-1);
    if (token.type !== 'paste' || token.starts || last?.type !== 'paste') tokens.push(token);
    else Object.assign(last, { bytes: last.bytes + token.bytes, ends: token.ends });
  }
  return tokens;
}

test('any input gives the same tokens however it is cut', () => {
  const property = fc.property(input, fc.infiniteStream(fc.integer({ min: 1, max: 9 })), (text, sizes) => {
    const chunks: string[] = [];
    for (let at = 0; at < text.length; ) {
      // An ESC that is read alone is the Escape key, which must not wait.
      const size = Math.max(sizes.next().value, text[at] === '\x1b' ? 2 : 1);
      chunks.push(text.slice(at, at + size));
      at += size;
    }
    expect(tokensOf(chunks)).toEqual(tokensOf([text]));
  });
  fc.assert(property, runs(5000));
});

test('the Escape key does not wait for more input', () => {
  expect(new Tokenizer().read('\x1b')).toEqual([{ type: 'key', bytes: '\x1b' }]);
});

const [COLS, ROWS] = [12, 3];
const STYLES = ['\x1b[0m', '\x1b[0;1;31m', '\x1b[0;48;2;1;2;3m', '\x1b[0;4:3;58;5;9m', '\x1b[0;4:3;58;5;7m'];
const cell = fc.record({
  text: fc.constantFrom('a', 'b', ' ', '─', '語', '😀', 'e\u0301', 'o\u0301', '👩‍💻'),
  style: fc.constantFrom(...STYLES),
  link: fc.constantFrom('', '', 'https://example.com/a', 'https://example.com/b'),
});
type Cell = { text: string; style: string; link: string };
const isWide = ({ text }: Cell) => ['語', '😀', '👩‍💻'].includes(text);
const ansiOf = ({ text, style, link }: Cell) => `${style}\x1b]8;;${link}\x07${text}`;
const BLANK: Cell = { text: ' ', style: '\x1b[0m', link: '' };
const stroke = fc.record({
  x: fc.nat(COLS - 1),
  y: fc.nat(ROWS - 1),
  cols: fc.integer({ min: 1, max: COLS }),
  cells: fc.array(cell, { maxLength: 8 }),
  restyle: fc.option(fc.constantFrom(...STYLES), { freq: 2 }),
  flush: fc.boolean(),
});
type Stroke = typeof stroke extends fc.Arbitrary<infer T> ? T : never;

/** The plain way to draw on a row, where the right half of a wide character is a cell with no text. */
function drawOn(row: Cell[], { x, cols, cells, restyle }: Stroke): void {
  const end = Math.min(COLS, x + cols);
  const laid = cells.flatMap((each) => (isWide(each) ? [each, { ...each, text: '' }] : [each]));
  for (let at = x; at < end; at++)
    row[at] = restyle ? { ...(row[at] as Cell), style: restyle } : { ...(laid[at - x] ?? BLANK) };
  for (const [at, each] of row.entries()) {
    const isCut = each.text ? isWide(each) && row[at + 1]?.text !== '' : !isWide(row[at - 1] ?? BLANK);
    const isAcrossEdge = !restyle && ((at === end - 1 && isWide(each)) || (at === end && !each.text));
    if (isCut || isAcrossEdge) row[at] = { ...each, text: ' ' };
  }
}

test('what a canvas flushes makes a terminal show what was drawn', () => {
  const property = fc.property(fc.array(stroke, { maxLength: 15, size: 'max' }), (strokes) => {
    const canvas = new Canvas(COLS, ROWS);
    const model = Array.from({ length: ROWS }, () => Array<Cell>(COLS).fill(BLANK));
    const [terminal, expected] = [new Screen(COLS, ROWS), new Screen(COLS, ROWS)];
    terminal.write(Buffer.from('left over\x1b[?7l'));
    // Each is drawn again later, as a pane is after something has covered it.
    for (const each of [...strokes, ...strokes]) {
      if (each.restyle) canvas.restyle(each.x, each.y, each.cols, each.restyle);
      else canvas.write(each.x, each.y, each.cols, [...each.cells, { ...BLANK, text: '' }].map(ansiOf).join(''));
      drawOn(model[each.y] as Cell[], each);
      if (each.flush) terminal.write(Buffer.from(canvas.flush()));
    }
    terminal.write(Buffer.from(canvas.flush()));
    expected.write(Buffer.from(model.map((row) => row.map(ansiOf).join('')).join('\r\n')));
    expect(terminal.rows()).toEqual(expected.rows());
    expect(canvas.flush()).toBe('');
  });
  fc.assert(property, runs(500));
});

test('a snapshot that leaves a flood waiting has the screen that parsing all of it gives', () => {
  const property = fc.property(fc.array(fc.oneof(flood, output), { maxLength: 6 }), (chunks) => {
    const buffer = new ReplayBuffer(1000);
    const whole = new Screen(120, 40);
    for (const [index, chunk] of ['\x1b[31mline\r\n'.repeat(12_000), ...chunks].entries()) {
      const data = Buffer.from(chunk, 'latin1');
      buffer.apply({ type: 'output', pane: 'p1', data, seq: index + 1, time: 0 });
      whole.write(data);
      expect(buffer.peek().rows()).toEqual(whole.rows());
      if (!index) expect(buffer.history.end).toBe(0);
    }
    expect(buffer.peek().save()).toEqual(buffer.settle().save());
  });
  fc.assert(property, runs(20));
});
