import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Direction } from '../../journal/events.ts';
import { contains, neighbour, ratioAt } from '../../projector/manifest/geometry.ts';
import { focusOf } from '../../projector/manifest/layout.ts';
import type { PaneView } from '../../projector/views.ts';
import { needsUser, runningIn } from '../pane-label.ts';
import { bold, dim } from './draw/theme.ts';
import { askSure, askText, showLines } from './overlays/dialogs.ts';
import { HistorySearch } from './overlays/history-search.ts';
import { Jobs } from './overlays/jobs.ts';
import { Picker } from './overlays/picker.ts';
import { openSwitcher, paneChoices } from './overlays/switcher.ts';
import { openTrace, Usage } from './overlays/usage.ts';
import type { Tui } from './tui.ts';

/** `keys` follow the prefix. After one that `repeats`, the prefix need not be pressed again for another such. */
export type Command = { title: string; keys: string[]; repeats?: true; run(tui: Tui, pane: PaneView): void };

const command = (title: string, keys: string, run: Command['run']): Command => ({
  title,
  keys: keys.split(' ').filter(Boolean),
  run,
});
const cycle = <T>(items: T[], current: T | undefined, step: number) =>
  items.at((items.indexOf(current as T) + step) % items.length);

const split =
  (direction: Direction): Command['run'] =>
  (tui, { id }) =>
    tui.goTo(() => tui.client.request('split', { pane: id, direction }));

const goToTab =
  (step: number): Command['run'] =>
  (tui) => {
    const { home } = tui.view;
    const tab = home && cycle(home.workspace.tabs, home.tab, step);
    if (tab) tui.focus(focusOf(tab));
  };

const goToWorkspace =
  (step: number): Command['run'] =>
  (tui) => {
    const workspace = cycle(tui.view.manifest.workspaces, tui.view.home?.workspace, step);
    if (workspace) tui.focus(focusOf(workspace));
  };

const moveFocus =
  (dx: number, dy: number): Command['run'] =>
  (tui, { id }) => {
    const geometry = tui.view.unzoomed;
    const rect = geometry.panes.get(id);
    tui.focus((rect && neighbour(geometry, rect, dx, dy)) ?? id);
  };

