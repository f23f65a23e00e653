/** What decides how a program expects its keys. */
type KeyModes = { applicationCursor: boolean; kittyFlags: number };

const CURSOR: Record<string, string> = { up: 'A', down: 'B', right: 'C', left: 'D', home: 'H', end: 'F' };
const SS3: Record<string, string> = { f1: 'P', f2: 'Q', f3: 'R', f4: 'S' };
const TILDE: Record<string, number> = {
  ...{ ic: 2, insert: 2, dc: 3, delete: 3, ppage: 5, pageup: 5, pgup: 5, npage: 6, pagedown: 6, pgdn: 6 },
  ...{ f5: 15, f6: 17, f7: 18, f8: 19, f9: 20, f10: 21, f11: 23, f12: 24 },
};
const CHARACTERS: Record<string, string> = { enter: '\r', tab: '\t', escape: '\x1b', space: ' ', bspace: '\x7f' };
const own = <T>(table: Record<string, T>, name: string) => (Object.hasOwn(table, name) ? table[name] : undefined);

/** The bytes of a key named as in tmux, such as `Enter`, `C-c` or `S-Up`. Null for a name that is no key. */
export function encodeKey(key: string, modes: KeyModes): string | null {
  const [, prefixes = '', base = ''] =
    /^((?:[CMS]-)*)(.+)$/is.exec(key.replace(/^\^(?=.)/, 'C-').replace(/^BTab$/i, 'S-Tab')) ?? [];
  const [shift, alt, ctrl] = ['S', 'M', 'C'].map((letter) => prefixes.toUpperCase().includes(letter));
  const modifiers = 1 + (shift ? 1 : 0) + (alt ? 2 : 0) + (ctrl ? 4 : 0);
  const suffix = modifiers > 1 ? `;${modifiers}` : '';
  const name = base.toLowerCase();

  const final = own(CURSOR, name) ?? own(SS3, name);
  if (final && suffix) return `\x1b[1${suffix}${final}`;
  if (final) return `\x1b${modes.applicationCursor || own(SS3, name) ? 'O' : '['}${final}`;
  if (own(TILDE, name)) return `\x1b[${TILDE[name]}${suffix}~`;

  const char = own(CHARACTERS, name) ?? ([...base].length === 1 ? base : undefined);
  if (char === undefined) return null;
  const named = char !== base;
  if (modes.kittyFlags & 1 && (ctrl || alt || name === 'escape' || (shift && named))) {
    return `\x1b[${char.toLowerCase().codePointAt(0)}${suffix}u`;
  }
  if (shift && name === 'tab') return '\x1b[Z';
  const control = char === '?' ? '\x7f' : /[ @-~]/.test(char) ? String.fromCharCode(char.charCodeAt(0) & 0x1f) : char;
  // The capital of some letters, such as ß, is two.
  const capital = char.toUpperCase().length === char.length ? char.toUpperCase() : char;
  return (alt ? '\x1b' : '') + (ctrl ? control : shift ? capital : char);
}
