import { type Border, contains, ratioAt } from '../../../projector/manifest/geometry.ts';
import { encodeKey } from '../../../protocol/keys.ts';
import type { ShownPane } from '../shown-pane.ts';
import type { Tui } from '../tui.ts';
import { forwardMouse, MOTION, WHEEL, wantsMouse } from './forward.ts';
import type { Mouse } from './tokens.ts';

const WHEEL_ROWS = 3;
const DOUBLE_CLICK_MS = 400;

/** What a button went down on, which has the mouse until it comes up. */
type Grab = { border: Border } | { program: ShownPane } | { text: ShownPane; x: number; y: number; dragged: boolean };

/** Decides who gets each mouse event. */
export class Pointer {
  private grab: Grab | null = null;
  private lastClick = { x: 0, y: 0, at: -Infinity };

  constructor(private readonly tui: Tui) {}

  handle(mouse: Mouse): void {
    const { code, x, y, released } = mouse;
    const pane = [...this.tui.shown.values()].find(({ rect }) => contains(rect, x, y));
    if (code & WHEEL) this.wheel(mouse, pane);
    else if (!(code & MOTION) && !released) this.press(mouse, pane);
    else if (this.grab) this.drag(mouse, this.grab);
    else if (pane && !this.tui.overlay) this.forward(mouse, pane);
    if (released) this.grab = null;
  }

  private forward(mouse: Mouse, { id, rect, offset, screen, scrollback }: ShownPane): boolean {
    if (!screen || scrollback || !wantsMouse(screen)) return false;
    const within = (value: number, length: number) => Math.max(0, Math.min(value, length - 1));
    const [x, y] = [within(mouse.x - rect.x, rect.cols) + offset.x, within(mouse.y - rect.y, rect.rows) + offset.y];
    this.tui.send(id, forwardMouse(mouse, x, y, screen));
    return true;
  }

  private wheel(mouse: Mouse, pane: ShownPane | undefined): void {
    const { tui } = this;
    if (pane && !tui.overlay && this.forward(mouse, pane)) return;
    if (mouse.code & 2) return;
    const up = !(mouse.code & 1);
    const key = up ? 'Up' : 'Down';
    if (tui.overlay) tui.overlay.press(key);
    else if (!pane) {
      if (mouse.x < tui.view.area.x) tui.painter.sidebar.scroll(up ? -WHEEL_ROWS : WHEEL_ROWS);
    } else if (pane.screen?.isAlternate && !pane.scrollback) {
      // As terminals do, for a pager that takes no mouse.
      const applicationCursor = pane.screen.terminal.modes.applicationCursorKeysMode;
      tui.send(pane.id, (encodeKey(key, { applicationCursor, kittyFlags: 0 }) ?? '').repeat(WHEEL_ROWS));
    } else if (up || pane.scrollback) pane.scroll('mouse').wheel(up ? WHEEL_ROWS : -WHEEL_ROWS);
    tui.redraw();
  }

  private press(mouse: Mouse, pane: ShownPane | undefined): void {
    const { tui } = this;
    const { overlay, painter, view } = tui;
    const { x, y, code } = mouse;
    const border = view.geometry.borders.find((each) => contains(each, x, y));
    const button = painter.buttons.find((each) => y === view.size.rows - 1 && x >= each.x && x < each.x + each.cols);
    tui.keyboard.afterPrefix = false;
    tui.redraw();
    if (overlay) {
      const rect = painter.overlayRect;
      const framed = { x: rect.x - 2, y: rect.y - 1, cols: rect.cols + 4, rows: rect.rows + 2 };
      const stays = contains(rect, x, y) ? (overlay.click?.(y - rect.y) ?? true) : contains(framed, x, y);
      if (!stays) tui.dismiss(overlay);
    } else if (button) tui.run(button.command);
    else if (border) this.grab = { border };
    else if (view.sidebar && contains(view.sidebar, x, y)) tui.focus(painter.sidebar.click(y) ?? view.focus);
    else if (pane) {
      tui.focus(pane.id);
      if (this.forward(mouse, pane)) this.grab = { program: pane };
      else if (code & 3) return;
      else if (this.isDoubleClick(x, y)) pane.scroll('mouse').point('word', x - pane.rect.x, y - pane.rect.y);
      else this.grab = { text: pane, x, y, dragged: false };
    }
  }

  private isDoubleClick(x: number, y: number): boolean {
    const before = this.lastClick;
    this.lastClick = { x, y, at: performance.now() };
    return before.x === x && before.y === y && this.lastClick.at - before.at < DOUBLE_CLICK_MS;
  }

  private drag(mouse: Mouse, grab: Grab): void {
    const { x, y, released } = mouse;
    if ('program' in grab) this.forward(mouse, grab.program);
    else if ('border' in grab) {
      this.tui.arrange({
        type: 'layout.resized',
        pane: this.tui.view.focus,
        path: grab.border.path,
        ratio: ratioAt(grab.border, x, y),
      });
    } else if (grab.dragged || x !== grab.x || y !== grab.y) {
      const { rect } = grab.text;
      const scrollback = grab.text.scroll('mouse');
      if (!grab.dragged) scrollback.point('down', grab.x - rect.x, grab.y - rect.y);
      grab.dragged = true;
      scrollback.point(released ? 'up' : 'drag', x - rect.x, y - rect.y);
    }
  }
}
