import { messageOf } from '../../../platform/files.ts';
import type { Rect } from '../../../projector/manifest/geometry.ts';
import { printable } from '../../../projector/printable.ts';
import type { UsageRow } from '../../../usage/survey.ts';
import { type Canvas, clip } from '../draw/canvas.ts';
import { bold, dim } from '../draw/theme.ts';
import type { Tui } from '../tui.ts';
import { List } from './list.ts';
import type { Overlay } from './overlay.ts';
import { Pager } from './pager.ts';
import { drawPanel } from './panel.ts';

const READING = 'Reading transcripts…';
/** It is large, and the first paint needs none of it. */
const load = () => import('../../../usage/live-usage.ts');
type Loaded = Awaited<ReturnType<typeof load>>;

/** Keeps an overlay up to date until the function that this returns is called. */
function keepLive(
  tui: Tui,
  overlay: { problem?: string },
  work: (usage: Loaded, signal: AbortSignal) => Promise<void>,
) {
  const stop = new AbortController();
  const fail = (error: unknown) => {
    overlay.problem = messageOf(error);
    tui.redraw();
  };
  load()
    .then((usage) => work(usage, stop.signal))
    .catch(fail);
  return () => stop.abort();
}

/** What `sarkos trace` shows of a pane. */
export function openTrace(tui: Tui, pane: string, back?: () => void): void {
  let lines: string[] = [];
  const pager = new Pager(
    {
      title: () => `Trace of ${tui.view.panes.get(pane)?.name ?? pane}: ░ inference, █ tool, ◆ search`,
      lines: (cols) => lines.map((line) => (line.startsWith(' ') ? clip(line, cols) : bold(clip(line, cols)))),
      empty: () => (pager.problem ? '' : READING),
      close: () => stop(),
    },
    back,
  );
  const stop = keepLive(tui, pager, async ({ watchTrace, traceChart }, signal) => {
    for await (const trace of watchTrace(() => tui.view.manifest, pane, signal)) {
      lines = traceChart(trace).map(printable);
      tui.redraw();
    }
  });
  tui.open(pager);
}

/** What `sarkos top` shows. */
export class Usage implements Overlay {
  problem: string | undefined;
  readonly close: () => void;
  private readonly rows = new List<UsageRow>();
  private table: Loaded['topTable'] | undefined;

  /** `selected` is the pane to start on. */
  constructor(
    private readonly tui: Tui,
    selected: string,
  ) {
    this.close = keepLive(tui, this, async ({ watchUsage, topTable }, signal) => {
      for await (const { rows, problems } of watchUsage(() => tui.view.manifest, signal)) {
        const wanted = this.rows.current?.pane ?? selected;
        this.rows.show(rows, ({ pane }) => pane === wanted);
        [this.table, this.problem] = [topTable, problems[0]];
        tui.redraw();
      }
    });
  }

  draw(canvas: Canvas, area: Rect) {
    const body = (cols: number, rows: number) => {
      const { items } = this.rows;
      const [heading = READING, ...lines] = this.table?.(items, cols - 1) ?? [];
      const render = (row: UsageRow, chosen: boolean) => (chosen ? bold : String)(lines[items.indexOf(row)] ?? '');
      return [` ${dim(heading)}`, ...this.rows.lines(Math.min(rows - 1, items.length), '', render)];
    };
    const keys = 'Enter goes to the pane · t trace · Esc closes';
    return drawPanel(canvas, area, { title: 'Usage', keys, problem: this.problem, body });
  }

  press(key: string): boolean {
    const { tui } = this;
    const pane = this.rows.current?.pane;
    if (pane && key === 'Enter') tui.focus(pane);
    else if (pane && key === 't') openTrace(tui, pane, () => tui.open(new Usage(tui, pane)));
    else return this.rows.move(key) || key !== 'q';
    return false;
  }

  click(row: number): boolean {
    return !this.rows.point(row - 1) || this.press('Enter');
  }
}
