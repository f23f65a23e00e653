import type { Event, EventOf } from '../../journal/events.ts';
import { redactManifest } from '../redact.ts';
import { afterBoot, type Change, evolveAgent, NO_COMMAND } from './agent.ts';
import { userExitedShell, wasCutOff } from './evidence.ts';
import { evolveJobs } from './jobs.ts';
import { withoutPane, withPane } from './layout.ts';
import { conversationOf, type Manifest, type Pane, paneIn } from './manifest.ts';
import { type LayoutEvent, rearrange } from './rearrange.ts';
import { evolveWindows, windowsAfterBoot } from './windows.ts';

/** The manifest after one more control event. */
export function evolve(manifest: Manifest, event: Event): Manifest {
  return { ...apply(manifest, event), seq: event.seq };
}

function apply(manifest: Manifest, event: Event): Manifest {
  switch (event.type) {
    case 'boot':
      return boot(manifest, event);
    case 'stopping':
      return {
        ...manifest,
        boot: manifest.boot && { ...manifest.boot, stopping: true },
        panes: manifest.panes.map((pane) => evolveJobs(pane, event)),
      };
    case 'journal.trimmed':
      return { ...manifest, trimmed: event.upTo };
    case 'history.archived':
      return { ...manifest, past: manifest.past.slice(event.conversations.length) };
    case 'pane.opened':
      return open(manifest, event);
    case 'terminal.colors':
      return { ...manifest, colors: { foreground: event.foreground, background: event.background } };
    case 'pane.forgotten':
      return redactManifest(manifest, event.pane);
    case 'pane.expired':
      return { ...manifest, closed: manifest.closed.filter(({ id }) => id !== event.pane) };
  }
  if ('window' in event) return { ...manifest, windows: evolveWindows(manifest.windows, event) };
  const pane = 'pane' in event ? paneIn(manifest, event.pane) : undefined;
  if (!pane) return manifest;
  const stopping = manifest.boot?.stopping ?? false;
  if (event.type === 'pane.closed' || (event.type === 'pane.exited' && !stopping && userExitedShell(event))) {
    return close(manifest, pane, event.time);
  }
  const renamesPane = event.type === 'layout.renamed' && event.target === 'pane';
  if (event.type.startsWith('layout.') && !renamesPane) return rearrange(manifest, event as LayoutEvent);
  const next = commit(manifest, pane, evolveAgent(evolvePane(pane, event), event, stopping), event.time);
  return event.type === 'job.started'
    ? { ...next, lastJob: Math.max(next.lastJob ?? 0, Number(event.job.slice(1))) }
    : next;
}

function evolvePane(pane: Pane, event: Event): Pane {
  switch (event.type) {
    case 'pane.started':
      return { ...pane, shell: { pid: event.pid, path: event.shell }, exit: null, cols: event.cols, rows: event.rows };
    case 'pane.resized':
      return { ...pane, cols: event.cols, rows: event.rows };
    case 'pane.cwd':
      return { ...pane, cwd: event.cwd };
    case 'pane.exited':
      return { ...pane, shell: null, exit: { code: event.code, signal: event.signal } };
    case 'layout.renamed':
      return { ...pane, name: event.name };
    case 'process.started':
      return {
        ...pane,
        ...(event.agent && NO_COMMAND),
        program: { pid: event.pid, argv: event.argv, cwd: event.cwd, running: true },
      };
    case 'process.exited':
      if (pane.program?.pid !== event.pid) return pane;
      return { ...pane, program: wasCutOff(event) ? { ...pane.program, running: false } : null };
    case 'pane.input':
      if (event.to !== 'shell' || !pane.program || pane.program.running) return pane;
      return { ...pane, program: null };
    default:
      return evolveJobs(pane, event);
  }
}

/** Puts a changed pane in the manifest, and the conversation that it no longer holds in the history. */
function commit(manifest: Manifest, before: Pane, { pane, ended }: Change, time: number): Manifest {
  const panes = manifest.panes.map((each) => (each === before ? pane : each));
  const { agent } = before;
  if (!ended || !agent || !(agent.sessionId || agent.candidates?.length)) return { ...manifest, panes };
  const past = { ...conversationOf(agent), pane: pane.id, paneName: pane.name, endedAt: time, ending: ended };
  return { ...manifest, panes, past: [...manifest.past, pane.private ? { ...past, private: true } : past] };
}

function boot(manifest: Manifest, event: EventOf<'boot'>): Manifest {
  const { bootId, seq, time } = event;
  return manifest.panes.reduce(
    (next, pane) => {
      const program = pane.program && { ...pane.program, running: false };
      return commit(next, pane, afterBoot({ ...evolveJobs(pane, event), shell: null, program, restore: null }), time);
    },
    { ...manifest, windows: windowsAfterBoot(manifest), boot: { id: bootId, seq, time, stopping: false } } as Manifest,
  );
}

function open(manifest: Manifest, event: EventOf<'pane.opened'>): Manifest {
  const { pane: id, name, cwd, cols, rows, command, rerun } = event;
  if (paneIn(manifest, id)) return manifest;
  const idle = { shell: null, exit: null, program: null, agent: null, restore: null };
  const pane: Pane = { id, name, cwd, cols, rows, private: event.private, command, rerun, ...idle };
  return {
    ...withPane(manifest, id, event.place, cwd),
    lastPane: Math.max(manifest.lastPane, Number(id.slice(1))),
    panes: [...manifest.panes, pane],
    closed: manifest.closed.filter((closed) => closed.id !== id),
  };
}

function close(manifest: Manifest, pane: Pane, time: number): Manifest {
  return {
    ...commit(manifest, pane, { pane, ended: 'closed' }, time),
    panes: manifest.panes.filter((each) => each !== pane),
    workspaces: withoutPane(manifest.workspaces, pane.id),
    closed: [...manifest.closed, { id: pane.id, name: pane.name, time, private: pane.private }],
  };
}
