import { copyToClipboard } from '../../platform/clipboard.ts';
import { printable } from '../../projector/printable.ts';
import type { Screen } from '../../projector/screen/screen.ts';
import { Canvas } from './draw/canvas.ts';
import { type Token, Tokenizer } from './input/tokens.ts';

const ENTER = '\x1b[22;0t\x1b[?1049h\x1b[?7l\x1b[>0u\x1b[?1004;1006;2004h';
const LEAVE =
  '\x1b[?1;1002;1003;1004;1006;2004;2026l\x1b[>4m\x1b[<u\x1b>\x1b[0 q\x1b[0m\x1b[?7;25h\x1b[?1049l\x1b[23;0t';
const ASK_COLORS = '\x1b]10;?\x1b\\\x1b]11;?\x1b\\';
const CURSORS = { block: 2, underline: 4, bar: 6 };
/** How long the rest of a cut sequence may take to arrive. */
const SEQUENCE_MS = 50;

/** The sequences that make the terminal send keys, and shape its cursor, as a program has asked. */
function modesOf(screen: Screen | undefined): string[] {
  const { decPrivateModes: modes, kittyKeyboard: kitty } = screen?.core.coreService ?? {};
  return [
    `\x1b[?1${modes?.applicationCursorKeys ? 'h' : 'l'}`,
    modes?.applicationKeypad ? '\x1b=' : '\x1b>',
    screen?.terminal.modes.mouseTrackingMode === 'any' ? '\x1b[?1003h' : '\x1b[?1003l\x1b[?1002h',
    // xterm and tmux lack the kitty protocol, and tell Shift+Enter from Enter only under modifyOtherKeys.
    `\x1b[=${kitty?.flags ?? 0};1u${kitty?.flags ? '\x1b[>4;2m' : '\x1b[>4m'}`,
    `\x1b[${modes?.cursorStyle ? CURSORS[modes.cursorStyle] - Number(modes.cursorBlink) : 0} q`,
  ];
}

/** The terminal that the window is in. It is given back as it was on every way out, a crash included. */
export class OuterTerminal {
  canvas = this.blankCanvas();
  private readonly tokenizer = new Tokenizer();
  private modes: string[] = [];
  private cursor = '';
  private timer: NodeJS.Timeout | undefined;
  private bell = '';

  constructor(private readonly events: { input(tokens: Token[]): void; resize(): void }) {
    process.stdin.setRawMode(true).on('data', this.read).resume();
    process.stdout.on('resize', this.resized).write(ENTER + ASK_COLORS);
    process.on('exit', this.close);
  }

  /** Sends what has changed, as one update. `program` is the screen whose modes apply. */
  present(program: Screen | undefined, title: string, at: { x: number; y: number } | undefined): void {
    const modes = [...modesOf(program), `\x1b]2;${printable(title)}\x07`];
    const cells = this.canvas.flush();
    const cursor = at ? `\x1b[${at.y + 1};${at.x + 1}H\x1b[?25h` : '\x1b[?25l';
    const switched = modes.filter((mode, index) => mode !== this.modes[index]).join('') + this.bell;
    if (cells || switched || cursor !== this.cursor)
      process.stdout.write(`\x1b[?2026h\x1b[?25l${cells}${switched}${cursor}\x1b[?2026l`);
    [this.modes, this.cursor, this.bell] = [modes, cursor, ''];
  }

  ring(): void {
    this.bell = '\x07';
  }

  /** Through the terminal, which works over ssh, and through the desktop, for terminals that ignore the sequence. */
  copy(text: string): void {
    process.stdout.write(`\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`);
    copyToClipboard(text);
  }

  readonly close = (): void => {
    clearTimeout(this.timer);
    process.off('exit', this.close);
    process.stdout.off('resize', this.resized).write(LEAVE);
    process.stdin.off('data', this.read).setRawMode(false).pause();
  };

  private readonly read = (data: Buffer): void => {
    clearTimeout(this.timer);
    this.events.input(this.tokenizer.read(data.toString('latin1')));
    if (this.tokenizer.isWaiting)
      this.timer = setTimeout(() => this.events.input(this.tokenizer.read('', true)), SEQUENCE_MS);
  };

  private readonly resized = (): void => {
    this.canvas = this.blankCanvas();
    this.events.resize();
  };

  private blankCanvas(): Canvas {
    const { columns, rows } = process.stdout;
    return new Canvas(Math.min(Math.max(columns || 80, 2), 1000), Math.min(Math.max(rows || 24, 2), 1000));
  }
}
