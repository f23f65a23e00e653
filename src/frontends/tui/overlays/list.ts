import { accent } from '../draw/theme.ts';

const ROWS: Record<string, number> = { Down: 1, 'C-n': 1, Tab: 1, Up: -1, 'C-p': -1, BTab: -1 };
const PAGES: Record<string, number> = { PageDown: 1, PageUp: -1 };

/** How many rows down a key moves, where `page` of them are in view. 0 for any other key. */
export const stepOf = (key: string, page: number): number => ROWS[key] ?? (PAGES[key] ?? 0) * page;

/** Items of which one is selected, and the part of them that is in view. */
export class List<T> {
  private selected = 0;
  private top = 0;
  private rows = 1;

  constructor(public items: T[] = []) {}

  get current(): T | undefined {
    return this.items[this.selected];
  }

  /** Shows other items. The selection goes to the one that `keeps` it, or else to the first. */
  show(items: T[], keeps: (item: T) => boolean = () => false): void {
    this.selected = Math.max(0, items.findIndex(keeps));
    this.items = items;
  }

  /** Returns whether the key is one that moves the selection. */
  move(key: string): boolean {
    const step = stepOf(key, this.rows);
    this.selected = Math.max(0, Math.min(this.items.length - 1, this.selected + step));
    return step !== 0;
  }

  /** Selects the item on a row of the view, and returns whether there is one. */
  point(row: number): boolean {
    const exists = row >= 0 && row < this.rows && this.top + row < this.items.length;
    if (exists) this.selected = this.top + row;
    return exists;
  }

  /** Exactly `rows` lines. An item's starts with one cell for the mark of the selection. */
  lines(rows: number, empty: string, render: (item: T, chosen: boolean) => string): string[] {
    this.rows = rows;
    this.top = Math.min(this.selected, Math.max(this.top, this.selected - rows + 1));
    return Array.from({ length: rows }, (_, row) => {
      const item = this.items[this.top + row];
      if (item === undefined) return row ? '' : empty;
      const chosen = this.top + row === this.selected;
      return (chosen ? accent('▌') : ' ') + render(item, chosen);
    });
  }
}
