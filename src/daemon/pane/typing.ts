import type { Act } from '../../journal/events.ts';
import { bufferOf } from '../../projector/buffer.ts';

/** A paste, a control sequence, or one character. */
const TOKEN = /\x1b\[200~[\s\S]*?(?:\x1b\[201~|$)|\x1b\[M[\s\S]{3}|\x1b\[[0-?]*[ -/]*[@-~]|\x1b[O]?[\s\S]?|[\s\S]/g;
/** Mouse and focus reports and key releases, which a terminal sends without the user typing. */
const REPORT = /^\x1b\[(?:[IO]$|M|<|\?|[\d:]*;\d*:3)/;
const SUBMITS: [RegExp, 'enter' | 'interrupt' | 'eof'][] = [
  [/^(?:[\r\n]|\x1b\[13(?:;1(?::[12])?)?u)$/, 'enter'],
  [/^(?:\x03|\x1b\[99;5(?::[12])?u|\x1b\[27;5;99~)$/, 'interrupt'],
  [/^(?:\x04|\x1b\[100;5(?::[12])?u|\x1b\[27;5;100~)$/, 'eof'],
];
const EXIT = /(?:^|[;&|])\s*(?:exit|logout)(?:\s+[\w$?]+)?\s*;?\s*$/;
/** Only the end of a line, and of a large input, decides anything. */
const KEPT_CHARACTERS = 64;
const LOOKED_AT_BYTES = 4096;
const PASTE_START = '\x1b[200~';
const PASTE_END = '\x1b[201~';

/** Tells what kind of act the user's keys add up to. The keys themselves go no further than this object. */
export class Typing {
  private line = '';
  private pasting = false;

  /** Whether something has been typed and not submitted. */
  get hasDraft(): boolean {
    return this.line !== '';
  }

  /** Returns what the keys submitted, in order, or null if they were not the user's keys at all. */
  read(bytes: Uint8Array): Act['kind'][] | null {
    const input = bufferOf(bytes);
    // A paste whose end never came must not hide all later keys.
    if (input[0] === 0x03) this.pasting = false;
    const from = Math.max(0, input.length - LOOKED_AT_BYTES);
    // Where the part looked at begins inside a paste, that is opened again, so that its lines are not read as keys.
    const text = (this.isPastingAt(input, from) ? PASTE_START : '') + input.toString('latin1', from);
    this.pasting = this.isPastingAt(input, input.length);
    const tokens = (text.match(TOKEN) ?? []).filter((token) => !REPORT.test(token));
    return tokens.length ? tokens.flatMap((token) => this.press(token) ?? []) : null;
  }

  /** The keys so far went to something that no longer has the terminal. */
  reset(): void {
    this.pasting = false;
    this.line = '';
  }

  private isPastingAt(input: Buffer, at: number): boolean {
    const opened = at ? input.lastIndexOf(PASTE_START, at - 1) : -1;
    const closed = at >= PASTE_END.length ? input.lastIndexOf(PASTE_END, at - PASTE_END.length) : -1;
    return opened === closed ? this.pasting : opened > closed;
  }

  private press(token: string): Act['kind'] | null {
    const submit = SUBMITS.find(([pattern]) => pattern.test(token))?.[1];
    if (!submit) {
      if (token === '\x7f' || token === '\b') this.line = this.line.replace(/[^\0]$/, '');
      else if (token === '\x15') this.line = '';
      // Any other key may have changed the line in a way that cannot be followed from here.
      else if (token !== '\x0c' && token !== '\x1a') this.line += token < ' ' ? '\0' : token;
      this.line = this.line.slice(-KEPT_CHARACTERS);
      return null;
    }
    const { line } = this;
    // Ctrl-D ends a shell only on an empty line, and whether the line is empty cannot always be told from here.
    if (submit === 'eof') return submit;
    this.line = '';
    if (submit !== 'enter' || !line.trim()) return submit;
    return EXIT.test(line) ? 'exit' : 'line';
  }
}
