import type { Event } from '../../journal/events.ts';
import type { Manifest, WindowRecord } from './manifest.ts';

export function evolveWindows(windows: WindowRecord[], event: Extract<Event, { window: string }>): WindowRecord[] {
  const id = event.window;
  const known = windows.find((window) => window.id === id);
  const others = windows.filter((window) => window !== known);
  switch (event.type) {
    case 'window.opened':
      return arrive(others, { id, workspace: event.workspace, seat: event.seat, state: 'open' });
    case 'window.moved':
      return known ? arrive(others, { ...known, workspace: event.workspace }) : windows;
    case 'window.vanished':
      return known?.seat.on === 'desktop' ? [...others, { ...known, state: 'vanished' }] : others;
    default:
      return others;
  }
}

/** A window on the desktop takes the place of any that its workspace has lost. */
function arrive(others: WindowRecord[], window: WindowRecord): WindowRecord[] {
  const isReplaced = ({ state, workspace }: WindowRecord) =>
    window.seat.on === 'desktop' && state !== 'open' && workspace === window.workspace;
  return [...others.filter((other) => !isReplaced(other)), window];
}

export function windowsAfterBoot({ windows, workspaces }: Manifest): WindowRecord[] {
  return windows
    .filter(({ seat, workspace }) => seat.on === 'desktop' && workspaces.some(({ folder }) => folder === workspace))
    .map((window) => ({ ...window, state: 'due' }));
}

/** For each open workspace that is owed a window, the last that it had. */
export function dueWindows({ windows, workspaces }: Manifest): WindowRecord[] {
  return workspaces.flatMap(
    ({ folder }) => windows.findLast(({ state, workspace }) => state === 'due' && workspace === folder) ?? [],
  );
}
