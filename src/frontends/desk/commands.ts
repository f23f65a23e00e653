import type { Direction } from '../../journal/events.ts';
import { contains, neighbour, ratioAt } from '../../projector/manifest/geometry.ts';
import { focusOf } from '../../projector/manifest/layout.ts';
import type { PaneView } from '../../projector/views.ts';
import { needsUser, runningIn } from '../pane-label.ts';
import { paneChoices } from './choices.ts';
import { type Desk, goTo, type Sight } from './desk.ts';
import { labelFor } from './key-names.ts';

/** `keys` follow the prefix. After one that `repeats`, the prefix need not be pressed again for another such. */
export type Command = { title: string; keys: string[]; repeats?: true; run(desk: Desk, pane: PaneView): void };

const command = (title: string, keys: string, run: Command['run']): Command => ({
  title,
  keys: keys.split(' ').filter(Boolean),
  run,
});
const sight = (name: Sight, title: string, keys: string) => command(title, keys, (desk, pane) => desk.show(name, pane));
const cycle = <T>(items: T[], current: T | undefined, step: number) =>
  items.at((items.indexOf(current as T) + step) % items.length);

const split =
  (direction: Direction): Command['run'] =>
  (desk, { id }) =>
    goTo(desk, () => desk.client.request('split', { pane: id, direction }));

const goToTab =
  (step: number): Command['run'] =>
  (desk) => {
    const { home } = desk.view;
    const tab = home && cycle(home.workspace.tabs, home.tab, step);
    if (tab) desk.focus(focusOf(tab));
  };

const goToWorkspace =
  (step: number): Command['run'] =>
  (desk) => {
    const workspace = cycle(desk.view.manifest.workspaces, desk.view.home?.workspace, step);
    if (workspace) desk.focus(focusOf(workspace));
  };

const moveFocus =
  (dx: number, dy: number): Command['run'] =>
  (desk, { id }) => {
    const geometry = desk.view.unzoomed;
    const rect = geometry.panes.get(id);
    desk.focus((rect && neighbour(geometry, rect, dx, dy)) ?? id);
  };

const moveBorder = (title: string, keys: string, dx: number, dy: number): Command => ({
  ...command(title, keys, (desk, { id }) => {
    const { panes, borders } = desk.view.geometry;
    const { x = 0, y = 0 } = panes.get(id) ?? {};
    const border = borders.findLast(
      ({ direction, whole }) => direction === (dx ? 'right' : 'down') && contains(whole, x, y),
    );
    if (border)
      desk.arrange({
        type: 'layout.resized',
        pane: id,
        path: border.path,
        ratio: ratioAt(border, border.x + dx, border.y + dy),
      });
  }),
  repeats: true,
});

const moveTab =
  (step: number): Command['run'] =>
  (desk, { id }) => {
    const { home } = desk.view;
    if (home)
      desk.arrange({
        type: 'layout.reordered',
        pane: id,
        index: Math.max(0, home.workspace.tabs.indexOf(home.tab) + step),
      });
  };

const rename =
  (target: 'pane' | 'tab' | 'workspace'): Command['run'] =>
  (desk, pane) => {
    const current = target === 'pane' ? pane.name : (desk.view.home?.[target].name ?? '');
    desk.askText(`Rename the ${target}`, current, (name) =>
      desk.attempt(() => desk.client.request('rename', { pane: pane.id, name, target })),
    );
  };

function close(desk: Desk, what: string, panes: PaneView[]): void {
  const end = () =>
    desk.settle(
      () => Promise.all(panes.map(({ id }) => desk.client.request('close', { pane: id }))),
      () => panes.every(({ id }) => !desk.view.panes.has(id)),
    );
  const running = panes.filter(({ agent, program }) => agent || program).map((pane) => runningIn(pane) || 'a program');
  if (running.length) desk.askSure(`Close the ${what}?`, `This ends ${running.join(', ')}.`, end);
  else end();
}

const request =
  (method: 'sleep' | 'restart'): Command['run'] =>
  (desk, { id }) =>
    desk.attempt(() => desk.client.request(method, { pane: id }));

