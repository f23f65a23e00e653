import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { decode, encode } from '../../src/journal/codec.ts';
import type { ScreenEvent } from '../../src/journal/events.ts';
import { capture } from '../../src/projector/replay/capture.ts';
import type { Page } from '../../src/projector/replay/history.ts';
import { ReplayBuffer } from '../../src/projector/replay/replay-buffer.ts';
import { evolveScreen } from '../../src/projector/screen/evolve.ts';
import { type Row, textOf } from '../../src/projector/screen/row.ts';
import { Screen } from '../../src/projector/screen/screen.ts';
import { cuts, utf8 } from './generators/output.ts';
import { runs } from './generators/runs.ts';
import {
  eventsOf,
  floodedHistory,
  type Happening,
  rechunked,
  screenHistory,
  size,
  started,
  touched,
} from './generators/screen-history.ts';

const LIMIT = 5000;

function fold(events: ScreenEvent[], buffer = new ReplayBuffer(LIMIT)): ReplayBuffer {
  for (const event of events) buffer.apply(event);
  return buffer;
}
const replay = (...history: Happening[]) => fold(eventsOf(history));
const scrollbackOf = ({ history }: ReplayBuffer, pages: Page[] = []) =>
  [...history.pages((index) => new Map(pages).get(index))].flat();
const resultOf = (buffer: ReplayBuffer, pages: Page[] = []) => ({
  screen: buffer.settle().save(),
  scrollback: scrollbackOf(buffer, pages),
});
const textIn = (buffer: ReplayBuffer) => capture(buffer.settle(), scrollbackOf(buffer), false);

/** Each event is emulated as it comes, and every row is kept. */
function plainFold(events: ScreenEvent[], limit = LIMIT) {
  const rows: Row[] = [];
  let guarded = false;
  const scrollback = { push: (row: Row) => rows.push(row), clear: () => guarded || rows.splice(0) };
  let screen = new Screen(2, 1, scrollback);
  for (const event of events) {
    screen = evolveScreen(screen, event, scrollback);
    if (event.type === 'pane.started') guarded = event.divider !== null;
    if (event.type === 'pane.touched') guarded = false;
  }
  return { screen: screen.save(), scrollback: rows.slice(Math.max(0, rows.length - limit)) };
}

test('the same events give the same screen, whatever another pane does meanwhile', () => {
  const property = fc.property(screenHistory, screenHistory, (history, other) => {
    const first = resultOf(replay(...history));
    replay(...other).settle();
    expect(resultOf(replay(...history))).toEqual(first);
  });
  fc.assert(property, runs(150));
});

test('a checkpoint taken at any byte, and the events after it, give what a full replay gives', () => {
  const places = fc.array(fc.nat(), { minLength: 1, maxLength: 5 });
  const property = fc.property(screenHistory, places, fc.constantFrom(3, 300, LIMIT), (history, at, limit) => {
    const events = eventsOf(rechunked(history, at));
    const stops = new Set(at.map((each) => each % events.length));
    const pages: Page[] = [];
    let buffer = new ReplayBuffer(limit);
    for (const [index, event] of events.entries()) {
      buffer.apply(event);
      if (!stops.has(index)) continue;
      const stored = decode(encode('key', buffer.checkpoint())) as ReturnType<ReplayBuffer['checkpoint']>;
      pages.push(...stored.pages);
      buffer = new ReplayBuffer(limit, stored.checkpoint);
    }
    const whole = fold(events, new ReplayBuffer(limit));
    expect(resultOf(buffer, pages)).toEqual(resultOf(whole));
    expect([buffer.seq, buffer.bytes]).toEqual([whole.seq, whole.bytes]);
  });
  fc.assert(property, runs(600));
});

test('the screen is the same however the output was chunked', () => {
  const property = fc.property(screenHistory, cuts, (history, at) => {
    expect(plainFold(eventsOf(rechunked(history, at)))).toEqual(plainFold(eventsOf(history)));
  });
  fc.assert(property, runs(600));
});

