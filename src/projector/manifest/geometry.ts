import type { Direction, Side } from '../../journal/events.ts';
import type { Layout } from './manifest.ts';

export type Rect = { x: number; y: number; cols: number; rows: number };
/** The line between the two halves of a split. `path` leads to that split, and `whole` is the room it has. */
export type Border = Rect & { direction: Direction; path: Side[]; whole: Rect };
export type Geometry = { panes: Map<string, Rect>; borders: Border[] };

export const contains = (rect: Rect, x: number, y: number): boolean =>
  x >= rect.x && x < rect.x + rect.cols && y >= rect.y && y < rect.y + rect.rows;

/** Cuts a rectangle in two, with one cell between the halves. */
export function divide(rect: Rect, direction: Direction, ratio: number): { first: Rect; line: Rect; second: Rect } {
  const [at, length] = direction === 'right' ? (['x', 'cols'] as const) : (['y', 'rows'] as const);
  const room = Math.max(0, rect[length] - 1);
  const size = Math.min(room, Math.max(1, Math.min(room - 1, Math.round(room * ratio))));
  return {
    first: { ...rect, [length]: size },
    line: { ...rect, [at]: rect[at] + size, [length]: Math.min(1, rect[length]) },
    second: { ...rect, [at]: rect[at] + size + 1, [length]: room - size },
  };
}

export function arrange(layout: Layout, whole: Rect, path: Side[] = []): Geometry {
  if ('pane' in layout) return { panes: new Map([[layout.pane, whole]]), borders: [] };
  const { first, line, second } = divide(whole, layout.direction, layout.ratio);
  const [a, b] = [
    arrange(layout.first, first, [...path, 'first']),
    arrange(layout.second, second, [...path, 'second']),
  ];
  const border = { ...line, direction: layout.direction, path, whole };
  return { panes: new Map([...a.panes, ...b.panes]), borders: [border, ...a.borders, ...b.borders] };
}

/** The ratio that puts a border at a cell. */
export function ratioAt({ direction, whole }: Border, x: number, y: number): number {
  const ratio = direction === 'right' ? (x - whole.x) / (whole.cols - 1) : (y - whole.y) / (whole.rows - 1);
  return Math.min(0.98, Math.max(0.02, ratio || 0));
}

/** The pane across the border from another, in a direction given as -1, 0 or 1 on each axis. */
export function neighbour({ panes }: Geometry, from: Rect, dx: number, dy: number): string | undefined {
  const x = dx < 0 ? from.x - 2 : dx > 0 ? from.x + from.cols + 1 : from.x;
  const y = dy < 0 ? from.y - 2 : dy > 0 ? from.y + from.rows + 1 : from.y;
  const at = (px: number, py: number) => [...panes].find(([, rect]) => contains(rect, px, py))?.[0];
  return at(x, y) ?? at(x + Math.abs(dy), y + Math.abs(dx));
}
