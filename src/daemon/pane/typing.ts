import type { Act } from '../../journal/events.ts';

/** A paste, a control sequence, or one character. */
const TOKEN = /\x1b\[200~[\s\S]*?(?:\x1b\[201~|$)|\x1b\[M[\s\S]{3}|\x1b\[[0-?]*[ -/]*[@-~]|\x1b[O]?[\s\S]?|[\s\S]/g;
/** Mouse and focus reports and key releases, which a terminal sends without the user typing. */
const REPORT = /^\x1b\[(?:[IO]$|M|<|\?|[\d:]*;\d*:3)/;
const SUBMITS: [RegExp, 'enter' | 'interrupt' | 'eof'][] = [
  [/^(?:[\r\n]|\x1b\[13(?:;1(?::[12])?)?u)$/, 'enter'],
  [/^(?:\x03|\x1b\[99;5(?::[12])?u|\x1b\[27;5;99~)$/, 'interrupt'],
  [/^(?:\x04|\x1b\[100;5(?::[12])?u|\x1b\[27;5;100~)$/, 'eof'],
];
const EXIT = /(?:^|[;&|])\s*(?:exit|logout)(?:\s+\d+)?\s*$/;
/** Only the end of a line, and of a large input, decides anything. */
const KEPT_CHARACTERS = 64;
const LOOKED_AT_BYTES = 4096;
const PASTE_START = '\x1b[200~';
const PASTE_END = '\x1b[201~';

/** The end of an input. Where that begins inside a paste, the paste is emptied, so that its lines are not read as keys. */
function endOf(input: Buffer): string {
  const from = Math.max(0, input.length - LOOKED_AT_BYTES);
  const opened = from ? input.lastIndexOf(PASTE_START, from - 1) : -1;
  if (opened < 0) return input.toString('latin1', from);
  const closed = input.indexOf(PASTE_END, opened);
  if (closed < 0) return PASTE_START;
  return closed + PASTE_END.length > from
    ? PASTE_START + input.toString('latin1', closed)
    : input.toString('latin1', from);
}

/** Tells what kind of act the user's keys add up to. The keys themselves go no further than this object. */
export class Typing {
  private line = '';

  /** Whether something has been typed and not submitted. */
  get hasDraft(): boolean {
    return this.line !== '';
  }

  /** Returns what the keys submitted, in order, or null if they were not the user's keys at all. */
  read(bytes: Uint8Array): Act['kind'][] | null {
    const tokens = (endOf(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)).match(TOKEN) ?? []).filter(
      (token) => !REPORT.test(token),
    );
    return tokens.length ? tokens.flatMap((token) => this.press(token) ?? []) : null;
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
    if (submit === 'eof' && line) return null;
    this.line = '';
    if (submit !== 'enter' || !line.trim()) return submit;
    return EXIT.test(line) ? 'exit' : 'line';
  }
}