test('skipping a flood gives exactly the plain fold', () => {
  const write = vi.spyOn(Screen.prototype, 'write');
  const emulated = () => write.mock.calls.splice(0).reduce((sum, [bytes]) => sum + bytes.length, 0);
  const floodBytes = fc.constantFrom(1, 50, 300, 1 << 20);
  let skips = 0;
  const property = fc.property(floodedHistory, cuts, fc.nat(6), floodBytes, (history, at, limit, bytes) => {
    const expected = plainFold(eventsOf(history), limit);
    const all = emulated();
    const actual = resultOf(fold(eventsOf(rechunked(history, at)), new ReplayBuffer(limit, undefined, bytes)));
    if (emulated() < all) skips++;
    expect(actual).toEqual(expected);
  });
  const parameters = runs(400);
  try {
    fc.assert(property, parameters);
  } finally {
    write.mockRestore();
  }
  expect(skips).toBeGreaterThan(parameters.numRuns / 3);
});

test('a restored pane has every mode reset', () => {
  const modesOf = (buffer: ReplayBuffer) => {
    const { normal, joinState, ...rest } = buffer.settle().save();
    return { ...rest, region: normal.region, tabs: normal.tabs, saved: normal.saved, column: normal.cursor[0] };
  };
  const property = fc.property(screenHistory, size, (history, { cols, rows }) => {
    expect(modesOf(replay(...history, started(cols, rows, 'restored')))).toEqual(modesOf(replay(started(cols, rows))));
  });
  fc.assert(property, runs(150));
});

test("a restored pane has its old text, the alternate screen's too, above the divider", () => {
  // Stray modifiers join their neighbour when drawn again, and the cell may then be too full to keep them all.
  const visible = (text: string) => text.replace(/[ \n\ufffd]|\p{Emoji_Modifier}|\p{Mark}|\p{Format}/gu, '');
  const property = fc.property(screenHistory, size, (history, { cols, rows }) => {
    const before = replay(...history);
    const { normal, alt } = before.settle().core.buffers;
    const grids = before.settle().isAlternate ? [normal, alt] : [normal];
    const old = [...scrollbackOf(before), ...grids.flatMap((grid) => before.settle().rows(grid))];
    const [above = '', below] = visible(textIn(replay(...history, started(cols, rows, 'DIVIDER')))).split('──DIVIDER');
    expect(above).toBe(visible(old.map(textOf).join('')));
    expect(below).toMatch(/^─*$/);
  });
  fc.assert(property, runs(200));
});

test.each([...'LMST^IZb@PXABCD', ' @', ' A', "'}", "'~"])('a huge count in CSI %s does not hang the pane', (final) => {
  expect(textIn(replay(started(20, 4), `x\x1b[2147483647${final}\r\nstill here`))).toContain('still here');
});

test('repeats of a pile of combining marks do not multiply', () => {
  const pile = utf8('\u0301\x1b[65535b');
  expect(textIn(replay(started(20, 4), pile.repeat(4), '\r\nstill here'))).toContain('still here');
});

test('the alternate screen scrolls after the pane was made shorter', () => {
  const shorter: Happening = { type: 'pane.resized', pane: 'p1', cols: 20, rows: 2 };
  expect(textIn(replay(started(20, 5), shorter, '\x1b[?1049h1\r\n2\r\n3'))).toBe('2\n3\n');
});

test.each([
  ['é', 1],
  ['e\u0301', 1],
  ['日', 2],
  ['😀', 2],
  ['❤\ufe0f', 2],
  ['👍🏽', 2],
  ['🇩🇪', 2],
  ['👩‍👩‍👧', 2],
])('%s takes %i columns', (text, columns) => {
  const buffer = replay(started(20, 1), utf8(text));
  expect(buffer.settle().save().normal.cursor).toEqual([columns, 0]);
  expect(textIn(buffer)).toBe(`${text}\n`);
});

test('a restored pane keeps its scrollback from being cleared until the user touches it', () => {
  const restored = [started(20, 2), 'old text\r\n', started(20, 2, 'restored')];
  const clear = '\x1b[H\x1b[2J\x1b[3J';
  expect(textIn(replay(...restored, clear))).toContain('old text');
  expect(textIn(replay(...restored, clear, touched))).toContain('old text');
  expect(textIn(replay(...restored, touched, clear))).not.toContain('old text');
});
