import type { PaneView } from '../../../projector/views.ts';
import { isUnseen } from '../../pane-label.ts';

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

type Look = [mark: string, color: (text: string) => string];
const LOOKS: Record<NonNullable<PaneView['agent']>['status'], Look> = {
  starting: ['◌', dim],
  running: ['●', yellow],
  waiting: ['◆', magenta],
  idle: ['○', green],
  error: ['✗', red],
  held: ['■', magenta],
  asleep: ['z', dim],
  stopped: ['✗', red],
};

/** A pane's mark and its colour. Each state has a shape of its own, so colour is never the only sign. */
export function lookOf(pane: PaneView): Look {
  const { agent, state, restore } = pane;
  if (agent) return isUnseen(pane) ? ['✓', green] : LOOKS[agent.status];
  return restore?.outcome === 'held' ? LOOKS.held : [state === 'exited' ? '×' : '·', dim];
}
