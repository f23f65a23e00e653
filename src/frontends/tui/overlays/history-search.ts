import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../platform/files.ts';
import type { Rect } from '../../../projector/manifest/geometry.ts';
import { printable } from '../../../projector/printable.ts';
import { patternOf } from '../../../projector/replay/search.ts';
import { type Hit, INVITATION, PAUSE_MS, searchHistory } from '../../desk/history-hits.ts';
import { type Canvas, clip, fit, widthOf } from '../draw/canvas.ts';
import { bold, dim, found } from '../draw/theme.ts';
import type { Tui } from '../tui.ts';
import { List } from './list.ts';
import { edit, type Overlay } from './overlay.ts';
import { drawQuery, QUERY_ROWS } from './query-box.ts';

const WIDTH = 140;
const ROWS = 24;
const NAME_COLS = 20;

/** A line with its match marked, cut so that the match is in view. */
function excerpt(line: string, wanted: string, cols: number): string {
  const { index = 0, 0: match = '' } = patternOf(wanted).exec(line) ?? {};
  const middle = clip(printable(match), cols);
  const after = printable(line.slice(index + match.length, index + match.length + cols));
  const room = cols - widthOf(middle);
  const beforeCols = room - Math.min(widthOf(after), room >> 1);
  const whole = [...printable(line.slice(Math.max(0, index - 2 * cols), index)).trimStart()];
  let before = whole.join('');
  for (let cut = Math.max(1, whole.length - beforeCols); before && widthOf(before) > beforeCols; cut++)
    before = cut < whole.length ? `…${whole.slice(cut).join('')}` : '';
  return before + found(middle) + clip(after, room - widthOf(before));
}

/** A search over the history of every pane. */
export class HistorySearch implements Overlay {
  readonly takesText = true;
  private query = '';
  /** The query that the hits are for. */
  private answered = '';
  private outcome = INVITATION;
  private searching: Promise<void> | null = null;
  private readonly hits = new List<Hit>();

  constructor(private readonly tui: Tui) {}

  draw(canvas: Canvas, area: Rect) {
    const cols = Math.min(WIDTH, area.cols - 4);
    const rows = Math.max(1, Math.min(ROWS, area.rows - 5));
    const names = new Set(this.hits.items.map(({ name }) => name));
    const nameCols = Math.min(NAME_COLS, cols >> 2, Math.max(0, ...[...names].map((name) => widthOf(printable(name)))));
    const lines = this.hits.lines(rows, '', ({ name, line, text }, chosen) => {
      const label = (chosen ? bold : dim)(fit(printable(name), nameCols));
      return `${label} ${dim(String(line).padStart(5))}  ${excerpt(text, this.answered, cols - nameCols - 9)}`;
    });
    const note = this.searching ? 'Searching…' : this.outcome;
    const footer = dim(clip(printable(note), cols));
    return drawQuery(canvas, area, cols, "Search every pane's history", this.query, [...lines, footer]);
  }

  press(key: string): boolean {
    const { tui, searching } = this;
    const typed = edit(this.query, key);
    if (typed !== this.query) {
      this.query = typed;
      this.searching ??= this.search();
    } else if (searching) {
      // The key is meant for the hits of what has been typed, so it waits for them, and later keys wait for it.
      const again = () => this.press(key) || tui.dismiss(this);
      tui.attempt(() => tui.input.during(searching.then(() => tui.overlay === this && again())));
    } else if (key === 'Enter') return this.jump();
    else this.hits.move(key);
    return true;
  }

  click(row: number): boolean {
    return !this.hits.point(row - QUERY_ROWS) || this.jump();
  }

  private jump(): boolean {
    const { tui, answered } = this;
    const hit = this.hits.current;
    if (!hit?.place) return true;
    const { pane, place, text } = hit;
    tui.focus(pane);
    if (tui.view.focus !== pane) tui.say(`${hit.name} has been closed`);
    else
      tui.withScreen((shown) => {
        // One that is open already stands still, and may be older than the hit.
        shown.scrollback = null;
        shown.scroll('keys').reveal(place, text, answered);
      });
    return false;
  }

  /** One request at a time, until the hits are for what is typed. */
  private async search(): Promise<void> {
    for (let text: string | undefined; text !== this.query && this.tui.overlay === this; ) {
      const typed = this.query;
      await sleep(PAUSE_MS);
      if (typed !== this.query) continue;
      text = typed;
      const { hits, outcome } = await searchHistory(this.tui, text).catch((error) => ({
        hits: [],
        outcome: messageOf(error),
      }));
      this.hits.show(hits);
      [this.answered, this.outcome] = [text, outcome];
      this.tui.redraw();
    }
    this.searching = null;
  }
}
