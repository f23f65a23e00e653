import { runKey } from '../../desk/commands.ts';
import { prefixes } from '../../desk/key-names.ts';
import type { App } from './app.ts';
import { PAGE_COMMANDS } from './sights.ts';

const NAMES: Record<string, string> = { ' ': 'Space', Backspace: 'BSpace' };

/** A key's name as in tmux. Null for a modifier by itself. */
function nameOf({ key, ctrlKey, altKey, shiftKey }: KeyboardEvent): string | null {
  if (['Control', 'Alt', 'AltGraph', 'Shift', 'Meta', 'Dead'].includes(key)) return null;
  const base = NAMES[key] ?? key.replace(/^Arrow/, '');
  return prefixes((ctrlKey ? 4 : 0) | (altKey ? 2 : 0) | (shiftKey && base.length > 1 ? 1 : 0)) + base;
}

/** The prefix works as it does in the TUI, wherever the focus is, so a terminal never traps the keyboard. */
export function listenForKeys(app: App): void {
  const press = (event: KeyboardEvent) => {
    const name = nameOf(event);
    if (!name || !app.client || app.dialog) return;
    const isSwitcher = event.metaKey && event.key === 'k';
    if (!app.afterPrefix && name !== app.keymap.prefix && !isSwitcher) return;
    const wasAfterPrefix = app.afterPrefix;
    app.afterPrefix = !wasAfterPrefix && !isSwitcher;
    app.redraw();
    if (wasAfterPrefix && name === app.keymap.prefix) return;
    event.preventDefault();
    event.stopPropagation();
    const bound = app.keymap.commandFor(name);
    if (isSwitcher || (wasAfterPrefix && bound === 'switcher')) app.show('switcher', app.view.pane);
    else if (wasAfterPrefix && !bound && PAGE_COMMANDS[name]) PAGE_COMMANDS[name].run(app);
    else if (wasAfterPrefix) runKey(app, name);
  };
  addEventListener('keydown', press, { capture: true });
}