export const COMMANDS = {
  switcher: sight('switcher', 'Go to anything', 'Space f'),
  attention: command('Next agent that needs you', 'a', (desk, pane) => {
    const next = desk.view.round.next([...desk.view.panes.values()], pane.id);
    if (next) desk.focus(next.id);
    else desk.say(needsUser(pane) ? 'No other agent needs you' : 'No agent needs you');
  }),
  'last-pane': command('Back to the last pane', 'Tab', (desk) => desk.focus(desk.view.previous)),
  'new-tab': command('New tab', 'c', (desk, { id, cwd }) =>
    goTo(desk, () => desk.client.request('open', { near: id, cwd, size: desk.view.tabSize })),
  ),
  'next-tab': command('Next tab', 'n', goToTab(1)),
  'previous-tab': command('Previous tab', 'p', goToTab(-1)),
  'move-tab-up': command('Move the tab up', '<', moveTab(-1)),
  'move-tab-down': command('Move the tab down', '>', moveTab(1)),
  'new-workspace': sight('new-workspace', 'Open a folder as a workspace', 'w'),
  'next-workspace': command('Next workspace', ')', goToWorkspace(1)),
  'previous-workspace': command('Previous workspace', '(', goToWorkspace(-1)),
  'split-right': command('Split to the right', '| v %', split('right')),
  'split-down': command('Split downwards', '- s "', split('down')),
  'focus-left': command('Pane to the left', 'Left h', moveFocus(-1, 0)),
  'focus-down': command('Pane below', 'Down j', moveFocus(0, 1)),
  'focus-up': command('Pane above', 'Up k', moveFocus(0, -1)),
  'focus-right': command('Pane to the right', 'Right l', moveFocus(1, 0)),
  'resize-left': moveBorder('Move the border left', 'H S-Left', -4, 0),
  'resize-down': moveBorder('Move the border down', 'J S-Down', 0, 2),
  'resize-up': moveBorder('Move the border up', 'K S-Up', 0, -2),
  'resize-right': moveBorder('Move the border right', 'L S-Right', 4, 0),
  zoom: command('Zoom the pane in or out', 'z', (desk, { id }) =>
    desk.arrange({ type: 'layout.zoomed', pane: id, zoomed: !desk.view.isZoomed }),
  ),
  'move-pane': command('Move the pane beside another', 'm', (desk, { id }) =>
    desk.pick(
      'Move the pane beside',
      paneChoices(desk, (other) =>
        desk.arrange({ type: 'layout.moved', pane: id, place: { beside: other.id, direction: 'right' } }),
      ),
    ),
  ),
  'break-pane': command('Move the pane to a new tab', '!', (desk, { id, workspace }) => {
    if (desk.view.unzoomed.panes.size < 2) desk.say('The pane has a tab to itself already');
    else desk.arrange({ type: 'layout.moved', pane: id, place: { folder: workspace } });
  }),
  'rename-pane': command('Rename the pane', 'r', rename('pane')),
  'rename-tab': command('Rename the tab', ',', rename('tab')),
  'rename-workspace': command('Rename the workspace', '$', rename('workspace')),
  close: command('Close the pane', 'x', (desk, pane) => close(desk, 'pane', [pane])),
  'close-tab': command('Close the tab', 'X', (desk, { tab }) =>
    close(
      desk,
      'tab',
      [...desk.view.panes.values()].filter((each) => each.tab === tab),
    ),
  ),
  scroll: sight('scroll', 'Scroll back and copy', '['),
  'page-up': sight('page-up', 'Scroll back a page', 'PageUp'),
  search: sight('search', 'Search the scrollback', '/'),
  'search-all': sight('search-all', "Search every pane's history", 'F'),
  usage: sight('usage', 'Usage of every agent', 'u'),
  trace: sight('trace', "Trace of the pane's conversation", 't'),
  jobs: sight('jobs', 'Background jobs', '&'),
  resume: command("Resume the pane's conversation", 'R', (desk, { id }) =>
    goTo(desk, () => desk.client.request('resume', { wanted: id })),
  ),
  sleep: command('Put the agent to sleep', '', request('sleep')),
  restart: command('Restart the agent', '', request('restart')),
  sidebar: sight('sidebar', 'Show or hide the sidebar', 'b'),
  help: sight('help', 'List the keys', '?'),
  detach: sight('detach', 'Detach, and leave it all running', 'd'),
} satisfies Record<string, Command>;

export type CommandName = keyof typeof COMMANDS;

export function commandEntries(): [CommandName, Command][] {
  return Object.entries(COMMANDS) as [CommandName, Command][];
}

/** Acts on the key that follows the prefix. */
export function runKey(desk: Desk, key: string): void {
  const { view, keymap } = desk;
  const bound = keymap.commandFor(key);
  const tab = view.home?.workspace.tabs[Number(key) - 1];
  if (bound && view.pane) COMMANDS[bound].run(desk, view.pane);
  else if (bound) desk.say('No pane is open');
  else if (tab) desk.focus(focusOf(tab));
  else if (/^[1-9]$/.test(key)) desk.say(`There is no tab ${key}`);
  else if (key !== 'Escape' && key !== 'C-c') desk.say(`${keymap.prefixLabel} ${labelFor(key)} is not bound`);
}
