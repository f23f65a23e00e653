import { type Extended, HAS_EXTENDED } from './xterm.ts';

const COLOR_MODE = 0x3000000;
const [PALETTE_16, PALETTE_256, RGB] = [0x1000000, 0x2000000, 0x3000000];
const UNDERLINE = 0x10000000;
const UNDERLINE_STYLE_SHIFT = 26;
/** What SGR 59, "default underline colour", leaves in the colour's bits. */
const DEFAULT_UNDERLINE_COLOR = 0x3ffffff;

const fgFlags = [
  [0x8000000, 1],
  [0x20000000, 5],
  [0x4000000, 7],
  [0x40000000, 8],
  [0x80000000, 9],
] as const;
const bgFlags = [
  [0x8000000, 2],
  [0x4000000, 3],
  [0x40000000, 53],
] as const;

function color(word: number, base: 30 | 40 | 50): string {
  const index = word & 0xff;
  switch (word & COLOR_MODE) {
    case PALETTE_16:
      return `;${index < 8 ? base + index : base + 52 + index}`;
    case PALETTE_256:
      return `;${base + 8};5;${index}`;
    case RGB:
      return `;${base + 8};2;${(word >> 16) & 0xff};${(word >> 8) & 0xff};${index}`;
    default:
      return '';
  }
}

/** The SGR sequence that gives a cell's style whatever the pen was before. */
export function styleOf(fg: number, bg: number, extended: Extended | undefined): string {
  let codes = '';
  for (const [bit, code] of fgFlags) if (fg & bit) codes += `;${code}`;
  for (const [bit, code] of bgFlags) if (bg & bit) codes += `;${code}`;
  if (fg & UNDERLINE) {
    const ext = bg & HAS_EXTENDED ? (extended?._ext ?? 0) : 0;
    const style = (ext >> UNDERLINE_STYLE_SHIFT) & 7;
    codes += style > 1 ? `;4:${style}` : ';4';
    if ((ext & DEFAULT_UNDERLINE_COLOR) !== DEFAULT_UNDERLINE_COLOR) codes += color(ext, 50);
  }
  return `\x1b[0${codes}${color(fg, 30)}${color(bg, 40)}m`;
}
