import type { Conversation, Place } from '../journal/events.ts';
import { locate, panesOf } from './manifest/layout.ts';
import { conversationOf, type Layout, type Manifest, type Pane, paneIn } from './manifest/manifest.ts';

/**
 * One thing that was open and is missing now. `reopen` brings a closed pane back under its old id, `resume` puts a
 * conversation back in its pane, and `new` gives it a new pane because its own holds something else.
 */
export type Reopening = {
  action: 'reopen' | 'resume' | 'new';
  pane: Pane;
  place: Place;
  conversation: Conversation | null;
};

/** Panes in an order in which splitting each from an earlier one rebuilds the layout. */
function splits(layout: Layout): [string, Place][] {
  if ('pane' in layout) return [];
  const { first, second, direction, ratio } = layout;
  const place = { beside: panesOf(first)[0] ?? '', direction, ratio };
  return [[panesOf(second)[0] ?? '', place], ...splits(first), ...splits(second)];
}

/** What must be done so that all that was open `then` is open `now`. Done twice, it finds nothing the second time. */
export function planReopening(then: Manifest, now: Manifest): Reopening[] {
  const held = new Set(now.panes.map(({ agent }) => agent?.sessionId));
  const places = then.workspaces.flatMap(({ folder, tabs }) =>
    tabs.flatMap(({ name, layout }): [string, Place][] => {
      const ids = panesOf(layout);
      const survivor = ids.find((id) => locate(now.workspaces, id));
      const place: Place = survivor ? { beside: survivor, direction: 'right' } : { folder, tabName: name };
      return [[ids[0] ?? '', place], ...splits(layout)];
    }),
  );
  return places.flatMap(([id, place]): Reopening[] => {
    const pane = paneIn(then, id);
    if (!pane) return [];
    const { agent } = pane;
    const missing = agent?.sessionId && !held.has(agent.sessionId);
    const conversation = missing ? conversationOf(agent) : null;
    if (missing) held.add(agent.sessionId);
    const present = paneIn(now, id);
    if (!present) return [{ action: 'reopen', pane, place, conversation }];
    if (!conversation) return [];
    const folder = locate(now.workspaces, id)?.workspace.folder ?? pane.cwd;
    return [
      { action: present.agent || present.program?.running ? 'new' : 'resume', pane, place: { folder }, conversation },
    ];
  });
}

export const summarise = ({ action, pane, conversation }: Reopening, id: string) => ({
  action,
  id,
  name: pane.name,
  cwd: pane.cwd,
  kind: conversation?.kind ?? null,
  sessionId: conversation?.sessionId ?? null,
});