const moveBorder = (title: string, keys: string, dx: number, dy: number): Command => ({
  ...command(title, keys, (tui, { id }) => {
    const { panes, borders } = tui.view.geometry;
    const { x = 0, y = 0 } = panes.get(id) ?? {};
    const border = borders.findLast(
      ({ direction, whole }) => direction === (dx ? 'right' : 'down') && contains(whole, x, y),
    );
    if (border)
      tui.arrange({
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
  (tui, { id }) => {
    const { home } = tui.view;
    if (home)
      tui.arrange({
        type: 'layout.reordered',
        pane: id,
        index: Math.max(0, home.workspace.tabs.indexOf(home.tab) + step),
      });
  };

const rename =
  (target: 'pane' | 'tab' | 'workspace'): Command['run'] =>
  (tui, pane) => {
    const current = target === 'pane' ? pane.name : (tui.view.home?.[target].name ?? '');
    tui.open(
      askText(`Rename the ${target}`, current, (name) =>
        tui.attempt(() => tui.client.request('rename', { pane: pane.id, name, target })),
      ),
    );
  };

function close(tui: Tui, what: string, panes: PaneView[]): void {
  const end = () =>
    tui.settle(
      () => Promise.all(panes.map(({ id }) => tui.client.request('close', { pane: id }))),
      () => panes.every(({ id }) => !tui.view.panes.has(id)),
    );
  const running = panes.filter(({ agent, program }) => agent || program).map((pane) => runningIn(pane) || 'a program');
  if (running.length) tui.open(askSure(`Close the ${what}?`, `This ends ${running.join(', ')}.`, end));
  else end();
}

const request =
  (method: 'sleep' | 'restart'): Command['run'] =>
  (tui, { id }) =>
    tui.attempt(() => tui.client.request(method, { pane: id }));

export const COMMANDS = {
  switcher: command('Go to anything', 'Space f', (tui, pane) =>
    openSwitcher(
      tui,
      entries()
        .filter(([name]) => name !== 'switcher')
        .map(([name, { title, run }]) => ({
          mark: dim('›'),
          label: title,
          detail: tui.keymap.chordOf(name),
          choose: () => run(tui, pane),
        })),
    ),
  ),
  attention: command('Next agent that needs you', 'a', (tui, pane) => {
    const next = tui.view.round.next([...tui.view.panes.values()], pane.id);
    if (next) tui.focus(next.id);
    else tui.say(needsUser(pane) ? 'No other agent needs you' : 'No agent needs you');
  }),
  'last-pane': command('Back to the last pane', 'Tab', (tui) => tui.focus(tui.view.previous)),
  'new-tab': command('New tab', 'c', (tui, { id, cwd }) =>
    tui.goTo(() => tui.client.request('open', { near: id, cwd, size: tui.view.tabSize })),
  ),
  'next-tab': command('Next tab', 'n', goToTab(1)),
  'previous-tab': command('Previous tab', 'p', goToTab(-1)),
  'move-tab-up': command('Move the tab up', '<', moveTab(-1)),
  'move-tab-down': command('Move the tab down', '>', moveTab(1)),
  'new-workspace': command('Open a folder as a workspace', 'w', (tui, pane) =>
    tui.open(
      askText('Open a folder', `${pane.cwd}/`, (typed) => {
        const folder = resolve(pane.cwd, typed.replace(/^~(?=\/|$)/, homedir()));
        tui.goTo(() => tui.client.request('workspace', { folder, size: tui.view.tabSize }));
      }),
    ),
  ),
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
  zoom: command('Zoom the pane in or out', 'z', (tui, { id }) =>
    tui.arrange({ type: 'layout.zoomed', pane: id, zoomed: !tui.view.isZoomed }),
  ),
  'move-pane': command('Move the pane beside another', 'm', (tui, { id }) =>
    tui.open(
      new Picker(
        'Move the pane beside',
        paneChoices(tui, (other) =>
          tui.arrange({ type: 'layout.moved', pane: id, place: { beside: other.id, direction: 'right' } }),
        ),
      ),
    ),
  ),
  'break-pane': command('Move the pane to a new tab', '!', (tui, { id, workspace }) => {
    if (tui.view.unzoomed.panes.size < 2) tui.say('The pane has a tab to itself already');
    else tui.arrange({ type: 'layout.moved', pane: id, place: { folder: workspace } });
  }),
  'rename-pane': command('Rename the pane', 'r', rename('pane')),
  'rename-tab': command('Rename the tab', ',', rename('tab')),
  'rename-workspace': command('Rename the workspace', '$', rename('workspace')),
  close: command('Close the pane', 'x', (tui, pane) => close(tui, 'pane', [pane])),
  'close-tab': command('Close the tab', 'X', (tui, { tab }) =>
    close(
      tui,
      'tab',
      [...tui.view.panes.values()].filter((each) => each.tab === tab),
    ),
  ),
  scroll: command('Scroll back and copy', '[', (tui) => tui.withScreen((pane) => pane.scroll('keys'))),
  'page-up': command('Scroll back a page', 'PageUp', (tui) =>
    tui.withScreen((pane) => pane.scroll('keys').press('PageUp')),
  ),
  search: command('Search the scrollback', '/', (tui) => tui.withScreen((pane) => pane.scroll('keys').press('/'))),
  'search-all': command("Search every pane's history", 'F', (tui) => tui.open(new HistorySearch(tui))),
  usage: command('Usage of every agent', 'u', (tui, { id }) => tui.open(new Usage(tui, id))),
  trace: command("Trace of the pane's conversation", 't', (tui, { id }) => openTrace(tui, id)),
  jobs: command('Background jobs', '&', (tui) => tui.open(new Jobs(tui))),
  resume: command("Resume the pane's conversation", 'R', (tui, { id }) =>
    tui.goTo(() => tui.client.request('resume', { wanted: id })),
  ),
  sleep: command('Put the agent to sleep', '', request('sleep')),
  restart: command('Restart the agent', '', request('restart')),
  sidebar: command('Show or hide the sidebar', 'b', (tui) => tui.toggleSidebar()),
  help: command('List the keys', '?', (tui) => {
    const line = (key: string, title: string) => `${bold(key.padEnd(7))} ${title}`;
    const bound = entries().filter(([name]) => tui.keymap.labelOf(name));
    const extra = [line('1 to 9', 'That tab'), line(tui.keymap.prefixLabel, 'Send it to the program')];
    tui.open(
      showLines(`Press ${tui.keymap.prefixLabel}, then`, [
        ...bound.map(([name, { title }]) => line(tui.keymap.labelOf(name), title)),
        ...extra,
      ]),
    );
  }),
  detach: command('Detach, and leave it all running', 'd', (tui) => tui.finish('detached')),
} satisfies Record<string, Command>;

export type CommandName = keyof typeof COMMANDS;

function entries(): [CommandName, Command][] {
  return Object.entries(COMMANDS) as [CommandName, Command][];
}
