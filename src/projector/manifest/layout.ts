import type { Place } from '../../journal/events.ts';
import type { Layout, Manifest, Tab, Workspace } from './manifest.ts';

export const panesOf = (layout: Layout): string[] =>
  'pane' in layout ? [layout.pane] : [...panesOf(layout.first), ...panesOf(layout.second)];

export const holds = (tab: Tab, pane: string): boolean => panesOf(tab.layout).includes(pane);

/** The pane to show when the user turns to a tab or a workspace. */
export function focusOf(place: Tab | Workspace): string {
  const ids = ('tabs' in place ? place.tabs : [place]).flatMap(({ layout }) => panesOf(layout));
  return ids.includes(place.focus) ? place.focus : (ids[0] ?? '');
}

export function locate(workspaces: Workspace[], pane: string): { workspace: Workspace; tab: Tab } | undefined {
  for (const workspace of workspaces) {
    const tab = workspace.tabs.find((candidate) => holds(candidate, pane));
    if (tab) return { workspace, tab };
  }
  return undefined;
}

/** Puts `replacement` where a pane is. Where that is null, the pane's sibling takes the room. */
function replace(layout: Layout, pane: string, replacement: Layout | null): Layout | null {
  if ('pane' in layout) return layout.pane === pane ? replacement : layout;
  const first = replace(layout.first, pane, replacement);
  const second = replace(layout.second, pane, replacement);
  return first && second ? { ...layout, first, second } : (first ?? second);
}

/** Changes the tab that holds a pane. A tab that becomes null goes, and so does a workspace left without tabs. */
export function changeTab(workspaces: Workspace[], pane: string, change: (tab: Tab) => Tab | null): Workspace[] {
  const found = locate(workspaces, pane);
  if (!found) return workspaces;
  const tabs = found.workspace.tabs.flatMap((tab) => (tab === found.tab ? (change(tab) ?? []) : tab));
  return workspaces.flatMap((workspace) => {
    if (workspace !== found.workspace) return workspace;
    return tabs.length ? { ...workspace, tabs } : [];
  });
}

function replacePane(workspaces: Workspace[], pane: string, replacement: Layout | null): Workspace[] {
  return changeTab(workspaces, pane, (tab) => {
    const layout = replace(tab.layout, pane, replacement);
    return layout && { ...tab, layout, zoomed: false };
  });
}

export const withoutPane = (workspaces: Workspace[], pane: string): Workspace[] => replacePane(workspaces, pane, null);

/** Puts a pane in its place. If the pane it should be beside has gone, it gets a tab in the workspace `fallback`. */
export function withPane(manifest: Manifest, pane: string, place: Place, fallback: string): Manifest {
  const { workspaces } = manifest;
  if ('beside' in place && locate(workspaces, place.beside)) {
    const { beside, direction, ratio = 0.5 } = place;
    const split = { direction, ratio, first: { pane: beside }, second: { pane } };
    return { ...manifest, workspaces: replacePane(workspaces, beside, split) };
  }
  const { folder, tabName = '' } = 'folder' in place ? place : { folder: fallback };
  const lastTab = manifest.lastTab + 1;
  const tab: Tab = { id: `t${lastTab}`, name: tabName, layout: { pane }, focus: pane, zoomed: false };
  const all = workspaces.some((workspace) => workspace.folder === folder)
    ? workspaces
    : [...workspaces, { folder, name: folder.split('/').pop() || '/', tabs: [], focus: pane }];
  return {
    ...manifest,
    lastTab,
    workspaces: all.map((each) => (each.folder === folder ? { ...each, tabs: [...each.tabs, tab] } : each)),
  };
}
