import type { Client } from '../../src/protocol/client.ts';
import type { World } from '../world/world.ts';

/** A line every 5 ms, for 30 s at most. Each goes to the terminal, and then to a file that the cut does not reach. */
const SCRIPT = `for ((n = 1; n <= 6000; n++)); do
  line="$1 $n $EPOCHREALTIME"
  echo "$line"
  echo "$line" >> ~/"$1"
  read -rt 0.005
done
`;

/** A pane that prints numbered lines with their times, by which the loss of output is measured. */
export class Printer {
  private label: string | null = null;

  constructor(
    private readonly world: World,
    private readonly pane: string,
  ) {
    world.write('printer', SCRIPT);
  }

  async start(client: Client, cut: number): Promise<void> {
    this.label = `${this.pane}-cut${cut}`;
    await client.request('input', { pane: this.pane, data: Buffer.from(`bash ~/printer ${this.label}\r`) });
  }

  printed = (): string[] => (this.label ? this.world.read(this.label).split('\n').slice(0, -1) : []);

  /** How long before the cut the oldest lost line was printed. A line lost from the middle counts like any other. */
  async lossMs(client: Client, cutAt: number): Promise<number> {
    const text = await client.request('capture', { pane: this.pane, history: true, ansi: false });
    // The echo of the command, or a prompt, may stand before a line.
    const kept = new Set(text.match(/p\d+-cut\d+ \d+ \d+\.\d{6}/g));
    const oldest = this.printed().find((line) => !kept.has(line));
    return oldest ? Math.max(0, cutAt - Number(oldest.split(' ')[2]) * 1000) : 0;
  }
}
