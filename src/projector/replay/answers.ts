import type { Colors } from '../../journal/events.ts';
import type { Screen } from '../screen/screen.ts';

export type { Colors };
export const DEFAULT_COLORS: Colors = { foreground: 'rgb:e5e5/e5e5/e5e5', background: 'rgb:0000/0000/0000' };

const isDark = (color: string) =>
  [...color.matchAll(/[:/]([0-9a-f]{2})/gi)].reduce((sum, [, hex = '0']) => sum + Number.parseInt(hex, 16), 0) < 384;

/** Runs `fold`, and returns the answers to the queries that the screen meets in it. At any other time it is mute. */
export function withAnswers(screen: Screen, colors: Colors, fold: () => void): string {
  const { terminal } = screen;
  let answers = '';
  const answer = (text: string) => {
    answers += text;
    return true;
  };
  // Agents report their status only to a terminal that answers 7501.
  const values = { 10: colors.foreground, 11: colors.background, 12: colors.foreground, 7501: '?' };
  screen.onOscQuery = (code) => answer(`\x1b]${code};${values[code]}\x1b\\`);
  const listeners = [
    terminal.onData(answer),
    terminal.parser.registerCsiHandler({ prefix: '>', final: 'q' }, () => answer('\x1bP>|sarkos\x1b\\')),
    terminal.parser.registerCsiHandler(
      { prefix: '?', final: 'n' },
      ([what]) => what === 996 && answer(`\x1b[?997;${isDark(colors.background) ? 1 : 2}n`),
    ),
  ];
  try {
    fold();
  } finally {
    screen.onOscQuery = undefined;
    for (const listener of listeners) listener.dispose();
  }
  return answers;
}
