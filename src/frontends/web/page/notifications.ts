import type { Notice } from '../../../projector/notice.ts';
import type { Desk } from '../../desk/desk.ts';

/** Not every phone's browser has them. */
export const canAskToNotify = (): boolean => 'Notification' in window && Notification.permission === 'default';

export function showNotice({ title, body, panes }: Notice, desk: Desk): void {
  if (!('Notification' in window) || Notification.permission !== 'granted') return;
  try {
    // With one tag, several open pages show it once.
    const shown = new Notification(title, { body, tag: `${title} ${panes.join()}`, icon: 'icon.svg' });
    shown.addEventListener('click', () => {
      window.focus();
      desk.focus(panes[0] ?? '');
      shown.close();
    });
  } catch {
    // Chrome on Android grants the permission, and then throws for any notification but a service worker's.
    desk.say(title);
  }
}
