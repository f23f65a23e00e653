import fc from 'fast-check';
import type { ScreenEvent, ScreenFact } from '../../../src/journal/events.ts';
import { type Cuts, chunksOf, flood, output } from './output.ts';

/** A screen's fact, with output as bytes in a string so that a counterexample can be read. */
export type Happening = string | Exclude<ScreenFact, { type: 'output' }>;

const pane = 'p1';
export const started = (cols: number, rows: number, divider: string | null = null): Happening => ({
  type: 'pane.started',
  pane,
  pid: 1,
  shell: 'sh',
  cols,
  rows,
  divider,
});
export const touched: Happening = { type: 'pane.touched', pane };

export const size = fc.record({ cols: fc.integer({ min: 2, max: 20 }), rows: fc.integer({ min: 1, max: 6 }) });
const interruption = fc.oneof(
  { arbitrary: size.map((to): Happening => ({ type: 'pane.resized', pane, ...to })), weight: 3 },
  size.map(({ cols, rows }) => started(cols, rows, 'restored')),
  fc.constantFrom<Happening>(touched, { type: 'output.dropped', pane }, { type: 'pane.noted', pane, text: 'a note' }),
);

const historyOf = (printed: fc.Arbitrary<string>) =>
  fc
    .tuple(size, fc.array(fc.oneof({ arbitrary: printed, weight: 3 }, interruption), { minLength: 1, maxLength: 8 }))
    .map(([{ cols, rows }, rest]) => [started(cols, rows), ...rest]);

const pagesOfLines = fc.nat(700).map((length) => Array.from({ length }, (_, n) => `${n}\r\n`).join(''));

export const screenHistory = historyOf(fc.oneof({ arbitrary: output, weight: 15 }, pagesOfLines));
export const floodedHistory = historyOf(fc.oneof(output, flood));

export const rechunked = (history: Happening[], at: Cuts): Happening[] =>
  history.flatMap((each): Happening[] => (typeof each === 'string' ? chunksOf(each, at) : [each]));

export const eventsOf = (history: Happening[]): ScreenEvent[] =>
  history.map((each, index) => ({
    ...(typeof each === 'string' ? { type: 'output', pane, data: Buffer.from(each, 'latin1') } : each),
    seq: index + 1,
    time: 0,
  }));
