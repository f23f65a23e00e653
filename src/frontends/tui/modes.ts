import type { Screen } from '../../projector/screen/screen.ts';

const MOUSE: Record<string, string> = { X10: '9', VT200: '1000', DRAG: '1002', ANY: '1003' };
const CURSORS = { block: 2, underline: 4, bar: 6 };
const NO_MOUSE = '\x1b[?9;1000;1002;1003l';
const mode = (number: number, on: boolean) => `\x1b[?${number}${on ? 'h' : 'l'}`;

/** The sequences that make the outer terminal send keys, and show its cursor, as a pane's program has asked. */
export function modesOf({ core: { coreService: service, mouseStateService: mouse } }: Screen): string[] {
  const modes = service.decPrivateModes;
  const protocol = MOUSE[mouse.activeProtocol];
  return [
    mode(1, modes.applicationCursorKeys),
    modes.applicationKeypad ? '\x1b=' : '\x1b>',
    mode(25, !service.isCursorHidden),
    mode(1004, modes.sendFocus),
    mode(2004, modes.bracketedPasteMode),
    NO_MOUSE + (protocol ? `\x1b[?${protocol}h` : ''),
    mode(1006, mouse.activeEncoding === 'SGR'),
    `\x1b[=${service.kittyKeyboard.flags};1u`,
    `\x1b[${modes.cursorStyle ? CURSORS[modes.cursorStyle] - Number(modes.cursorBlink) : 0} q`,
  ];
}

export const LEAVE_MODES = `\x1b[?1;1004;1006;2004l${NO_MOUSE}\x1b>\x1b[0 q\x1b[0m\x1b[?25h`;
