import { readFileSync } from 'node:fs';
import { totalmem } from 'node:os';
import { unlessAbsent } from './files.ts';
import { procProcesses } from './proc.ts';
import type { Processes } from './processes.ts';
import { psProcesses } from './ps.ts';
import { type Run, run } from './run.ts';

export interface Machine {
  processes: Processes;
  /** Differs after every boot of the machine. */
  bootId(): Promise<string>;
  /** Bytes that new programs can have without swapping. */
  availableMemory(): Promise<number>;
  /** The soft limit on open files that a terminal started in place of this process would have. */
  fileLimit(): Promise<string>;
}

const text = (path: string) => unlessAbsent(() => readFileSync(path, 'utf8')) ?? '';

export const linux: Machine = {
  processes: procProcesses,
  bootId: async () => text('/proc/sys/kernel/random/boot_id').trim(),
  availableMemory: async () => Number(/MemAvailable:\s+(\d+)/.exec(text('/proc/meminfo'))?.[1] ?? Infinity) * 1024,
  // Node raises its own soft limit as it starts, so the parent's is the one to pass on.
  fileLimit: async () => /Max open files\s+(\d+)/.exec(text(`/proc/${process.ppid}/limits`))?.[1] ?? '',
};

export function macos(exec: Run = run): Machine {
  const sysctl = async (name: string) => (await exec('/usr/sbin/sysctl', ['-n', name])).stdout.trim();
  return {
    processes: psProcesses(exec),
    bootId: () => sysctl('kern.bootsessionuuid'),
    // The percentage that `memory_pressure` reports as free. Free pages alone are always few.
    availableMemory: async () => (totalmem() * Number((await sysctl('kern.memorystatus_level')) || 100)) / 100,
    fileLimit: async () =>
      /maxfiles\s+(\d+)/.exec((await exec('/bin/launchctl', ['limit', 'maxfiles'])).stdout)?.[1] ?? '',
  };
}

export const machine: Machine = process.platform === 'darwin' ? macos() : linux;
