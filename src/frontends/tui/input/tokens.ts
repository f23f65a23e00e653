/** What a terminal sends. Text here is bytes, one a character. */
export type Token =
  | { type: 'key'; bytes: string }
  | { type: 'paste'; bytes: string; starts: boolean; ends: boolean }
  | Mouse
  | { type: 'focus'; focused: boolean }
  | { type: 'color'; which: 'foreground' | 'background'; color: string };

/** `code` is the SGR report's: the button, with bits for modifiers, motion and the wheel. Cells count from 0. */
export type Mouse = { type: 'mouse'; code: number; x: number; y: number; released: boolean };

export const PASTE_START = '\x1b[200~';
export const PASTE_END = '\x1b[201~';
/** Every sequence is bounded in length, and so is what is held back while waiting for the end of one. */
const TOKEN =
  /\x1b\[[0-?]{0,256}[ -/]{0,4}[@-~]|\x1b]\d{1,5};[^\x07\x1b]{0,256}(?:\x07|\x1b\\)|\x1bO[ -~]|\x1b?(?:[\xc0-\xdf][\x80-\xbf]?|[\xe0-\xef][\x80-\xbf]{0,2}|[\xf0-\xff][\x80-\xbf]{0,3}|[^\x1b])|\x1b/y;
const UNFINISHED =
  /(?:\x1b\[[0-?]{0,256}[ -/]{0,4}|\x1b](?:\d{1,5}(?:;[^\x07\x1b]{0,256}\x1b?)?)?|\x1bO|\x1b?(?:[\xc0-\xff]|[\xe0-\xff][\x80-\xbf]|[\xf0-\xff][\x80-\xbf]{2}))$/y;

function classify(bytes: string): Token | null {
  if (bytes[0] !== '\x1b') return { type: 'key', bytes };
  const [, code, x, y, final] = /^\x1b\[<(\d+);(\d+);(\d+)([Mm])$/.exec(bytes) ?? [];
  if (code) return { type: 'mouse', code: Number(code), x: Number(x) - 1, y: Number(y) - 1, released: final === 'm' };
  if (bytes === '\x1b[I' || bytes === '\x1b[O') return { type: 'focus', focused: bytes === '\x1b[I' };
  const [, which, color] = /^\x1b]1([01]);(rgb:[0-9a-f/]+)/i.exec(bytes) ?? [];
  if (color) return { type: 'color', which: which === '0' ? 'foreground' : 'background', color };
  // Any other answer of the terminal is not for a pane, whose own queries the daemon answers.
  return /^\x1b(]\d|\[\?)/.test(bytes) ? null : { type: 'key', bytes };
}

/** Cuts a terminal's input into tokens. A paste comes in pieces, as it arrives. */
export class Tokenizer {
  private held = '';
  private pasting: 'starting' | 'going' | null = null;

  /** Whether the input ended in the middle of something. If no more comes, `read('', true)` gives it as keys. */
  get isWaiting(): boolean {
    return this.held !== '' && !this.pasting;
  }

  read(chunk: string, flush = false): Token[] {
    const text = this.held + chunk;
    const tokens: Token[] = [];
    let at = 0;
    while (at < text.length) {
      if (this.pasting) {
        const end = text.indexOf(PASTE_END, at);
        const lastEscape = text.lastIndexOf('\x1b');
        const safe = lastEscape >= at && PASTE_END.startsWith(text.slice(lastEscape)) ? lastEscape : text.length;
        tokens.push({
          type: 'paste',
          bytes: text.slice(at, end < 0 ? safe : end),
          starts: this.pasting === 'starting',
          ends: end >= 0,
        });
        this.pasting = end < 0 ? 'going' : null;
        at = end < 0 ? safe : end + PASTE_END.length;
        if (end < 0) break;
        continue;
      }
      UNFINISHED.lastIndex = at;
      // An ESC that ends a longer read is more likely the start of a cut sequence than the Escape key.
      const cutShort = UNFINISHED.test(text) || (at > 0 && text.slice(at) === '\x1b');
      if (!flush && cutShort) break;
      TOKEN.lastIndex = at;
      const bytes = TOKEN.exec(text)?.[0] ?? text.charAt(at);
      at += bytes.length;
      if (bytes === PASTE_START) this.pasting = 'starting';
      else tokens.push(...[classify(bytes) ?? []].flat());
    }
    this.held = text.slice(at);
    return tokens;
  }
}
