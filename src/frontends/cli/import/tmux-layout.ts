import type { Direction } from '../../../journal/events.ts';

/** A pane's size, and how it is split from an earlier one. Panes are counted in the order of their tmux indexes. */
export type Cell = {
  position: number;
  size: { cols: number; rows: number };
  split?: { from: number; direction: Direction; ratio: number };
};

/** `position` is that of the box's first pane. */
type Box = { cols: number; rows: number; position: number; direction: Direction; children: Box[] };

const MAX_DEPTH = 100;

function parseBoxes(layout: string): Box | null {
  const head = /([1-9]\d{0,4})x([1-9]\d{0,4}),\d+,\d+(?:,\d+(?![\dx]))?/y;
  let at = /^[0-9a-f]{4},/.test(layout) ? 5 : 0;
  let panes = 0;
  const next = (depth: number): Box | null => {
    head.lastIndex = at;
    const match = head.exec(layout);
    if (!match || depth > MAX_DEPTH) return null;
    at = head.lastIndex;
    const opener = layout[at];
    const direction = opener === '{' ? 'right' : 'down';
    const box: Box = { cols: Number(match[1]), rows: Number(match[2]), position: panes, direction, children: [] };
    if (opener !== '{' && opener !== '[') {
      panes++;
      return box;
    }
    do {
      at++;
      const child = next(depth + 1);
      if (!child) return null;
      box.children.push(child);
    } while (layout[at] === ',');
    return layout[at++] === (opener === '{' ? '}' : ']') ? box : null;
  };
  const root = next(0);
  return at === layout.length ? root : null;
}

function firstSize({ cols, rows, children: [first] }: Box): Cell['size'] {
  return first ? firstSize(first) : { cols: Math.min(1000, Math.max(2, cols)), rows: Math.min(1000, rows) };
}

/** tmux splits a box many ways at once and Sarkos in two, so each child is cut from the room left by the one before. */
function splitsIn({ direction, children }: Box): Cell[] {
  const lengths = children.map((child) => (direction === 'right' ? child.cols : child.rows));
  const own = children.flatMap((child, at): Cell[] => {
    const before = children[at - 1];
    if (!before) return [];
    const [length = 1, ...rest] = lengths.slice(at - 1);
    const room = rest.reduce((sum, each) => sum + each + 1, length - 1);
    const split = { from: before.position, direction, ratio: length / room };
    return [{ position: child.position, size: firstSize(child), split }];
  });
  return [...own, ...children.flatMap(splitsIn)];
}

/** The panes of a tmux layout string, in an order in which splitting rebuilds it. Null if it is no layout. */
export function parseLayout(layout: string): Cell[] | null {
  const root = parseBoxes(layout);
  return root && [{ position: 0, size: firstSize(root) }, ...splitsIn(root)];
}
