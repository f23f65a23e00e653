import type { Rect } from '../../projector/manifest/geometry.ts';
import { Viewpoint } from '../desk/viewpoint.ts';

const SIDEBAR_COLS = 32;
/** The sidebar gives way unless the panes would still have this much. */
const MIN_PANE_COLS = 68;

/** Where each part of a window goes. */
export class View extends Viewpoint {
  size = { cols: 80, rows: 24 };
  /** Null until the user decides. */
  wantsSidebar: boolean | null = null;

  get sidebar(): Rect | null {
    const { cols, rows } = this.size;
    const shown = this.wantsSidebar ?? cols >= SIDEBAR_COLS + MIN_PANE_COLS;
    return shown && cols > SIDEBAR_COLS + 8 ? { x: 0, y: 0, cols: SIDEBAR_COLS, rows: rows - 1 } : null;
  }

  get area(): Rect {
    const x = this.sidebar?.cols ?? 0;
    return { x, y: 0, cols: this.size.cols - x, rows: this.size.rows - 1 };
  }
}
