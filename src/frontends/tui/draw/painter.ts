import type { Rect } from '../../../projector/manifest/geometry.ts';
import type { ShownPane } from '../shown-pane.ts';
import type { Tui } from '../tui.ts';
import { drawBorders } from './borders.ts';
import { drawBox } from './box.ts';
import { summaryCard, welcomeCard } from './cards.ts';
import { Sidebar } from './sidebar.ts';
import { type Button, drawStatusLine } from './status-line.ts';

/** Frames come no closer than this, except after a key, whose echo is drawn as soon as it arrives. */
const FRAME_MS = 8;
/** How long a frame waits for the screen of a pane that has come into view, so that no blank one flashes by. */
const LOADING_MS = 100;

/** Draws the window when something has changed, and remembers where it put what can be clicked. */
export class Painter {
  readonly sidebar = new Sidebar();
  buttons: Button[] = [];
  overlayRect: Rect = { x: 0, y: 0, cols: 0, rows: 0 };
  private due: 'all' | 'panes' | null = null;
  private lastFrame = -Infinity;
  private timer: NodeJS.Timeout | undefined;
  private immediate: NodeJS.Immediate | undefined;
  private echoExpected = false;
  private closed = false;

  constructor(private readonly tui: Tui) {}

  request(what: 'all' | 'panes'): void {
    if (!this.due) this.schedule(this.lastFrame + FRAME_MS - performance.now());
    if (this.due !== 'all') this.due = what;
  }

  /** The user is waiting for a pane's first screen and for the answer to a key, so those are drawn at once. */
  paneChanged(pane: ShownPane, isFirst: boolean): void {
    const isEcho = this.echoExpected && pane === this.tui.focused;
    if (isEcho) this.echoExpected = false;
    if (isEcho) {
      this.due ??= 'panes';
      this.drawNow();
      return;
    }
    if (isFirst) this.schedule(0);
    this.request('panes');
  }

  expectEcho(): void {
    this.echoExpected = true;
  }

  close(): void {
    this.closed = true;
  }

  private schedule(ms: number): void {
    if (this.immediate) return;
    clearTimeout(this.timer);
    if (ms > 0) this.timer = setTimeout(() => this.drawWhenLoaded(), ms);
    else this.immediate = setImmediate(() => this.drawWhenLoaded());
  }

  private drawNow(): void {
    clearTimeout(this.timer);
    clearImmediate(this.immediate);
    this.drawWhenLoaded();
  }

  private drawWhenLoaded(): void {
    this.immediate = undefined;
    if (this.closed) return;
    const loading = [...this.tui.shown.values()].filter(({ screen }) => !screen);
    const wait = Math.max(...loading.map(({ shownAt }) => shownAt)) + LOADING_MS - performance.now();
    if (wait > 0) this.schedule(wait);
    else this.draw();
  }

  private draw(): void {
    const { tui } = this;
    const { view, terminal, overlay, focused, card } = tui;
    const { canvas } = terminal;
    const all = this.due === 'all';
    this.due = null;
    this.lastFrame = performance.now();

    for (const pane of tui.shown.values()) if ((all || pane.stale) && !pane.isUpdating) pane.draw(canvas);
    if (all) {
      drawBorders(canvas, view.geometry, focused?.rect);
      if (view.sidebar) this.sidebar.draw(canvas, view.sidebar, view.manifest.workspaces, view.panes, view.focus);
      this.buttons = drawStatusLine(canvas, tui, tui.keyboard.afterPrefix);
    }
    if (card) {
      const { title, lines } =
        card === 'welcome' ? welcomeCard(tui.keymap) : summaryCard([...view.panes.values()], tui.keymap);
      drawBox(canvas, view.area, title, lines, 'corner');
    }
    const drawn = overlay?.draw(canvas, { x: 0, y: 0, cols: canvas.cols, rows: canvas.rows - 1 });
    if (drawn) this.overlayRect = drawn.rect;
    const title = focused?.screen?.core._inputHandler._windowTitle.slice(0, 200) || (view.pane?.name ?? 'sarkos');
    terminal.present(tui.keyboard.isModal ? undefined : focused?.screen, title, drawn ? drawn.cursor : focused?.cursor);
  }
}
