import type { Conversation, Place } from '../../journal/events.ts';
import { nextPaneId } from '../../projector/manifest/manifest.ts';
import type { ImportedTab, Results } from '../../protocol/requests.ts';
import type { Daemon } from '../daemon.ts';
import { inertText } from '../import/inert-text.ts';
import { importedInto, readOrigins } from '../import/present.ts';
import { acknowledge } from './changes.ts';
import type { Handlers } from './connection.ts';
import { MAX_PANES } from './layout.ts';

type Report = Pick<Results['import'], 'panes' | 'notes'>;
type ImportedAgent = NonNullable<ImportedTab['panes'][number]['agent']>;

const conversationFrom = ({ kind, sessionId, cwd }: ImportedAgent): Conversation => ({
  kind,
  launch: { program: kind, flags: [], prose: [], cwd, env: {}, credentials: {}, obstacle: null, envUnknown: true },
  sessionId,
  candidates: null,
  saved: true,
  title: '',
});

/** Records a tab's panes with their text and conversations, and returns the one to focus. */
function recordTab(daemon: Daemon, tab: ImportedTab, folder: string, report: Report): string {
  const { recorder, settings } = daemon;
  const { origin, workspace } = tab;
  const ids: string[] = [];
  for (const { name, cwd, size, split, text, agent } of tab.panes) {
    const pane = nextPaneId(recorder.manifest);
    const place: Place = split
      ? { beside: ids[split.from] ?? '', direction: split.direction, ratio: split.ratio }
      : { folder, tabName: tab.name };
    const plain = { private: settings.private, command: null, rerun: false };
    recorder.record({ type: 'pane.opened', pane, name, cwd, ...size, place, ...plain, origin });
    ids.push(pane);
    const data = inertText(text);
    if (data) {
      const { output } = daemon.pane(pane);
      output.record({ type: 'pane.resized', pane, ...size });
      output.record({ type: 'output', pane, data: Buffer.from(data) });
    }
    const known = agent && daemon.roster.known.some(({ kind }) => kind === agent.kind) ? agent : null;
    if (known) recorder.record({ type: 'agent.adopted', pane, conversation: conversationFrom(known) });
    else if (agent) report.notes.push(`${pane} is a shell: Sarkos cannot resume ${agent.kind} ${agent.sessionId}`);
    const held = { kind: known?.kind ?? null, sessionId: known?.sessionId ?? null };
    report.panes.push({ id: pane, workspace, name, cwd, ...held });
  }
  const focus = ids[tab.panes.findIndex(({ active }) => active)] ?? ids[0] ?? '';
  recorder.record({ type: 'layout.focused', pane: focus });
  if (tab.zoomed) recorder.record({ type: 'layout.zoomed', pane: focus, zoomed: true });
  return focus;
}

/** Records tabs of one workspace. `home` is that workspace's folder, if an earlier import made it. */
function recordWorkspace(daemon: Daemon, name: string, tabs: ImportedTab[], home: string | undefined, report: Report) {
  const { recorder } = daemon;
  const at = (folder: string) => recorder.manifest.workspaces.find((workspace) => workspace.folder === folder);
  let folder = home ?? tabs[0]?.panes[0]?.cwd ?? '/';
  // A workspace is known by its folder, and sessions often share one: a final slash tells them apart.
  while (!home && (at(folder)?.name ?? name) !== name) folder += '/';
  const focuses = tabs.map((tab) => recordTab(daemon, tab, folder, report));
  const pane = focuses[tabs.findIndex(({ active }) => active)] ?? focuses[0];
  if (!pane) return;
  recorder.record({ type: 'layout.focused', pane });
  if (!home) recorder.record({ type: 'layout.renamed', target: 'workspace', pane, name });
}

async function importTabs(daemon: Daemon, tabs: ImportedTab[]): Promise<Results['import']> {
  const { recorder, restorer } = daemon;
  const origins = await readOrigins(recorder);
  // Nothing is awaited from here to the last record, so no other request sees or makes half an import.
  if (daemon.stopping) throw new Error('the daemon is stopping');
  const homes = new Map(tabs.map((tab) => [tab, importedInto(recorder.manifest, origins, tab)?.folder]));
  const missing = tabs.filter((tab) => !homes.get(tab));
  if (missing.reduce((sum, { panes }) => sum + panes.length, recorder.manifest.panes.length) > MAX_PANES)
    throw new Error(`the limit is ${MAX_PANES} panes, so nothing was imported: close some`);
  const report: Report = { panes: [], notes: [] };
  for (const name of new Set(missing.map(({ workspace }) => workspace))) {
    const isOwn = ({ workspace }: ImportedTab) => workspace === name;
    const [home] = tabs.filter(isOwn).flatMap((tab) => homes.get(tab) ?? []);
    recordWorkspace(daemon, name, missing.filter(isOwn), home, report);
  }
  for (const { id } of report.panes) {
    if (!daemon.stopping && recorder.pane(id)) await restorer.resume(id, 'none', 'imported from tmux');
  }
  return { ...(await acknowledge(daemon, '')), ...report };
}

export function importHandlers(daemon: Daemon) {
  // One at a time, so that the second of two imports finds the first one's panes.
  let last: Promise<unknown> = Promise.resolve();
  return {
    import({ tabs }) {
      const run = () => importTabs(daemon, tabs);
      const result = last.then(run, run);
      last = result;
      return result;
    },
  } satisfies Partial<Handlers>;
}
