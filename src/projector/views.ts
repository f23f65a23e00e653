import type { Doing, Health } from '../journal/events.ts';
import { jobsOf, lostJobsNote, runningJobs } from './manifest/jobs.ts';
import { panesOf } from './manifest/layout.ts';
import { type AgentStatus, type Job, type Manifest, type Outcome, type Pane, statusOf } from './manifest/manifest.ts';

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
  agent:
    | (Doing & {
        kind: string;
        sessionId: string | null;
        status: AgentStatus;
        title: string;
        candidates: string[] | null;
        /** It has finished a turn since the user last looked. */
        unseen: boolean;
      })
    | null;
  /** How many background jobs are running. */
  jobs: number;
  restore: Pane['restore'];
};

const NOTHING: Doing = { tool: null, failedTool: null, subagents: 0, compacting: false };

/** Panes in the order of their workspaces, tabs and splits. */
export function listPanes({ workspaces, panes }: Manifest, doing: Record<string, Doing> = {}): PaneView[] {
  const byId = new Map(panes.map((pane) => [pane.id, pane]));
  return workspaces.flatMap((workspace) =>
    workspace.tabs.flatMap((tab) =>
      panesOf(tab.layout).flatMap((id) => {
        const pane = byId.get(id);
        return pane ? viewOf(pane, workspace.folder, tab.id, doing[id]) : [];
      }),
    ),
  );
}

function viewOf(pane: Pane, workspace: string, tab: string, doing = NOTHING): PaneView {
  const { id, name, cwd, shell, cols, rows, program, agent } = pane;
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
      unseen: agent.unseen ?? false,
      ...doing,
    },
    jobs: runningJobs(pane).length,
    restore: restoreOf(pane),
  };
}

function restoreOf(pane: Pane): Pane['restore'] {
  const lost = lostJobsNote(pane);
  return pane.restore && lost ? { ...pane.restore, reason: `${pane.restore.reason}; ${lost}` } : pane.restore;
}

/** A job as `sarkos jobs --json` gives it. `name` is its pane's. */
export type JobView = Omit<Job, 'kind' | 'source'> & { pane: string; name: string; running: boolean };

/** Those that run come first. */
export const listJobs = ({ panes }: Manifest): JobView[] =>
  panes
    .flatMap((pane) =>
      jobsOf(pane).map(({ kind: _, source: __, ...job }) => ({
        ...job,
        pane: pane.id,
        name: pane.name,
        running: job.state === 'running',
      })),
    )
    .sort((a, b) => Number(b.running) - Number(a.running));

export type RestoreReport = {
  time: number;
  /** How many of the panes are no longer `resuming`. */
  done: number;
  panes: { id: string; name: string; outcome: Outcome; reason: string }[];
};

export function restoreReport({ boot, panes }: Manifest): RestoreReport | null {
  const rows = panes.flatMap((pane) => {
    const restore = restoreOf(pane);
    return restore ? { id: pane.id, name: pane.name, ...restore } : [];
  });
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
