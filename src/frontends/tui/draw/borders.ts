import { contains, type Geometry, type Rect } from '../../../projector/manifest/geometry.ts';
import type { Canvas } from './canvas.ts';
import { accent, dim } from './theme.ts';

/** Draws the lines between panes, joined where they meet, and in colour around the focused pane. */
export function drawBorders(canvas: Canvas, { borders }: Geometry, focused: Rect | undefined): void {
  const around = focused && { x: focused.x - 1, y: focused.y - 1, cols: focused.cols + 2, rows: focused.rows + 2 };
  const isLine = (x: number, y: number) => borders.some((border) => contains(border, x, y));
  for (const border of borders) {
    const upright = border.direction === 'right';
    for (let step = 0; step < (upright ? border.rows : border.cols); step++) {
      const [x, y] = upright ? [border.x, border.y + step] : [border.x + step, border.y];
      const joins = upright
        ? Number(isLine(x - 1, y)) + 2 * Number(isLine(x + 1, y))
        : Number(isLine(x, y - 1)) + 2 * Number(isLine(x, y + 1));
      const char = (upright ? '│┤├┼' : '─┴┬┼').charAt(joins);
      canvas.write(x, y, 1, (around && contains(around, x, y) ? accent : dim)(char));
    }
  }
}
