import type { Rect } from '../../../projector/manifest/geometry.ts';
import { focusOf, panesOf } from '../../../projector/manifest/layout.ts';
import type { Workspace } from '../../../projector/manifest/manifest.ts';
import { printable } from '../../../projector/printable.ts';
import type { PaneView } from '../../../projector/views.ts';
import { count, doingOf, isUnseen, needsUser, runningIn, statusWord } from '../../pane-label.ts';
import { type Canvas, clip, widthOf } from './canvas.ts';
import { accent, bold, dim, green, lookOf, magenta, red, yellow } from './theme.ts';

/** A row of the sidebar, drawn only if it is in view. A click goes to its `pane` or what it `heads`, or `scrolls`. */
type Line = { pane?: string; heads?: string; scrolls?: number; text(): string };

const spread = (left: string, right: string, cols: number) =>
  left + ' '.repeat(Math.max(1, cols - widthOf(left) - widthOf(right))) + right;

function paneLines(pane: PaneView, number: string, focused: boolean, cols: number): Line[] {
  const { id, agent, restore } = pane;
  const [mark, color] = lookOf(pane);
  const bar = focused ? accent('▌') : ' ';
  const first = () => {
    const what = agent ? `${agent.kind} ${statusWord(pane)}` : clip(printable(runningIn(pane)), 12);
    const name = clip(printable(pane.name), cols - 8 - widthOf(what));
    return spread(
      `${bar}${dim(number.padStart(2))} ${color(mark)} ${focused ? bold(name) : name}`,
      (needsUser(pane) || isUnseen(pane) ? color : dim)(what),
      cols - 1,
    );
  };
  const below = (text: string, tint = dim): Line => ({
    pane: id,
    text: () => `${bar}     ${tint(clip(printable(text), cols - 7))}`,
  });
  const lines: Line[] = [{ pane: id, text: first }];
  // What it is doing takes the title's row, so that the rows below do not jump at every tool call.
  const about = doingOf(pane).join(' · ') || agent?.title || '';
  const jobs = pane.jobs ? count(pane.jobs, 'job') : '';
  const second = () =>
    spread(`${bar}     ${dim(clip(printable(about), cols - 8 - jobs.length))}`, yellow(jobs), cols - 1);
  if (jobs) lines.push({ pane: id, text: second });
  else if (about) lines.push(below(about));
  if (agent && restore?.outcome === 'resumed') lines.push(below('resumed after restart', (text) => dim(green(text))));
  else if (restore?.outcome === 'failed') lines.push(below(`failed: ${restore.reason}`, red));
  else if (restore?.outcome === 'held' && agent?.status !== 'asleep')
    lines.push(below(`held: ${restore.reason}`, magenta));
  else if (agent?.candidates) lines.push(below('not identified', magenta));
  return lines;
}

/** The list of workspaces, tabs and panes. It scrolls, and follows the focus. */
export class Sidebar {
  private top = 0;
  private followed = '';
  private shown: Line[] = [];

  scroll(rows: number): void {
    this.top += rows;
  }

  /** Returns the pane to go to, if any. */
  click(y: number): string | undefined {
    const { pane, heads, scrolls = 0 } = this.shown[y] ?? {};
    this.scroll(scrolls);
    return pane ?? heads;
  }

  draw(canvas: Canvas, rect: Rect, workspaces: Workspace[], panes: Map<string, PaneView>, focus: string): void {
    const cols = rect.cols - 1;
    const lines = workspaces.flatMap((workspace, index): Line[] => {
      const { name, tabs } = workspace;
      const rows = tabs.flatMap((tab, at): Line[] => {
        const ids = panesOf(tab.layout);
        const number = String(at + 1);
        const title = {
          heads: focusOf(tab),
          text: () => ` ${dim(number.padStart(2))} ${clip(printable(tab.name), cols - 5)}`,
        };
        const own = ids.flatMap((id, nth) => {
          const pane = panes.get(id);
          const label = nth || tab.name ? (nth === ids.length - 1 ? '└' : '├') : number;
          return pane ? paneLines(pane, label, id === focus, cols) : [];
        });
        return tab.name ? [title, ...own] : own;
      });
      const header = { heads: focusOf(workspace), text: () => ` ${bold(clip(printable(name), cols - 2))}` };
      return [...(index ? [{ text: () => '' }] : []), header, ...rows];
    });

    const first = lines.findIndex(({ pane }) => pane === focus);
    const last = lines.findLastIndex(({ pane }) => pane === focus);
    const place = `${focus} ${[...panes.keys()].indexOf(focus)} ${rect.rows}`;
    const margin = Math.min(2, (rect.rows - 1) >> 1);
    if (this.followed !== place) this.top = Math.min(Math.max(this.top, last + margin + 1 - rect.rows), first - margin);
    this.followed = place;
    this.top = Math.max(0, Math.min(this.top, lines.length - rect.rows));
    this.shown = lines.slice(this.top, this.top + rect.rows);
    const more = (arrow: string, hidden: Line[]): Line => {
      const out = [...new Set(hidden.map(({ pane }) => pane))].flatMap((id) => panes.get(id ?? '') ?? []);
      const waiting = out.filter((pane) => needsUser(pane) || isUnseen(pane)).length;
      return {
        scrolls: (arrow === '↑' ? -1 : 1) * Math.max(1, rect.rows - 3),
        text: () => ` ${dim(`${arrow} ${out.length} more`)}${waiting ? magenta(`, ${waiting} for you`) : ''}`,
      };
    };
    if (margin && this.top > 0) this.shown[0] = more('↑', lines.slice(0, this.top + 1));
    if (margin && this.top + rect.rows < lines.length)
      this.shown[rect.rows - 1] = more('↓', lines.slice(this.top + rect.rows - 1));
    for (let y = 0; y < rect.rows; y++) {
      canvas.write(rect.x, y, cols, this.shown[y]?.text() ?? '');
      canvas.write(rect.x + cols, y, 1, dim('│'));
    }
  }
}
