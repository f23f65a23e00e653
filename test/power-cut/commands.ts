import type { PaneView } from '../../src/projector/views.ts';
import type { Client } from '../../src/protocol/client.ts';
import type { Done } from '../../src/protocol/requests.ts';
import type { Random } from '../simulation/random.ts';

const EXTRA = 'extra';

/** Renames, opens and closes panes, one command after another, and remembers what was acknowledged. */
export class Commands {
  acknowledged = 0;
  private count = 0;
  private renamedTo = 0;
  private readonly opened = new Set<string>();
  private readonly closed = new Set<string>();

  constructor(
    private readonly pane: string,
    private readonly folder: string,
    private readonly random: Random,
  ) {}

  async next(client: Client): Promise<void> {
    const n = ++this.count;
    const [oldest] = this.opened;
    if (this.random(10)) {
      const done = await client.request('rename', { pane: this.pane, name: String(n), target: 'pane' });
      if (this.isSafe(done)) this.renamedTo = n;
    } else if (oldest) {
      // Until the answer comes, it may rightly be either there or gone.
      this.opened.delete(oldest);
      if (this.isSafe(await client.request('close', { pane: oldest }))) this.closed.add(oldest);
    } else {
      const done = await client.request('open', { name: EXTRA, cwd: this.folder });
      if (this.isSafe(done)) this.opened.add(done.pane);
    }
  }

  /** The acknowledged commands of which these panes show no effect. */
  lostFrom(panes: PaneView[]): string[] {
    const has = (wanted: string) => panes.some(({ id }) => id === wanted);
    const name = Number(panes.find(({ id }) => id === this.pane)?.name);
    const lost = [
      ...(name >= this.renamedTo ? [] : [`the rename to ${this.renamedTo}`]),
      ...[...this.opened].filter((id) => !has(id)).map((id) => `the opening of ${id}`),
      ...[...this.closed].filter(has).map((id) => `the closing of ${id}`),
    ];
    this.opened.clear();
    for (const { id, name } of panes) if (name === EXTRA) this.opened.add(id);
    return lost;
  }

  private isSafe({ warning }: Done): boolean {
    if (!warning) this.acknowledged++;
    return !warning;
  }
}
