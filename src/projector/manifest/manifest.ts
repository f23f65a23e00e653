import type {
  Activity,
  Colors,
  Conversation,
  Direction,
  JobSource,
  PastConversation,
  Seat,
} from '../../journal/events.ts';

export type Layout = { pane: string } | { direction: Direction; ratio: number; first: Layout; second: Layout };
/** A `focus` is the pane last focused there, which may since have left: `focusOf` gives one that has not. */
export type Tab = { id: string; name: string; layout: Layout; focus: string; zoomed: boolean };
export type Workspace = { folder: string; name: string; tabs: Tab[]; focus: string };

/** A process, told from a later one with the same pid by when it started. */
export type ProcessRef = { pid: number; started: string };

export type AgentRecord = Conversation & {
  /**
   * `live`: its process runs. `stopped`: it died. `pending`: a resume is due. `launching`: the resume has begun,
   * and its process has not been seen. `held`, `asleep`, `failed`: it waits for the user.
   */
  state: 'live' | 'stopped' | 'pending' | 'launching' | 'held' | 'asleep' | 'failed';
  /** The process that last held it. */
  process: ProcessRef | null;
  activity: Activity;
  /** From the start of a resume until the agent is seen to hold the conversation. */
  unconfirmed: boolean;
  /** What follows when Sarkos itself is ending the process. */
  ending: 'sleep' | 'restart' | null;
  /** Whether the agent has said that the user quit. */
  saidQuit: boolean;
  /** Whether it has finished a turn since the user last looked. */
  unseen?: boolean;
};

/** A command that an agent left running. `since` is when it came to its state. */
export type Job = {
  id: string;
  kind: string;
  command: string;
  fullCommand: string;
  source: JobSource;
  state: 'running' | 'exited' | 'stopped' | 'lost';
  exitCode: number | null;
  since: number;
};

type Program = { pid: number; argv: string[]; cwd: string; running: boolean };
export type Outcome = 'shell' | 'resuming' | 'resumed' | 'held' | 'failed';

export type Pane = {
  id: string;
  name: string;
  cwd: string;
  cols: number;
  rows: number;
  private: boolean;
  /** What `sarkos new` was asked to run in place of a shell, and whether a restore runs it again. */
  command: string[] | null;
  rerun: boolean;
  shell: { pid: number; path: string } | null;
  exit: { code: number; signal: number } | null;
  /** The foreground program that is not an agent. It stays here after it is cut off. */
  program: Program | null;
  agent: AgentRecord | null;
  restore: { outcome: Outcome; reason: string } | null;
  jobs?: Job[];
};

type ClosedPane = { id: string; name: string; time: number; private: boolean };

/** `vanished`: it has just gone without a word. `due`: it was there when the last daemon ended, and is not back. */
export type WindowRecord = { id: string; workspace: string; seat: Seat; state: 'open' | 'vanished' | 'due' };

/** Everything that is open, as of the event `seq`. */
export type Manifest = {
  seq: number;
  /** Control events up to this one have been deleted on purpose. */
  trimmed: number;
  boot: { id: string; seq: number; time: number; stopping: boolean } | null;
  /** The highest numbers that a pane's, a tab's and a job's id have had. */
  lastPane: number;
  lastTab: number;
  lastJob?: number;
  /** Those of the terminal that the user last had, for programs that ask. */
  colors: Colors | null;
  workspaces: Workspace[];
  panes: Pane[];
  windows: WindowRecord[];
  /** Closed panes whose output is still stored. */
  closed: ClosedPane[];
  /** Conversations that ended since the last `history.archived`. */
  past: PastConversation[];
};

export const emptyManifest: Manifest = {
  seq: 0,
  trimmed: 0,
  boot: null,
  lastPane: 0,
  lastTab: 0,
  colors: null,
  workspaces: [],
  panes: [],
  windows: [],
  closed: [],
  past: [],
};

export const paneIn = (manifest: Manifest, id: string): Pane | undefined =>
  manifest.panes.find((pane) => pane.id === id);

export const nextPaneId = (manifest: Manifest): string => `p${manifest.lastPane + 1}`;

export const conversationOf = ({ kind, launch, sessionId, candidates, saved, title }: Conversation): Conversation => ({
  kind,
  launch,
  sessionId,
  candidates,
  saved,
  title,
});

export const AGENT_STATUSES = ['starting', 'running', 'waiting', 'idle', 'error', 'held', 'asleep', 'stopped'] as const;
export type AgentStatus = (typeof AGENT_STATUSES)[number];

export function statusOf(agent: AgentRecord): AgentStatus {
  switch (agent.state) {
    case 'live':
      // "idle" invites a prompt, which must not go to an agent that may hold the wrong conversation.
      return agent.unconfirmed && agent.activity === 'idle' ? 'starting' : agent.activity;
    case 'pending':
    case 'launching':
      return 'starting';
    case 'failed':
      return 'stopped';
    default:
      return agent.state;
  }
}
