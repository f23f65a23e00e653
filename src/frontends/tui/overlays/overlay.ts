import type { Rect } from '../../../projector/manifest/geometry.ts';
import type { Canvas } from '../draw/canvas.ts';
import { textOfKey } from '../input/key-names.ts';

/** Something that the user opened, which has the keys until it closes. Escape and a click outside close any. */
export interface Overlay {
  /** Only such a one gets a paste, whose letters would be commands to any other. */
  readonly takesText?: true;
  /** Returns where its content is, and where the cursor should be if it takes text. */
  draw(canvas: Canvas, area: Rect): { rect: Rect; cursor?: { x: number; y: number } };
  /** A key by its name. Returns whether the overlay stays open. */
  press(key: string): boolean;
  /** A click on a row of its content. Returns whether the overlay stays open. */
  click?(row: number): boolean;
  /** Opens what it was opened from, for Escape. */
  back?(): void;
  /** Called once, however it closes. */
  close?(): void;
}

const MAX_LENGTH = 4096;

/** A line of text after one more key. */
export function edit(text: string, key: string): string {
  if (key === 'BSpace' || key === 'C-h') return [...text].slice(0, -1).join('');
  if (key === 'C-u') return '';
  if (key === 'C-w' || key === 'M-BSpace') return text.replace(/[^\s/]*[\s/]*$/, '');
  return text.length < MAX_LENGTH ? text + textOfKey(key) : text;
}
