import type { Health } from '../journal/events.ts';
import { panesOf } from './manifest/layout.ts';
import { type AgentStatus, type Manifest, type Outcome, type Pane, statusOf } from './manifest/manifest.ts';

/** A pane as `sarkos ls --json` gives it. */
export type PaneView = {
  id: string;
  name: string;
  workspace: string;
  tab: string;
  cwd: string;
  pid: number | null;
  state: 'running' | 'exited';
  cols: number;
  rows: number;
  private: boolean;
  program: string[] | null;
  agent: {
    kind: string;
    sessionId: string | null;
    status: AgentStatus;
    title: string;
    candidates: string[] | null;
  } | null;
  restore: Pane['restore'];
};

/** Panes in the order of their workspaces, tabs and splits. */
export function listPanes({ workspaces, panes }: Manifest): PaneView[] {
  const byId = new Map(panes.map((pane) => [pane.id, pane]));
  return workspaces.flatMap((workspace) =>
    workspace.tabs.flatMap((tab) =>
      panesOf(tab.layout).flatMap((id) => {
        const pane = byId.get(id);
        return pane ? viewOf(pane, workspace.folder, tab.id) : [];
      }),
    ),
  );
}

function viewOf(pane: Pane, workspace: string, tab: string): PaneView {
  const { id, name, cwd, shell, cols, rows, program, agent, restore } = pane;
  return {
    id,
    name,
    workspace,
    tab,
    cwd,
    pid: shell?.pid ?? null,
    state: shell ? 'running' : 'exited',
    cols,
    rows,
    private: pane.private,
    program: program?.running ? program.argv : null,
    agent: agent && {
      kind: agent.kind,
      sessionId: agent.sessionId,
      status: statusOf(agent),
      title: agent.title,
      candidates: agent.candidates,
    },
    restore,
  };
}

export type RestoreReport = {
  time: number;
  /** How many of the panes are no longer `resuming`. */
  done: number;
  panes: { id: string; name: string; outcome: Outcome; reason: string }[];
};

export function restoreReport({ boot, panes }: Manifest): RestoreReport | null {
  const rows = panes.flatMap(({ id, name, restore }) => (restore ? { id, name, ...restore } : []));
  if (!boot || !rows.length) return null;
  return { time: boot.time, done: rows.filter(({ outcome }) => outcome !== 'resuming').length, panes: rows };
}

/** The one item that an id or a name means. An id wins over a name. */
export function findPane<P extends { id: string; name: string }>(panes: P[], wanted: string): P {
  const byId = panes.filter(({ id }) => id === wanted);
  const [found, ...others] = byId.length ? byId : panes.filter(({ name }) => name === wanted);
  if (!found) throw new Error(`there is no pane "${wanted}": "sarkos ls" lists them`);
  if (others.length) {
    throw new Error(`"${wanted}" fits several panes, ${[found, ...others].map(({ id }) => id).join(', ')}: use an id`);
  }
  return found;
}

/** The id of an open pane or, failing that, of the latest closed one that fits. */
export function knownPane({ panes, closed, lastPane }: Manifest, wanted: string): string {
  if (/^p[1-9]\d*$/.test(wanted) && Number(wanted.slice(1)) <= lastPane) return wanted;
  const past = panes.some(({ name }) => name === wanted) ? undefined : closed.findLast(({ name }) => name === wanted);
  return (past ?? findPane(panes, wanted)).id;
}

export const healthWarning = (health: Health): string | undefined =>
  health.state === 'ok'
    ? undefined
    : `the journal is behind (${health.cause}), so a restart now would lose the latest changes`;
