import { focusOf } from '../../../projector/manifest/layout.ts';
import { COMMANDS, type Command } from '../commands.ts';
import { labelFor } from '../keymap.ts';
import type { Tui } from '../tui.ts';
import { forwardKey, forwardPaste } from './forward.ts';
import { keyName } from './key-names.ts';
import type { Token } from './tokens.ts';

/** How long after a repeating command another needs no prefix. */
const REPEAT_MS = 600;

/** Decides who gets each key: a command after the prefix, an overlay, the scrollback, or else the program. */
export class Keyboard {
  afterPrefix = false;
  private repeatUntil = 0;

  constructor(private readonly tui: Tui) {}

  /** Whether keys are the window's own just now, and so should not be encoded for the program. */
  get isModal(): boolean {
    return this.afterPrefix || this.tui.overlay !== null || this.tui.focused?.scrollback?.openedBy === 'keys';
  }

  key(bytes: string): void {
    const { tui } = this;
    const name = keyName(bytes);
    if (name === null) {
      if (!this.isModal) tui.type(bytes);
      return;
    }
    const bound = tui.keymap.commandFor(name);
    const command: Command | undefined = bound && COMMANDS[bound];
    const repeating = command?.repeats && performance.now() < this.repeatUntil;
    this.repeatUntil = 0;
    if (this.afterPrefix || repeating) {
      this.afterPrefix = false;
      if (command?.repeats) this.repeatUntil = performance.now() + REPEAT_MS;
      const tab = tui.view.home?.workspace.tabs[Number(name) - 1];
      if (bound) tui.run(bound);
      else if (name === tui.keymap.prefix) tui.type(forwardKey(bytes));
      else if (tab) tui.focus(focusOf(tab));
      else if (/^[1-9]$/.test(name)) tui.say(`There is no tab ${name}`);
      else if (name !== 'Escape' && name !== 'C-c') tui.say(`${tui.keymap.prefixLabel} ${labelFor(name)} is not bound`);
    } else if (name === tui.keymap.prefix && !tui.overlay) this.afterPrefix = true;
    else if (this.isModal) this.press(name);
    else {
      tui.type(forwardKey(bytes));
      return;
    }
    tui.redraw();
  }

  paste(token: Extract<Token, { type: 'paste' }>): void {
    this.afterPrefix = false;
    if (this.tui.overlay && !this.tui.overlay.takesText) return;
    if (this.tui.overlay || this.tui.focused?.scrollback?.isSearching) {
      for (const char of Buffer.from(token.bytes.slice(0, 4096), 'latin1').toString())
        if (char >= ' ') this.press(char);
      this.tui.redraw();
    } else this.tui.withScreen(({ screen }) => this.tui.type(forwardPaste(token, screen)));
  }

  private press(name: string): void {
    const { tui } = this;
    const { overlay } = tui;
    if (!overlay) tui.focused?.scrollback?.press(name);
    else if (name === 'Escape' && overlay.back) overlay.back();
    else if (name === 'Escape' || name === 'C-c' || !overlay.press(name)) tui.dismiss(overlay);
  }
}
