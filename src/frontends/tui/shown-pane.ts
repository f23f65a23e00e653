import type { Rect } from '../../projector/manifest/geometry.ts';
import { evolveScreen } from '../../projector/screen/evolve.ts';
import { Screen } from '../../projector/screen/screen.ts';
import type { Subscription } from '../../protocol/calls.ts';
import type { Items } from '../../protocol/requests.ts';
import { sizeOf } from '../desk/viewpoint.ts';
import type { Canvas } from './draw/canvas.ts';
import { Scrollback } from './scrollback.ts';
import type { Tui } from './tui.ts';

const BEGIN_UPDATE = '\x1b[?2026h';
const END_UPDATE = '\x1b[?2026l';
/** How long a program's synchronized update may hold back drawing, and how large it may grow meanwhile. */
const SYNC_MS = 1000;
const MAX_HELD_BYTES = 1 << 20;
/** A first screen that is in the middle of an update may be from a program that died there. */
const FIRST_SYNC_MS = 100;
const NOTHING: Buffer = Buffer.alloc(0);

/**
 * A pane in the window. It is drawn from a copy of its screen and never passed through, so only the daemon answers
 * its program's queries, and nothing that it prints can reach the terminal as a command.
 */
export class ShownPane {
  screen: Screen | undefined;
  scrollback: Scrollback | null = null;
  /** Whether its screen has changed since it was drawn. */
  stale = true;
  readonly shownAt = performance.now();
  private readonly subscription: Subscription;
  private syncTimer: NodeJS.Timeout | null = null;
  /** The start of a synchronized update, kept from the screen so that the update before it can still be drawn. */
  private held = NOTHING;
  private drawnCursor: ShownPane['cursor'];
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
    if (this.isUpdating) return this.drawnCursor;
    const { screen, rect, offset } = this;
    if (!screen || screen.core.coreService.isCursorHidden) return undefined;
    const { x, y } = screen.core.buffers.active;
    return { x: rect.x + Math.min(x - offset.x, rect.cols - 1), y: rect.y + y - offset.y };
  }

  /** Whether its screen is in the middle of an update that must be shown whole. */
  get isUpdating(): boolean {
    return !this.scrollback && this.screen?.core.coreService.decPrivateModes.synchronizedOutput === true;
  }

  scroll(by: Scrollback['openedBy']): Scrollback {
    this.scrollback ??= new Scrollback(this, this.tui, by);
    if (by === 'keys') this.scrollback.openedBy = by;
    return this.scrollback;
  }

  draw(canvas: Canvas): void {
    this.stale = false;
    this.drawnCursor = this.cursor;
    if (this.scrollback) this.scrollback.draw(canvas);
    else if (this.screen) canvas.copy(this.screen, this.rect, this.offset.y, this.offset.x);
    else for (let y = 0; y < this.rect.rows; y++) canvas.write(this.rect.x, this.rect.y + y, this.rect.cols, '');
  }

  close(): void {
    this.stopWaiting();
    this.subscription.cancel();
  }

  private receive(item: Items['screen']): void {
    const before = this.screen;
    if (item.type === 'output') this.write(item.data);
    else {
      before?.write(this.held);
      this.held = NOTHING;
      this.screen = item.type === 'snapshot' ? Screen.load(item.screen) : before && evolveScreen(before, item);
      if (this.screen && this.screen !== before) this.listen(this.screen);
      this.stale = true;
    }
    if (this.held.length || this.screen?.core.coreService.decPrivateModes.synchronizedOutput)
      this.syncTimer ??= setTimeout(() => this.abandonUpdate(), before ? SYNC_MS : FIRST_SYNC_MS);
    else this.stopWaiting();
    if (this.stale && !this.isUpdating) this.tui.painter.paneChanged(this, !before);
  }

  private write(data: Uint8Array): void {
    const bytes = Buffer.concat([this.held, data]);
    const ended = bytes.lastIndexOf(END_UPDATE);
    const begun = bytes.indexOf(BEGIN_UPDATE, ended + 1);
    const whole = begun < 0 || bytes.length - begun > MAX_HELD_BYTES ? bytes.length : begun;
    this.held = bytes.subarray(whole);
    this.screen?.write(bytes.subarray(0, whole));
    this.stale ||= whole > 0;
    if (ended >= 0) this.stopWaiting();
  }

  private abandonUpdate(): void {
    this.stopWaiting();
    this.screen?.write(this.held);
    this.held = NOTHING;
    if (this.screen) this.screen.core.coreService.decPrivateModes.synchronizedOutput = false;
    this.stale = true;
    this.tui.redraw('panes');
  }

  private stopWaiting(): void {
    if (this.syncTimer) clearTimeout(this.syncTimer);
    this.syncTimer = null;
  }

  private listen(screen: Screen): void {
    screen.terminal.onBell(() => this.tui.terminal.ring());
    screen.onCopy((text) => this.tui.terminal.copy(text));
  }
}
