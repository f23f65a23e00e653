import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Arrangement } from '../../../../journal/events.ts';
import { type Border, type Rect, ratioAt } from '../../../../projector/manifest/geometry.ts';
import type { App } from '../app.ts';

/** Near enough to lay splits out in cells as the TUI does. Each terminal measures its own box exactly. */
const CELL = { width: 7.8, height: 16 };

/** The panes of the tab in their places, with borders that can be dragged. */
export function Splits({ app, pane }: { app: App; pane(id: string): ComponentChildren }) {
  const { view } = app;
  const box = useRef<HTMLDivElement>(null);
  const [drag, setDrag] = useState<Arrangement | null>(null);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      const { width = 0, height = 0 } = entry?.contentRect ?? {};
      view.area = { x: 0, y: 0, cols: Math.floor(width / CELL.width), rows: Math.floor(height / CELL.height) };
      app.redraw();
    });
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, []);

  if (drag) view.apply(drag);
  const { area, geometry } = view;
  /** Each rectangle takes half of the cell that the TUI has for a border, on every side. */
  const placed = ({ x, y, cols, rows }: Rect) => ({
    left: `${(100 * x) / (area.cols + 1)}%`,
    top: `${(100 * y) / (area.rows + 1)}%`,
    width: `${(100 * (cols + 1)) / (area.cols + 1)}%`,
    height: `${(100 * (rows + 1)) / (area.rows + 1)}%`,
  });
  const move = (border: Border, { clientX, clientY, pointerId, currentTarget }: PointerEvent) => {
    const bounds = box.current?.getBoundingClientRect();
    if (!bounds || !(currentTarget as Element).hasPointerCapture(pointerId)) return;
    const x = ((clientX - bounds.left) / bounds.width) * (area.cols + 1) - 1;
    const y = ((clientY - bounds.top) / bounds.height) * (area.rows + 1) - 1;
    setDrag({ type: 'layout.resized', pane: view.focus, path: border.path, ratio: ratioAt(border, x, y) });
  };
  const drop = () => {
    if (drag) app.arrange(drag);
    setDrag(null);
  };
  return (
    <div class={geometry.panes.size > 1 ? 'splits several' : 'splits'} ref={box}>
      {[...geometry.panes].map(([id, rect]) => (
        <div key={id} class="split-box" style={placed(rect)}>
          {pane(id)}
        </div>
      ))}
      {geometry.borders.map((border) => (
        <div
          key={`border ${border.path}`}
          class={`border ${border.direction}`}
          style={placed(border)}
          onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
          onPointerMove={(event) => move(border, event)}
          onLostPointerCapture={drop}
        />
      ))}
    </div>
  );
}
