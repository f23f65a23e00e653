import type { Terminal } from '@xterm/xterm';

/**
 * Keeps the keys that copy and paste from the program. xterm.js would send them to any that has asked for the kitty
 * keyboard protocol, as the agents do. Ctrl-V stays the program's, and so does Ctrl-C while nothing is selected.
 */
export function keepClipboardKeys(terminal: Terminal, copy: (text: string) => void): void {
  // xterm.js sends a paste and then lets it into its hidden field too, where a large one takes seconds to lay out.
  terminal.textarea?.addEventListener('paste', (event) => event.preventDefault());
  terminal.attachCustomKeyEventHandler((event) => {
    const { ctrlKey, shiftKey, metaKey } = event;
    const key = event.key.toLowerCase();
    const isBrowsers = metaKey || (shiftKey && (ctrlKey ? key === 'v' : key === 'insert'));
    if (isBrowsers) return false;
    if (!ctrlKey || key !== 'c' || !(shiftKey || terminal.hasSelection())) return true;
    // With Shift, the browser would open its developer tools.
    event.preventDefault();
    if (event.type === 'keydown' && terminal.hasSelection()) {
      copy(terminal.getSelection());
      terminal.clearSelection();
    }
    return false;
  });
}
