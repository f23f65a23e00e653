import type { Rect } from '../../../projector/manifest/geometry.ts';
import { printable } from '../../../projector/printable.ts';
import { drawBox } from '../draw/box.ts';
import { type Canvas, columnsOf, widthOf } from '../draw/canvas.ts';
import { accent, dim } from '../draw/theme.ts';

/** The rows above the results. */
export const QUERY_ROWS = 2;

/** Draws a box `cols` wide, with what the user is typing above what it has found. */
export function drawQuery(canvas: Canvas, area: Rect, cols: number, title: string, query: string, results: string[]) {
  const typed = printable(query);
  const shown = columnsOf(typed, Math.max(0, widthOf(typed) - cols + 3));
  const lines = [`${accent('›')} ${shown}`, dim('─'.repeat(Math.max(0, cols))), ...results];
  const rect = drawBox(canvas, area, title, lines, 'centre', cols);
  return { rect, cursor: { x: rect.x + 2 + widthOf(shown), y: rect.y } };
}
