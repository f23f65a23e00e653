import './widths-before.ts';
import { UnicodeGraphemesAddon } from '@xterm/addon-unicode-graphemes';
import { restoreBufferPool } from './widths-before.ts';

restoreBufferPool();

/** Character widths and grapheme clusters as of Unicode 15. */
export const unicodeWidths = () => new UnicodeGraphemesAddon();
