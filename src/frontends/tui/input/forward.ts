import type { Screen } from '../../../projector/screen/screen.ts';
import { type Mouse, PASTE_END, PASTE_START, type Token } from './tokens.ts';

export const MOTION = 32;
export const WHEEL = 64;

/** A key for a program. A terminal without the kitty protocol sends Shift+Enter and the like in xterm's form. */
export function forwardKey(bytes: string): string {
  const [, modifiers, code] = /^\x1b\[27;(\d+);(\d{1,6})~$/.exec(bytes) ?? [];
  if (!code) return bytes;
  const isText = modifiers === '2' && Number(code) >= 32 && code !== '127';
  // The kitty protocol names a key by its unshifted character.
  const key = Number(code) >= 65 && Number(code) <= 90 ? Number(code) + 32 : code;
  return isText ? Buffer.from(String.fromCodePoint(Number(code))).toString('latin1') : `\x1b[${key};${modifiers}u`;
}

export function forwardPaste({ bytes, starts, ends }: Extract<Token, { type: 'paste' }>, screen?: Screen): string {
  if (!screen?.terminal.modes.bracketedPasteMode) return bytes;
  return (starts ? PASTE_START : '') + bytes + (ends ? PASTE_END : '');
}

export const wantsMouse = (screen: Screen): boolean => screen.terminal.modes.mouseTrackingMode !== 'none';

/** A mouse event at a cell of a pane, as its program asked for it. Empty for one that it did not ask for. */
export function forwardMouse({ code, released }: Mouse, x: number, y: number, screen: Screen): string {
  const mode = screen.terminal.modes.mouseTrackingMode;
  const hovering = (code & 3) === 3;
  if (
    code & MOTION
      ? !(mode === 'any' || (mode === 'drag' && !hovering))
      : mode === 'none' || (mode === 'x10' && released)
  )
    return '';
  if (screen.core.mouseStateService.activeEncoding !== 'DEFAULT')
    return `\x1b[<${code};${x + 1};${y + 1}${released ? 'm' : 'M'}`;
  return Math.max(x, y) > 222 ? '' : `\x1b[M${String.fromCharCode(32 + (released ? code | 3 : code), 33 + x, 33 + y)}`;
}
