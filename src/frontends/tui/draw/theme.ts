import type { PaneView } from '../../../projector/views.ts';
import { markOf, type Tone } from '../../pane-label.ts';

// Only the terminal's own sixteen colours and attributes, so that any theme, light or dark, looks right.
const paint = (on: number, off: number) => (text: string) => `\x1b[${on}m${text}\x1b[${off}m`;
export const bold = paint(1, 22);
export const dim = paint(2, 22);
export const inverse = paint(7, 27);
export const red = paint(31, 39);
export const green = paint(32, 39);
export const yellow = paint(33, 39);
export const accent = paint(34, 39);
export const magenta = paint(35, 39);

export const SELECTED = '\x1b[0;7m';
export const FOUND = '\x1b[0;30;43m';
export const found = (text: string) => `${FOUND}${text}\x1b[0m`;

export const TONES: Record<Tone, (text: string) => string> = {
  quiet: dim,
  busy: yellow,
  asking: magenta,
  good: green,
  bad: red,
};

/** A pane's mark and its colour. */
export function lookOf(pane: PaneView): [mark: string, color: (text: string) => string] {
  const [mark, tone] = markOf(pane);
  return [mark, TONES[tone]];
}
