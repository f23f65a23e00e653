import type { Rect } from '../../../projector/manifest/geometry.ts';
import { printable } from '../../../projector/printable.ts';
import { type Choice, matching } from '../../desk/choices.ts';
import { type Canvas, clip, fit } from '../draw/canvas.ts';
import { bold, dim, TONES } from '../draw/theme.ts';
import { List } from './list.ts';
import { edit, type Overlay } from './overlay.ts';
import { drawQuery, QUERY_ROWS } from './query-box.ts';

const WIDTH = 100;
const ROWS = 14;

/** A fuzzy search over choices. */
export class Picker implements Overlay {
  readonly takesText = true;
  private query = '';
  private readonly found: List<Choice>;

  constructor(
    private readonly title: string,
    private choices: Choice[],
  ) {
    this.found = new List(choices);
  }

  /** Adds choices that took longer to find. */
  add(choices: Choice[]): void {
    const { current, items } = this.found;
    this.choices = [...this.choices, ...choices];
    this.found.show(matching(this.query, this.choices), (choice) => choice === current && current !== items[0]);
  }

  draw(canvas: Canvas, area: Rect) {
    const cols = Math.min(WIDTH, area.cols - 4);
    const rows = Math.max(1, Math.min(ROWS, area.rows - 4));
    const labelCols = Math.min(37, Math.floor(cols * 0.45));
    const lines = this.found.lines(rows, dim('  Nothing matches'), ({ mark, label, detail }, chosen) => {
      const name = fit(printable(label), labelCols);
      return `${TONES[mark[1]](mark[0])} ${chosen ? bold(name) : name} ${dim(clip(printable(detail), cols - labelCols - 4))}`;
    });
    return drawQuery(canvas, area, cols, this.title, this.query, lines);
  }

  press(key: string): boolean {
    if (key === 'Enter') return this.choose();
    if (this.found.move(key)) return true;
    this.query = edit(this.query, key);
    this.found.show(matching(this.query, this.choices));
    return true;
  }

  click(row: number): boolean {
    return !this.found.point(row - QUERY_ROWS) || this.choose();
  }

  private choose(): boolean {
    const { current } = this.found;
    current?.choose();
    return !current;
  }
}
