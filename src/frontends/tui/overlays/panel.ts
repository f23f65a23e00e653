import type { Rect } from '../../../projector/manifest/geometry.ts';
import { printable } from '../../../projector/printable.ts';
import { drawBox } from '../draw/box.ts';
import { type Canvas, clip } from '../draw/canvas.ts';
import { dim, red } from '../draw/theme.ts';

const WIDTH = 140;

/** `body` gives the lines for the room that there is. Below them go any `problem`, and the `keys`. */
type Panel = { title: string; keys: string; problem?: string; body(cols: number, rows: number): string[] };

/** Draws a wide box, as tall as its body needs and the window allows. */
export function drawPanel(canvas: Canvas, area: Rect, { title, keys, problem, body }: Panel): { rect: Rect } {
  const cols = Math.max(1, Math.min(WIDTH, area.cols - 4));
  const line = (text: string) => clip(printable(text), cols);
  const lines = [...body(cols, Math.max(1, area.rows - 4)), problem ? red(line(problem)) : '', dim(line(keys))];
  return { rect: drawBox(canvas, area, clip(printable(title), cols - 2), lines, 'centre', cols) };
}
