import type { JobSource } from '../journal/events.ts';
import type { Subject } from './agent.ts';

/** Of a longer log, only the end is given. */
export const MAX_LOG_BYTES = 1 << 20;

/** A log from some offset on. `end` is the offset to ask for next. */
export type LogPart = { bytes: Buffer; end: number };

/** A command that an agent has left running. */
export interface RunningJob {
  /** As it was run, where that adds a wrapper worth seeing. */
  fullCommand?: string;
  isRunning(): Promise<boolean>;
  /** Resolves once it has ended, and rejects with the cause if it has not. */
  stop(): Promise<void>;
  /** Its output so far, where the agent stores that only later. */
  output?(from: number): LogPart;
  close?(): void;
}

export interface Jobs {
  /** Null if it is not running. `output` is what it had printed when it went to the background. */
  attach(job: JobSource & { output: string }, sessionId: string, subject: Subject): Promise<RunningJob | null>;
  /** What the agent has stored of it. Null if that is gone. */
  stored(job: JobSource, from: number): Promise<(LogPart & { exitCode: number | null }) | null>;
}

const SHELL_WRAPPER = /^(?:\S*\/)?(?:ba|z|da|fi)?sh(?: +-l)? +-l?c +(?:'([^']*)'|"([^"\\$`]*)")\s*$/;

/** A command without the `zsh -lc '...'` around it. */
export function unwrap(command: string): string {
  const [, single, double] = SHELL_WRAPPER.exec(command) ?? [];
  return single ?? double ?? command;
}
