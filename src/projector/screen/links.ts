import { type Core, HAS_EXTENDED, WORDS } from './xterm.ts';

const MAX_URI_LENGTH = 4096;
const SWEEP_AT = 4096;

/**
 * The targets of OSC 8 links. It stands in for xterm.js's own table, which forgets a target when the row where the
 * link began scrolls away, and so would make a screen depend on more than its cells.
 */
export class Links {
  private readonly uris = new Map<number, string>();
  private readonly ids = new Map<string, number>();
  private lastId = 0;
  private sweepAt = SWEEP_AT;

  constructor(private readonly core: Core) {
    Object.assign(core._oscLinkService, {
      registerLink: ({ uri }) => {
        if (this.uris.size >= this.sweepAt) this.sweep();
        return this.idOf(uri);
      },
      addLineToLink: () => undefined,
      getLinkData: (id) => ({ uri: this.uriOf(id) }),
    } satisfies Core['_oscLinkService']);
  }

  uriOf(id: number): string {
    return this.uris.get(id) ?? '';
  }

  idOf(uri: string): number {
    if (!uri || uri.length > MAX_URI_LENGTH) return 0;
    const id = this.ids.get(uri) ?? ++this.lastId;
    this.ids.set(uri, id);
    this.uris.set(id, uri);
    return id;
  }

  private sweep(): void {
    const used = new Set<number | undefined>();
    for (const grid of [this.core.buffers.normal, this.core.buffers.alt]) {
      for (let y = 0; y < grid.lines.length; y++) {
        const line = grid.lines.get(y);
        for (const [x, extended] of Object.entries(line._extendedAttrs)) {
          if ((line._data[Number(x) * WORDS + 2] ?? 0) & HAS_EXTENDED) used.add(extended?._urlId);
        }
      }
    }
    for (const [id, uri] of this.uris) {
      if (used.has(id)) continue;
      this.uris.delete(id);
      this.ids.delete(uri);
    }
    this.sweepAt = this.uris.size + SWEEP_AT;
  }
}
