import type { ITheme } from '@xterm/xterm';
import type { Colors } from '../../../journal/events.ts';

const SYSTEM_DARK = matchMedia('(prefers-color-scheme: dark)');
const HUES = ['Black', 'Red', 'Green', 'Yellow', 'Blue', 'Magenta', 'Cyan', 'White'];

const variable = (name: string) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** Light or dark: the system's choice, until the user picks the other. The colours themselves are in `base.css`. */
export class Theme {
  terminal: ITheme = {};

  constructor(private readonly changed: () => void) {
    SYSTEM_DARK.addEventListener('change', () => this.apply());
    this.apply();
  }

  get isDark(): boolean {
    const chosen = localStorage.getItem('theme');
    return chosen ? chosen === 'dark' : SYSTEM_DARK.matches;
  }

  /** What a program that asks for the terminal's colours is told. */
  get colors(): Colors {
    const x = (color = '') =>
      `rgb:${color
        .match(/\w\w/g)
        ?.map((pair) => pair + pair)
        .join('/')}`;
    return { foreground: x(this.terminal.foreground), background: x(this.terminal.background) };
  }

  toggle(): void {
    const dark = !this.isDark;
    if (dark === SYSTEM_DARK.matches) localStorage.removeItem('theme');
    else localStorage.setItem('theme', dark ? 'dark' : 'light');
    this.apply();
  }

  private apply(): void {
    document.documentElement.dataset.theme = this.isDark ? 'dark' : 'light';
    const palette = HUES.flatMap((hue, at) => [
      [hue.toLowerCase(), variable(`c${at}`)],
      [`bright${hue}`, variable(`c${at + 8}`)],
    ]);
    this.terminal = {
      ...Object.fromEntries(palette),
      foreground: variable('text'),
      background: variable('screen'),
      cursor: variable('text'),
      cursorAccent: variable('screen'),
      selectionBackground: variable('selection'),
    };
    this.changed();
  }
}
