import { constants } from 'node:os';
import { emitKeypressEvents, type Key } from 'node:readline';
import stringWidth from 'string-width';
import { printable } from '../../../projector/printable.ts';

const ENTER = '\x1b[?1049h\x1b[?25l';
const LEAVE = '\x1b[?25h\x1b[?1049l';

function clip(line: string, width: number): string {
  const characters = [...line].slice(0, width);
  while (stringWidth(characters.join('')) > width) characters.pop();
  return characters.join('');
}

/** A table that fills the terminal and scrolls under its heading. Quitting ends the process, even during a long read. */
export class LiveTable {
  private lines: string[] = [];
  private note = '';
  private first = 0;

  constructor() {
    process.stdout.write(ENTER);
    process.stdout.on('resize', this.draw);
    process.once('exit', this.close);
    for (const name of ['SIGINT', 'SIGTERM'] as const)
      process.once(name, () => process.exit(128 + constants.signals[name]));
    if (!process.stdin.isTTY) return;
    emitKeypressEvents(process.stdin);
    process.stdin.setRawMode(true).on('keypress', (_, key: Key) => this.press(key));
  }

  show(lines: string[], note = ''): void {
    this.lines = lines;
    this.note = note;
    this.draw();
  }

  close = (): void => {
    process.off('exit', this.close);
    process.stdout.off('resize', this.draw).write(LEAVE);
    if (process.stdin.isTTY) process.stdin.setRawMode(false).pause();
  };

  private get height(): number {
    return Math.max(1, (process.stdout.rows || 24) - 2);
  }

  private press({ name = '', ctrl }: Key): void {
    if (name === 'q' || name === 'escape' || (ctrl && name === 'c')) process.exit(0);
    const moves: Record<string, number> = { up: -1, k: -1, down: 1, j: 1, pageup: -this.height, pagedown: this.height };
    this.first += moves[name] ?? 0;
    this.draw();
  }

  private draw = (): void => {
    const [heading = '', ...rows] = this.lines;
    this.first = Math.max(0, Math.min(this.first, rows.length - this.height));
    const shown = rows.slice(this.first, this.first + this.height);
    const place =
      shown.length < rows.length && `${this.first + 1}-${this.first + shown.length} of ${rows.length}, arrows scroll`;
    const footer = ['q quits', place, this.note].filter(Boolean).join(' · ');
    const lines = [heading, ...shown, footer].map((line) => clip(printable(line), process.stdout.columns || 80));
    // Erasing comes first: after a line that fills its row, it would take the last character.
    process.stdout.write(`\x1b[H\x1b[K${lines.slice(0, -1).join('\r\n\x1b[K')}\r\n\x1b[J${lines.at(-1)}`);
  };
}
