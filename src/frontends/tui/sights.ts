import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { PaneView } from '../../projector/views.ts';
import { commandChoices, paneChoices, pastChoices, SWITCHER_TITLE } from '../desk/choices.ts';
import { commandEntries } from '../desk/commands.ts';
import { goTo, type Sight } from '../desk/desk.ts';
import { bold } from './draw/theme.ts';
import { showLines } from './overlays/dialogs.ts';
import { HistorySearch } from './overlays/history-search.ts';
import { Jobs } from './overlays/jobs.ts';
import { Picker } from './overlays/picker.ts';
import { openTrace, Usage } from './overlays/usage.ts';
import type { Tui } from './tui.ts';

export const SIGHTS: Record<Sight, (tui: Tui, pane: PaneView) => void> = {
  switcher(tui, pane) {
    const picker = new Picker(SWITCHER_TITLE, [
      ...paneChoices(tui, ({ id }) => tui.focus(id)),
      ...commandChoices(tui, pane),
    ]);
    tui.open(picker);
    tui.attempt(async () => picker.add(await pastChoices(tui)));
  },
  'new-workspace': (tui, pane) =>
    tui.askText('Open a folder', `${pane.cwd}/`, (typed) => {
      const folder = resolve(pane.cwd, typed.replace(/^~(?=\/|$)/, homedir()));
      goTo(tui, () => tui.client.request('workspace', { folder, size: tui.view.tabSize }));
    }),
  scroll: (tui) => tui.withScreen((pane) => pane.scroll('keys')),
  'page-up': (tui) => tui.withScreen((pane) => pane.scroll('keys').press('PageUp')),
  search: (tui) => tui.withScreen((pane) => pane.scroll('keys').press('/')),
  'search-all': (tui) => tui.open(new HistorySearch(tui)),
  usage: (tui, { id }) => tui.open(new Usage(tui, id)),
  trace: (tui, { id }) => openTrace(tui, id),
  jobs: (tui) => tui.open(new Jobs(tui)),
  sidebar: (tui) => tui.toggleSidebar(),
  help(tui) {
    const line = (key: string, title: string) => `${bold(key.padEnd(7))} ${title}`;
    const bound = commandEntries().filter(([name]) => tui.keymap.labelOf(name));
    const extra = [line('1 to 9', 'That tab'), line(tui.keymap.prefixLabel, 'Send it to the program')];
    tui.open(
      showLines(`Press ${tui.keymap.prefixLabel}, then`, [
        ...bound.map(([name, { title }]) => line(tui.keymap.labelOf(name), title)),
        ...extra,
      ]),
    );
  },
  detach: (tui) => tui.finish('detached'),
};
