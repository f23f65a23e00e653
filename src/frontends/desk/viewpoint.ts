import type { Arrangement, Health } from '../../journal/events.ts';
import { arrange, type Geometry, type Rect } from '../../projector/manifest/geometry.ts';
import { focusOf, locate, panesOf } from '../../projector/manifest/layout.ts';
import { emptyManifest, type Manifest } from '../../projector/manifest/manifest.ts';
import { rearrange } from '../../projector/manifest/rearrange.ts';
import { listPanes, type PaneView } from '../../projector/views.ts';
import type { State } from '../../protocol/requests.ts';
import { AttentionRound } from './attention-round.ts';

/** A size that the daemon accepts. */
export const sizeOf = ({ cols, rows }: Pick<Rect, 'cols' | 'rows'>) => ({
  cols: Math.min(Math.max(cols, 2), 1000),
  rows: Math.min(Math.max(rows, 1), 1000),
});

/** What one window or page looks at. It outlives a connection to the daemon. */
export abstract class Viewpoint {
  manifest: Manifest = emptyManifest;
  health: Health = { state: 'ok' };
  panes = new Map<string, PaneView>();
  focus = '';
  previous = '';
  readonly round = new AttentionRound();
  private doing: State['doing'] = {};

  /** Takes a new state. If the focused pane has gone, the focus goes to the nearest that is left. */
  update({ manifest, health, doing }: State): void {
    const { home } = this;
    [this.health, this.doing] = [health, doing];
    this.show(manifest);
    if (this.pane) return;
    if (!home) {
      this.focus = this.panes.keys().next().value ?? '';
      return;
    }
    const { workspace, tab } = home;
    const at = workspace.tabs.indexOf(tab);
    const nearby = [...workspace.tabs.slice(0, at).reverse(), ...workspace.tabs.slice(at)].map(focusOf);
    const siblings = panesOf(tab.layout).sort((a, b) => Number(b === this.previous) - Number(a === this.previous));
    this.focus = [...siblings, ...nearby, this.previous, ...this.panes.keys()].find((id) => this.panes.has(id)) ?? '';
  }

  /** Makes a change ahead of the daemon. */
  apply(change: Arrangement): void {
    this.show(rearrange(this.manifest, { ...change, seq: this.manifest.seq, time: 0 }));
  }

  get pane(): PaneView | undefined {
    return this.panes.get(this.focus);
  }

  get home() {
    return locate(this.manifest.workspaces, this.focus);
  }

  /** The room for the tab's panes. */
  abstract get area(): Rect;

  get tabSize() {
    return sizeOf(this.area);
  }

  get isZoomed(): boolean {
    const tab = this.home?.tab;
    return tab?.zoomed === true && !('pane' in tab.layout);
  }

  get unzoomed(): Geometry {
    const tab = this.home?.tab;
    return tab ? arrange(tab.layout, this.area) : { panes: new Map(), borders: [] };
  }

  /** A window too small for every pane of the tab shows the focused one. */
  get geometry(): Geometry {
    const all = this.unzoomed;
    const cramped = [...all.panes.values()].some(({ cols, rows }) => cols < 2 || rows < 1);
    return this.isZoomed || cramped ? arrange({ pane: this.focus }, this.area) : all;
  }

  private show(manifest: Manifest): void {
    this.manifest = manifest;
    this.panes = new Map(listPanes(manifest, this.doing).map((pane) => [pane.id, pane]));
    this.round.update(this.panes);
  }
}
