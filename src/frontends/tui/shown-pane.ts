import type { Rect } from '../../projector/manifest/geometry.ts';
import { evolveScreen } from '../../projector/screen/evolve.ts';
import { Screen } from '../../projector/screen/screen.ts';
import type { Subscription } from '../../protocol/client.ts';
import type { Items } from '../../protocol/requests.ts';
import type { Canvas } from './draw/canvas.ts';
import { Scrollback } from './scrollback.ts';
import type { Tui } from './tui.ts';
import { sizeOf } from './view.ts';

/** How long a program's synchronized update may hold back drawing. */
const SYNC_MS = 200;

/**
 * A pane in the window. It is drawn from a copy of its screen and never passed through, so only the daemon answers
 * its program's queries, and nothing that it prints can reach the terminal as a command.
 */
export class ShownPane {
  screen: Screen | undefined;
  scrollback: Scrollback | null = null;
  /** Whether its screen has changed since it was drawn. */
  stale = true;
  private readonly subscription: Subscription;
  private syncTimer: NodeJS.Timeout | null = null;
  private fitted = '';

  constructor(
    readonly id: string,
    public rect: Rect,
    private readonly tui: Tui,
  ) {
    this.fit(rect);
    this.subscription = tui.client.subscribe('screen', { pane: id }, (item) => this.receive(item));
    tui.attempt(() => this.subscription.ended);
  }

  /** Gives the pane this window's size for it: when that changes, and with `insist` when another window has set its own. */
  fit(rect: Rect, insist = false): void {
    this.rect = rect;
    const size = sizeOf(rect);
    const actual = this.tui.view.panes.get(this.id);
    const differs = actual?.cols !== size.cols || actual.rows !== size.rows;
    const changed = this.fitted !== `${size.cols}x${size.rows}`;
    this.fitted = `${size.cols}x${size.rows}`;
    if (changed) this.scrollback = null;
    if (changed || (insist && differs)) this.tui.tell('resize', { pane: this.id, size });
  }

  /** The part of the screen in view, which holds the cursor where another window has made the pane larger. */
  get offset(): { x: number; y: number } {
    const { x = 0, y = 0 } = this.screen?.core.buffers.active ?? {};
    const lastColumn = (this.screen?.terminal.cols ?? 1) - 1;
    return { x: Math.max(0, Math.min(x, lastColumn) - this.rect.cols + 1), y: Math.max(0, y - this.rect.rows + 1) };
  }

  get cursor(): { x: number; y: number } | undefined {
    if (this.scrollback) return this.scrollback.cursor;
    const { screen, rect, offset } = this;
    if (!screen || screen.core.coreService.isCursorHidden) return undefined;
    const { x, y } = screen.core.buffers.active;
    return { x: rect.x + Math.min(x - offset.x, rect.cols - 1), y: rect.y + y - offset.y };
  }

  /** Whether its program is in the middle of an update that must be shown whole. */
  get isUpdating(): boolean {
    return this.syncTimer !== null;
  }

  scroll(by: Scrollback['openedBy']): Scrollback {
    this.scrollback ??= new Scrollback(this, this.tui, by);
    if (by === 'keys') this.scrollback.openedBy = by;
    return this.scrollback;
  }

  draw(canvas: Canvas): void {
    this.stale = false;
    if (this.scrollback) this.scrollback.draw(canvas);
    else if (this.screen) canvas.copy(this.screen, this.rect, this.offset.y, this.offset.x);
    else for (let y = 0; y < this.rect.rows; y++) canvas.write(this.rect.x, this.rect.y + y, this.rect.cols, '');
  }

  close(): void {
    if (this.syncTimer) clearTimeout(this.syncTimer);
    this.subscription.cancel();
  }

  private receive(item: Items['screen']): void {
    const before = this.screen;
    this.screen = item.type === 'snapshot' ? Screen.load(item.screen) : before && evolveScreen(before, item);
    if (this.screen && this.screen !== before) this.listen(this.screen);
    this.stale = true;
    const show = () => {
      if (this.syncTimer) clearTimeout(this.syncTimer);
      this.syncTimer = null;
      this.tui.redraw('panes');
    };
    if (this.screen?.terminal.modes.synchronizedOutputMode) this.syncTimer ??= setTimeout(show, SYNC_MS);
    else show();
  }

  private listen({ terminal }: Screen): void {
    terminal.onBell(() => this.tui.terminal.ring());
    // A program may set the clipboard. Its request to read it, a question mark, is not base64 and goes nowhere.
    terminal.parser.registerOscHandler(52, (data) => {
      const encoded = /^[a-z0-9]*;([A-Za-z0-9+/=]+)$/.exec(data)?.[1];
      if (encoded) this.tui.terminal.copy(Buffer.from(encoded, 'base64').toString());
      return true;
    });
  }
}
