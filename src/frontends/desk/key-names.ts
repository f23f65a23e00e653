import { bytesOf } from '../../projector/latin1.ts';
import { encodeKey } from '../../protocol/keys.ts';

const NAMED = ['Up', 'Down', 'Left', 'Right', 'Home', 'End', 'PageUp', 'PageDown', 'Insert', 'Delete'];
const FUNCTION_KEYS = Array.from({ length: 12 }, (_, index) => `F${index + 1}`);
const CHARACTERS: Record<number, string> = { 9: 'Tab', 13: 'Enter', 27: 'Escape', 32: 'Space', 127: 'BSpace' };
/** The kitty protocol numbers modifier keys, and others without text, in this private range. */
const [FIRST_PRIVATE, LAST_PRIVATE] = [57_344, 63_743];
const RELEASE = '3';

/** Each sequence without its modifiers, by the name that `encodeKey` knows it by. */
const SEQUENCES = new Map<string | null, string>([
  ['\x1b[1~', 'Home'],
  ['\x1b[4~', 'End'],
  ['\x1b[Z', 'BTab'],
]);
for (const name of [...NAMED, ...FUNCTION_KEYS]) {
  SEQUENCES.set(encodeKey(name, { applicationCursor: false, kittyFlags: 0 })?.replace('\x1bO', '\x1b[') ?? null, name);
}

export const prefixes = (modifiers: number) =>
  `${modifiers & 4 ? 'C-' : ''}${modifiers & 2 ? 'M-' : ''}${modifiers & 1 ? 'S-' : ''}`;

function characterName(code: number, modifiers: number, shifted?: number): string | null {
  if (code > 0x10ffff || (shifted ?? 0) > 0x10ffff || (code >= FIRST_PRIVATE && code <= LAST_PRIVATE)) return null;
  if (code === 9 && modifiers === 1) return 'BTab';
  if (CHARACTERS[code]) return prefixes(modifiers) + CHARACTERS[code];
  const char = String.fromCodePoint(code);
  return prefixes(modifiers & ~1) + (modifiers & 1 ? String.fromCodePoint(shifted || code).toUpperCase() : char);
}

/** A key's name as in tmux, however the terminal encoded it. Null for a release or a modifier by itself. */
export function keyName(bytes: string): string | null {
  const [, params = '', final] = /^\x1b[[O]([\d:;]*)([A-Z~u])$/.exec(bytes) ?? [];
  if (final) {
    const [[first = '', shifted] = [], [held = '', event] = [], [third] = []] = params
      .split(';')
      .map((part) => part.split(':'));
    const modifiers = (Number(held || 1) - 1) & 7;
    if (event === RELEASE) return null;
    if (final === 'u') return characterName(Number(first), modifiers, Number(shifted));
    if (first === '27' && third) return characterName(Number(third), modifiers);
    const name = SEQUENCES.get(`\x1b[${final === '~' ? first : ''}${final}`);
    return name ? prefixes(modifiers) + name : null;
  }
  const alt = bytes.length > 1 && bytes[0] === '\x1b' ? 2 : 0;
  const char = bytes.slice(alt / 2);
  const code = (char < '\x80' ? char : new TextDecoder().decode(bytesOf(char))).codePointAt(0) ?? 0;
  if (code >= 32 || CHARACTERS[code]) return characterName(code, alt);
  return characterName(
    code
      ? String.fromCharCode(code + 64)
          .toLowerCase()
          .charCodeAt(0)
      : 32,
    alt | 4,
  );
}

/** The one spelling of a key's name that `keyName` gives, or null if it is no key. */
export function canonicalName(name: string): string | null {
  const bytes = encodeKey(name, { applicationCursor: false, kittyFlags: 1 });
  return bytes && keyName(String.fromCharCode(...new TextEncoder().encode(bytes)));
}

/** The text that a key types, if any. */
export const textOfKey = (name: string): string => (name === 'Space' ? ' ' : [...name].length === 1 ? name : '');

export const labelFor = (key: string) =>
  key
    .replace('C-', 'Ctrl-')
    .replace('M-', 'Alt-')
    .replace('S-', 'Shift-')
    .replace(/(?<=Ctrl-)[a-z]$/, (letter) => letter.toUpperCase());
