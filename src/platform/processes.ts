import { codeOf } from './files.ts';

export type Process = {
  pid: number;
  ppid: number;
  /** Its process group, and the group that has its terminal's foreground. */
  pgid: number;
  tpgid: number;
  /** Tells it from a later process with the same pid. */
  started: string;
  argv: string[];
};

/** On Linux, `cpuSeconds` includes the children that a process has waited for. */
export type Consumption = { cpuSeconds: number; rssBytes: number };

export type Env = Record<string, string | undefined>;

/** Facts about the user's processes. Each call gives null or nothing for one that has gone. */
export interface Processes {
  /** Whether `argv` keeps the boundaries between arguments. `ps` does not. */
  readonly exactArgv: boolean;
  get(pid: number): Promise<Process | null>;
  /** The foreground group of a process's terminal at this instant, where the platform can say without waiting. */
  foregroundOf?(pid: number): number | undefined;
  /** A process's descendants, each parent before its children. */
  descendants(pid: number): Promise<Process[]>;
  /** The members of the session that a process leads. Where the platform cannot tell, its descendants. */
  session(leader: number): Promise<Process[]>;
  /** The processes whose program's name starts with `name`. */
  named(name: string): Promise<Process[]>;
  cwd(pid: number): Promise<string | null>;
  executable(pid: number): Promise<string | null>;
  env(pid: number): Promise<Env | null>;
  openFiles(pid: number): Promise<string[]>;
  listeningPorts(pid: number): Promise<number[]>;
  consumption(pids: number[]): Promise<Map<number, Consumption>>;
  /** Whether a process has namespaces, filters or a user that another lacks. */
  isMoreConfined(pid: number, than: number): Promise<boolean>;
}

/** Sends a signal, and says whether the process was there. Signal 0 only asks. */
export function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch (error) {
    if (codeOf(error) === 'ESRCH' || codeOf(error) === 'EPERM') return false;
    throw error;
  }
}

export const parseEnv = (entries: string[]): Env =>
  Object.fromEntries(entries.map((entry) => [entry.slice(0, entry.indexOf('=')), entry.slice(entry.indexOf('=') + 1)]));
