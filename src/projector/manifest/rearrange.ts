import type { Event, Side } from '../../journal/events.ts';
import { changeTab, locate, withoutPane, withPane } from './layout.ts';
import type { Layout, Manifest, Tab, Workspace } from './manifest.ts';

export type LayoutEvent = Extract<Event, { type: `layout.${string}` }>;

function withRatio(layout: Layout, [side, ...rest]: Side[], ratio: number): Layout {
  if ('pane' in layout) return layout;
  return side ? { ...layout, [side]: withRatio(layout[side], rest, ratio) } : { ...layout, ratio };
}

/** Folds an event that changes the tab or the workspace around a pane. */
export function rearrange(manifest: Manifest, event: LayoutEvent): Manifest {
  const { pane } = event;
  const home = locate(manifest.workspaces, pane);
  if (!home) return manifest;
  const inTab = (changes: Partial<Tab>, workspaces = manifest.workspaces) => ({
    ...manifest,
    workspaces: changeTab(workspaces, pane, (tab) => ({ ...tab, ...changes })),
  });
  const inWorkspace = (changes: Partial<Workspace>) => ({
    ...manifest,
    workspaces: manifest.workspaces.map((each) => (each === home.workspace ? { ...each, ...changes } : each)),
  });

  switch (event.type) {
    case 'layout.renamed':
      return event.target === 'tab' ? inTab({ name: event.name }) : inWorkspace({ name: event.name });
    case 'layout.focused':
      return inTab({ focus: pane }, inWorkspace({ focus: pane }).workspaces);
    case 'layout.zoomed':
      return inTab({ zoomed: event.zoomed });
    case 'layout.resized':
      return inTab({ layout: withRatio(home.tab.layout, event.path, event.ratio) });
    case 'layout.reordered':
      return inWorkspace({
        tabs: home.workspace.tabs.filter((tab) => tab !== home.tab).toSpliced(event.index, 0, home.tab),
      });
    case 'layout.moved': {
      const alone = 'pane' in home.tab.layout && home.workspace.tabs.length === 1;
      const stays =
        'beside' in event.place ? event.place.beside === pane : alone && event.place.folder === home.workspace.folder;
      if (stays) return manifest;
      return withPane(
        { ...manifest, workspaces: withoutPane(manifest.workspaces, pane) },
        pane,
        event.place,
        home.workspace.folder,
      );
    }
  }
}
