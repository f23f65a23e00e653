import { WebLinksAddon } from '@xterm/addon-web-links';
import type { ITheme, Terminal } from '@xterm/xterm';
import type { ScreenFact } from '../../../../journal/events.ts';
import { evolveScreen } from '../../../../projector/screen/evolve.ts';
import { Screen } from '../../../../projector/screen/screen.ts';
import type { ScreenState } from '../../../../projector/screen/state.ts';

export const isWebLink = (uri: string): boolean => /^https?:\/\//i.test(uri);

function openLink(_: MouseEvent, uri: string): void {
  if (isWebLink(uri)) window.open(uri, '_blank', 'noopener,noreferrer');
}

/** A pane's screen on display. The page's bundle has xterm.js for the browser in place of the headless one. */
export class Display {
  /** Each time that rows may have left the top of the screen. */
  onScroll: (() => void) | undefined;
  onChange: (() => void) | undefined;
  readonly screen = new Screen(2, 1, { push: () => this.onScroll?.(), clear: () => this.onScroll?.() });
  readonly terminal = this.screen.terminal as unknown as Terminal;
  /** While output is folded, what the terminal sends is an answer to a query, and only the daemon gives those. */
  private folding = false;

  constructor(theme: ITheme, fontSize: number) {
    this.terminal.options = {
      theme,
      fontSize,
      fontFamily: getComputedStyle(document.documentElement).getPropertyValue('--mono'),
      minimumContrastRatio: 4.5,
      scrollbar: { showScrollbar: false },
      macOptionClickForcesSelection: true,
      linkHandler: { activate: openLink, hover: (_, uri) => this.hint(uri), leave: () => this.hint('') },
    };
    this.terminal.loadAddon(new WebLinksAddon(openLink));
  }

  onInput(send: (text: string, isBinary: boolean) => void): void {
    this.terminal.onData((text) => this.folding || send(text, false));
    this.terminal.onBinary((text) => this.folding || send(text, true));
  }

  load(state: ScreenState): void {
    this.fold(() => this.screen.reload(state));
    this.onScroll?.();
  }

  apply(fact: ScreenFact): void {
    const next = this.fold(() => evolveScreen(this.screen, fact));
    if (next === this.screen) return;
    this.load(next.save());
    next.terminal.dispose();
  }

  /** A link's text need not be its target. */
  private hint(uri: string): void {
    this.terminal.element?.setAttribute('title', uri);
  }

  private fold<T>(work: () => T): T {
    this.folding = true;
    try {
      return work();
    } finally {
      this.folding = false;
      this.onChange?.();
    }
  }
}
