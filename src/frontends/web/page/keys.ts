import { runKey } from '../../desk/commands.ts';
import type { Sight } from '../../desk/desk.ts';
import { prefixes } from '../../desk/key-names.ts';
import type { App } from './app.ts';
import { PAGE_COMMANDS } from './sights.ts';

const NAMES: Record<string, string> = { ' ': 'Space', Backspace: 'BSpace' };
/** The commands that work while no pane is open. */
const PANELESS: Sight[] = ['switcher', 'new-workspace', 'search-all', 'usage', 'jobs', 'sidebar', 'help'];

/** A key's name as in tmux. Null for a modifier by itself. */
function nameOf({ key, ctrlKey, altKey, shiftKey }: KeyboardEvent): string | null {
  if (['Control', 'Alt', 'AltGraph', 'Shift', 'Meta', 'Dead'].includes(key)) return null;
  const base = NAMES[key] ?? key.replace(/^Arrow/, '');
  return prefixes((ctrlKey ? 4 : 0) | (altKey ? 2 : 0) | (shiftKey && base.length > 1 ? 1 : 0)) + base;
}

function runPageKey(app: App, name: string): void {
  const bound = app.keymap.commandFor(name);
  const sight = PANELESS.find((each) => each === bound);
  if (sight) app.show(sight, app.view.pane);
  else if (!bound && PAGE_COMMANDS[name]) PAGE_COMMANDS[name].run(app);
  else runKey(app, name);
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
    if (isSwitcher) app.show('switcher', app.view.pane);
    else if (wasAfterPrefix) runPageKey(app, name);
  };
  addEventListener('keydown', press, { capture: true });
}
