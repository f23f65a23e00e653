import type { Entry } from './entries.ts';

/**
 * `unreachable`: no service manager answers. `unloaded`: one does, and has not loaded this definition.
 * `stopped`: it has not run, or ended with status 0. `pid` is null while it is on its way up or down.
 */
export type State =
  { kind: 'unreachable' | 'unloaded' | 'stopped' | 'failed' } | { kind: 'running'; pid: number | null };

/** Whether the user's services outlive their last logout. */
export interface Linger {
  /** Null where the system cannot say. */
  isOn(): Promise<boolean | null>;
  turn(on: boolean): Promise<void>;
}

/** One data folder's login service. An action rejects with what the service manager said. */
export interface Service {
  readonly name: string;
  readonly manager: string;
  /** Where the user can read why it failed. */
  readonly log: string;
  readonly linger: Linger | null;
  /** What set-up writes for the service manager. */
  entries(): Entry[];
  /** Whether the definition is on disk, and runs this data folder's launcher. */
  isDefined(): boolean;
  state(): Promise<State>;
  /** What keeps it from starting at the next login, with the way to mend that. */
  obstacle(): Promise<string | null>;
  /** Tells the service manager of entries just written. It ends no process. */
  load(): Promise<void>;
  /** Tells the service manager of entries just removed. It ends no process. */
  unload(): Promise<void>;
  start(): Promise<void>;
  /** The service manager carries it through, even if the caller ends with the daemon's panes. */
  restart(): Promise<void>;
}
