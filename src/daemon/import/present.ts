import { CONTROL } from '../../journal/keys.ts';
import { locate, panesOf } from '../../projector/manifest/layout.ts';
import type { Manifest, Workspace } from '../../projector/manifest/manifest.ts';
import type { ImportedTab } from '../../protocol/requests.ts';
import type { Recorder } from '../recorder.ts';

/** For each pane whose opening the journal still has, the window that it was imported from, if any. */
type Origins = Map<string, string | undefined>;

export async function readOrigins({ journal, reader, manifest }: Recorder): Promise<Origins> {
  await journal.sync();
  const origins: Origins = new Map();
  for await (const event of reader.events(CONTROL, manifest.trimmed)) {
    if (event.type === 'pane.opened') origins.set(event.pane, event.origin ?? origins.get(event.pane));
  }
  return origins;
}

/** The workspace in which an earlier import of a window is still open, whatever it has been renamed to. */
export function importedInto(
  { panes, workspaces }: Manifest,
  origins: Origins,
  tab: ImportedTab,
): Workspace | undefined {
  const pane = panes.find(({ id }) => origins.get(id) === tab.origin);
  if (pane) return locate(workspaces, pane.id)?.workspace;
  // Where a tab is older than the journal's first event, only names are left to go by.
  return workspaces.find(
    ({ name, tabs }) =>
      name === tab.workspace &&
      tabs.some((each) => each.name === tab.name && panesOf(each.layout).some((id) => !origins.has(id))),
  );
}
