import type { Rect } from '../../../projector/manifest/geometry.ts';
import type { Canvas } from '../draw/canvas.ts';
import { dim } from '../draw/theme.ts';
import { stepOf } from './list.ts';
import type { Overlay } from './overlay.ts';
import { drawPanel } from './panel.ts';

const STEPS: Record<string, number> = { j: 1, k: -1, g: -Infinity, Home: -Infinity, G: Infinity, End: Infinity };

/** Text to read, which may grow. `lines` are safe to draw, and `empty` stands in while there are none. */
export type Text = { title(): string; lines(cols: number): string[]; empty(): string; close?(): void };

/** Shows text, and follows its end unless the user has scrolled away from that. */
export class Pager implements Overlay {
  problem: string | undefined;
  private last = 0;
  private rows = 1;

  /** `back` opens what it was opened from. `top` is the first line in view, which is infinite at the end. */
  constructor(
    private readonly text: Text,
    readonly back?: () => void,
    private top = Infinity,
  ) {}

  draw(canvas: Canvas, area: Rect) {
    const body = (cols: number, rows: number) => {
      const lines = this.text.lines(cols);
      [this.rows, this.last] = [rows, Math.max(0, lines.length - rows)];
      const top = Math.min(this.top, this.last);
      return lines.length ? lines.slice(top, top + rows) : [dim(this.text.empty())];
    };
    const keys = `↑ ↓ scroll · g G top, end · Esc ${this.back ? 'back' : 'closes'}`;
    return drawPanel(canvas, area, { title: this.text.title(), keys, problem: this.problem, body });
  }

  press(key: string): boolean {
    if (key === 'q') this.back?.();
    const top = Math.max(0, Math.min(this.top, this.last) + (STEPS[key] ?? stepOf(key, this.rows)));
    this.top = top >= this.last ? Infinity : top;
    return key !== 'q';
  }

  close(): void {
    this.text.close?.();
  }
}
