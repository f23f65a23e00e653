import fuzzysort from 'fuzzysort';
import type { Rect } from '../../../projector/manifest/geometry.ts';
import { printable } from '../../../projector/printable.ts';
import { drawBox } from '../draw/box.ts';
import { type Canvas, clip, columnsOf, widthOf } from '../draw/canvas.ts';
import { accent, bold, dim } from '../draw/theme.ts';
import { edit, type Overlay } from './overlay.ts';

/** `mark` is one styled cell. The label and the detail are plain text, and both are searched. */
export type Choice = { mark: string; label: string; detail: string; choose(): void };

const WIDTH = 84;
const ROWS = 14;
const MOVES: Record<string, number> = {
  Down: 1,
  'C-n': 1,
  Tab: 1,
  Up: -1,
  'C-p': -1,
  BTab: -1,
  PageDown: ROWS,
  PageUp: -ROWS,
};

/** A fuzzy search over choices. */
export class Picker implements Overlay {
  private query = '';
  private found: Choice[];
  private selected = 0;
  private top = 0;

  constructor(
    private readonly title: string,
    private choices: Choice[],
  ) {
    this.found = choices;
  }

  /** Adds choices that took longer to find. */
  add(choices: Choice[]): void {
    const current = this.found[this.selected];
    this.choices = [...this.choices, ...choices];
    this.search();
    if (this.selected && current) this.selected = this.found.indexOf(current);
  }

  draw(canvas: Canvas, area: Rect) {
    const cols = Math.min(WIDTH, area.cols - 4);
    const rows = Math.max(1, Math.min(ROWS, area.rows - 4));
    this.top = Math.min(this.selected, Math.max(this.top, this.selected - rows + 1));
    const labelCols = Math.floor(cols * 0.45);
    const lines = Array.from({ length: rows }, (_, row) => {
      const choice = this.found[this.top + row];
      if (!choice) return row ? '' : dim('  Nothing matches');
      const chosen = this.top + row === this.selected;
      const label = clip(printable(choice.label), labelCols);
      const gap = ' '.repeat(labelCols - widthOf(label) + 1);
      return `${chosen ? accent('▌') : ' '}${choice.mark} ${chosen ? bold(label) : label}${gap}${dim(clip(printable(choice.detail), cols - labelCols - 4))}`;
    });
    const typed = printable(this.query);
    const query = columnsOf(typed, Math.max(0, widthOf(typed) - cols + 3));
    const rect = drawBox(
      canvas,
      area,
      this.title,
      [`${accent('›')} ${query}`, dim('─'.repeat(Math.max(0, cols))), ...lines],
      'centre',
      cols,
    );
    return { rect, cursor: { x: rect.x + 2 + widthOf(query), y: rect.y } };
  }

  press(key: string): boolean {
    if (key === 'Enter') return this.click(this.selected - this.top + 2);
    const move = MOVES[key];
    if (move) this.selected = Math.max(0, Math.min(this.found.length - 1, this.selected + move));
    else {
      this.query = edit(this.query, key);
      this.selected = 0;
      this.search();
    }
    return true;
  }

  click(row: number): boolean {
    const choice = row >= 2 ? this.found[this.top + row - 2] : undefined;
    choice?.choose();
    return !choice;
  }

  private search(): void {
    const query = this.query.trim();
    this.found = query
      ? fuzzysort.go(query, this.choices, { keys: ['label', 'detail'], limit: 0, threshold: 0 }).map(({ obj }) => obj)
      : this.choices;
  }
}
