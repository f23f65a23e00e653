import fuzzysort from 'fuzzysort';
import type { Rect } from '../../../projector/manifest/geometry.ts';
import { printable } from '../../../projector/printable.ts';
import { type Canvas, clip, fit } from '../draw/canvas.ts';
import { bold, dim } from '../draw/theme.ts';
import { List } from './list.ts';
import { edit, type Overlay } from './overlay.ts';
import { drawQuery, QUERY_ROWS } from './query-box.ts';

/** `mark` is one styled cell. The label and the detail are plain text, and both are searched. */
export type Choice = { mark: string; label: string; detail: string; choose(): void };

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
    this.found.show(this.search(), (choice) => choice === current && current !== items[0]);
  }

  draw(canvas: Canvas, area: Rect) {
    const cols = Math.min(WIDTH, area.cols - 4);
    const rows = Math.max(1, Math.min(ROWS, area.rows - 4));
    const labelCols = Math.min(37, Math.floor(cols * 0.45));
    const lines = this.found.lines(rows, dim('  Nothing matches'), ({ mark, label, detail }, chosen) => {
      const name = fit(printable(label), labelCols);
      return `${mark} ${chosen ? bold(name) : name} ${dim(clip(printable(detail), cols - labelCols - 4))}`;
    });
    return drawQuery(canvas, area, cols, this.title, this.query, lines);
  }

  press(key: string): boolean {
    if (key === 'Enter') return this.choose();
    if (this.found.move(key)) return true;
    this.query = edit(this.query, key);
    this.found.show(this.search());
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

  private search(): Choice[] {
    const query = this.query.trim();
    return query
      ? fuzzysort.go(query, this.choices, { keys: ['label', 'detail'], limit: 0, threshold: 0 }).map(({ obj }) => obj)
      : this.choices;
  }
}
