import type { Rect } from '../../../projector/manifest/geometry.ts';
import { type Canvas, widthOf } from './canvas.ts';
import { accent, bold } from './theme.ts';

const MIN_NOTE_COLS = 40;
const MIN_FRAMED_ROWS = 5;

/** Draws a titled box around styled lines, and returns the rectangle that holds them. */
export function drawBox(
  canvas: Canvas,
  area: Rect,
  title: string,
  lines: string[],
  place: 'centre' | 'corner',
  width?: number,
): Rect {
  // A note must not hide a small pane, and a dialog needs the room more than it needs a frame.
  if (place === 'corner' && (area.cols < MIN_NOTE_COLS || area.rows < lines.length + 3)) return { ...area, rows: 0 };
  if (area.rows < MIN_FRAMED_ROWS) {
    for (let row = 0; row < area.rows; row++) canvas.write(area.x, area.y + row, area.cols, lines[row] ?? '');
    return area;
  }
  const cols = Math.max(1, Math.min(area.cols - 4, width ?? Math.max(widthOf(title) + 2, ...lines.map(widthOf))));
  const rows = Math.max(0, Math.min(area.rows - 2, lines.length));
  const [spareX, spareY] = [Math.max(0, area.cols - cols - 4), Math.max(0, area.rows - rows - 2)];
  const x = area.x + (place === 'centre' ? spareX >> 1 : spareX);
  const y = area.y + (place === 'centre' ? Math.min(3, spareY >> 1) : 0);
  const rule = '─'.repeat(cols + 2);
  canvas.write(x, y, cols + 4, accent(`╭${rule}╮`));
  canvas.write(x + 2, y, Math.min(cols, widthOf(title) + 2), bold(` ${title} `));
  for (let row = 0; row < rows; row++) {
    canvas.write(x, y + 1 + row, cols + 4, accent(`│${' '.repeat(cols + 2)}│`));
    canvas.write(x + 2, y + 1 + row, cols, lines[row] ?? '');
  }
  canvas.write(x, y + 1 + rows, cols + 4, accent(`╰${rule}╯`));
  return { x: x + 2, y: y + 1, cols, rows };
}
