import { existsSync } from 'node:fs';
import { findPaths } from '../../platform/paths.ts';
import type { Settings } from '../../platform/settings.ts';
import type { Client } from '../../protocol/client.ts';
import { Keymap } from '../desk/keymap.ts';
import { SUMMARY_MS } from '../desk/summary.ts';
import { setupOffer } from '../offer-setup.ts';
import { Window } from '../window.ts';
import { Tui } from './tui.ts';
import { View } from './view.ts';

/** Finds or opens the pane to show first. A new one should have `size`. */
export type ChoosePane = (client: Client, size?: { cols: number; rows: number }) => Promise<string>;

/** The code that checks settings is slow to load, so it is left alone when there are none. */
async function settingsIn(path: string): Promise<{ settings: Pick<Settings, 'keys' | 'sidebar'>; problems: string[] }> {
  if (!existsSync(path)) return { settings: { keys: {} }, problems: [] };
  return (await import('../../platform/settings.ts')).loadSettings(path);
}

/** Runs the TUI until the user leaves, through any restarts of the daemon. Resolves to why it ended. */
export async function openTui(choose: ChoosePane): Promise<string> {
  const { config } = findPaths();
  const { settings, problems } = await settingsIn(config);
  const keymap = new Keymap(settings.keys);
  const window = new Window();
  const view = new View();
  view.size = { cols: process.stdout.columns, rows: process.stdout.rows };
  view.wantsSidebar = settings.sidebar ?? null;
  // The file is named last, so that a narrow status line cuts that and not the problem.
  const [problem] = [...problems.map((each) => each.replace(`${config}: `, '')), ...keymap.problems];
  window.notify(problem ? `${problem} (${config})` : null);

  return window.run(async (client) => {
    view.focus ||= await choose(client, view.tabSize);
    const { restore, problems: known } = await client.request('status', {});
    const offer = setupOffer();
    if (!window.notice) window.notify(known[0] ?? offer);
    const tui = new Tui(client, window, view, keymap);
    tui.card = restore && Date.now() - restore.time < SUMMARY_MS ? 'summary' : offer ? 'welcome' : null;
    tui.arrange({ type: 'layout.focused', pane: view.focus });
    return tui.ended;
  });
}
