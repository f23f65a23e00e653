import type { Notice } from '../../../projector/notice.ts';

/** Not every phone's browser has them. */
export const canAskToNotify = (): boolean => 'Notification' in window && Notification.permission === 'default';

export function showNotice({ title, body, panes }: Notice, goTo: (pane: string) => void): void {
  if (!('Notification' in window) || Notification.permission !== 'granted') return;
  // With one tag, several open pages show it once.
  const shown = new Notification(title, { body, tag: `${title} ${panes.join()}`, icon: 'icon.svg' });
  shown.addEventListener('click', () => {
    window.focus();
    goTo(panes[0] ?? '');
    shown.close();
  });
}
