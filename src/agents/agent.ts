import type { Activity, Conversation, Identity, Launch } from '../journal/events.ts';
import type { Env, Process, Processes } from '../platform/processes.ts';
import type { Jobs } from './jobs.ts';
import type { Transcripts } from './steps.ts';

/** An agent's command line, less its prompt and whatever chooses or creates a conversation. */
export type Arguments = { flags: string[]; prose: string[]; obstacle?: string; cwd?: string };

/** What a tracker has to go on: the agent's process, as it was when first seen. */
export type Subject = {
  process: Process;
  args: string[];
  env: Env;
  launch: Launch;
  processes: Processes;
  sideFile: string;
};

/** The conversation on an agent's screen, where that was learnt, and its folder if the agent chose one itself. */
export type Sighting = {
  identity: Identity;
  source: string;
  cwd?: string;
  /** Its turn is over, though it reports that it is working. */
  turnOver?: boolean;
  /** When it last began to compact the conversation. */
  compactingSince?: number;
};

/** A report from a hook that Sarkos added to an agent. `quit` is the name of one that says the user quit. */
export type Hook = { name: string; source: string; sessionId: string };

/** Follows one agent process, from outside it. */
export interface Tracker {
  /** Null while there is nothing to go on. `isUp` says that the agent has reported a status other than a dialog. */
  identify(title: string, isUp: boolean): Promise<Sighting | null>;
  /**
   * For an agent that sends no status reports: what it is doing as of the last `identify`.
   * Where this is undefined, it counts as running while it prints.
   */
  activity?(title: string): Activity | undefined;
  hear?(hook: Hook): void;
  /** The agent's own account of why it ended. Call once its process is gone. */
  lastWord(): 'quit' | 'none' | 'mute';
  close?(): void;
}

/** What a look at a stored conversation shows, without running it. */
export type Inspection = {
  transcript: string | null;
  liveIn: string | null;
  selfStart: string | null;
  bypass: boolean;
  /** The conversation itself turns the bypass on again, and no flag undoes that. */
  bypassStays?: boolean;
};

export const NODE = ['node(js)?[\\d.]*', 'bun'];

/** All that Sarkos knows of one kind of agent. */
export interface Agent {
  kind: string;
  /** The version that Sarkos's tests run. A declared agent has none. */
  testedVersion?: string;
  /** Patterns for how its program's path ends in a command line. */
  names: string[];
  /** Patterns for the programs that may run it as a script, if not `NODE`. */
  interpreters?: string[];
  /** Variables that choose its account, provider or data folder. They are stored, and set again on a resume. */
  carried: string[];
  /** Variables that hold credentials. Only a digest is stored. */
  credentials: string[];
  /** More such variables, where the agent's own settings name them. */
  ownCredentials?(cwd: string, env: Env): string[];
  /** Variables that must never reach a resumed agent. */
  withheld: string[];
  /** Variables that every pane gets, so that the agent can be followed. `sideFile` is the pane's own. */
  paneEnv(paths: { hooks: string; sideFile: string }): Record<string, string>;
  /** Null where this command line does not hold a conversation in the terminal. */
  parse(args: string[]): Arguments | null;
  /** What a hook's payload says, or null for one that is malformed. */
  readHook?(payload: unknown): Hook | null;
  track(subject: Subject): Tracker;
  /** `env` is the environment that a resume would have, and `program` is null if the agent cannot be run. */
  inspect(
    conversation: Conversation,
    using: { env: Env; program: string | null; processes: Processes },
  ): Promise<Inspection>;
  /** A file of a conversation that the agent deletes once it has not changed for some days. */
  expiringFile?(conversation: Conversation, env: Env): Promise<string | null>;
  jobs?: Jobs;
  /** Where a conversation's usage and progress are read from. Its code is loaded on demand. */
  transcripts?(sessionId: string, cwd: string, env: Env): Promise<Transcripts>;
  /** The arguments that bring a conversation back. With `fresh` it has no transcript, and starts empty. */
  resume(conversation: Conversation, how: { fresh: boolean; bypass: 'none' | 'keep' | 'remove' }): string[];
}
