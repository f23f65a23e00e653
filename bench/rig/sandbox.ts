import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { unlessAbsent } from '../../src/platform/files.ts';
import { signal } from '../../src/platform/processes.ts';
import { until } from './clock.ts';

const procFile = (pid: number, name: string) =>
  unlessAbsent(() => readFileSync(`/proc/${pid}/${name}`, 'latin1')) ?? '';

/** A dying process loses its environment before it lets go of its sockets and locks, which its last thread does. */
function hasEnded(pid: number): boolean {
  const status = procFile(pid, 'status');
  return !status || /^State:\tZ.*^Threads:\t1$/ms.test(status);
}

/** The proportional set size of some processes, in MB. */
export const pssOf = (pids: number[]): number =>
  pids.reduce((sum, pid) => sum + Number(/^Pss:\s+(\d+)/m.exec(procFile(pid, 'smaps_rollup'))?.[1] ?? 0), 0) * 1024e-6;

/** A counter of /proc/PID/io, summed over some processes. */
export const ioOf = (pids: number[], counter: 'wchar' | 'write_bytes'): number =>
  pids.reduce(
    (sum, pid) => sum + Number(new RegExp(`^${counter}: (\\d+)`, 'm').exec(procFile(pid, 'io'))?.[1] ?? 0),
    0,
  );

/** The milliseconds that some processes have run for, in all their threads. */
export const cpuOf = (pids: number[]): number =>
  pids
    .flatMap((pid) =>
      (unlessAbsent(() => readdirSync(`/proc/${pid}/task`)) ?? []).map((task) =>
        procFile(pid, `task/${task}/schedstat`),
      ),
    )
    .reduce((sum, text) => sum + (Number.parseInt(text, 10) || 0) / 1e6, 0);

/** A scratch home with a bare environment. Its processes are those that have its HOME. */
export class Sandbox {
  static readonly open = new Set<Sandbox>();
  readonly home: string;
  readonly env: Record<string, string>;

  constructor(scratch: string) {
    this.home = mkdtempSync(join(scratch, 'home-'));
    mkdirSync(this.path('bin'));
    this.env = {
      HOME: this.home,
      PATH: `${this.path('bin')}:${dirname(process.execPath)}:/usr/bin:/bin`,
      LANG: 'C.UTF-8',
      SHELL: '/bin/bash',
      SARKOS_HOME: this.path('data'),
      // Even a tmux command that names no socket stays in here.
      TMUX_TMPDIR: this.home,
    };
    this.write('.bash_profile', 'echo $$ >> ~/shells\n');
    Sandbox.open.add(this);
  }

  path = (name: string): string => join(this.home, name);

  write(name: string, text: string): string {
    writeFileSync(this.path(name), text);
    return this.path(name);
  }

  /** The lines of a file, by which programs in panes report progress at no cost to the multiplexer. */
  lines(name: string): string[] {
    return (unlessAbsent(() => readFileSync(this.path(name), 'utf8')) ?? '').split('\n').slice(0, -1);
  }

  /** The pids of the shells that have read their profile. */
  shells = (): number[] => this.lines('shells').map(Number);

  async run(file: string, ...args: string[]): Promise<string> {
    return (await promisify(execFile)(file, args, { env: this.env, cwd: this.home, maxBuffer: 1 << 28 })).stdout;
  }

  pids(): number[] {
    return readdirSync('/proc')
      .map(Number)
      .filter((pid) => pid && procFile(pid, 'environ').split('\0').includes(`HOME=${this.home}`));
  }

  named = (name: string): number[] => this.pids().filter((pid) => procFile(pid, 'comm').startsWith(name));

  /** Ends every process at one instant: all are frozen first, so that none sees another die. */
  async killAll(): Promise<void> {
    const killed = new Set<number>();
    await until('the end of every process', () => {
      const pids = this.pids();
      for (const pid of pids) killed.add(pid);
      for (const name of ['SIGSTOP', 'SIGKILL'] as const) for (const pid of pids) signal(pid, name);
      return !pids.length && [...killed].every(hasEnded);
    });
    this.write('shells', '');
  }

  async close(): Promise<void> {
    await this.killAll();
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
    Sandbox.open.delete(this);
  }
}

export async function inSandbox<T>(scratch: string, use: (box: Sandbox) => Promise<T>): Promise<T> {
  const box = new Sandbox(scratch);
  try {
    return await use(box);
  } finally {
    await box.close();
  }
}
