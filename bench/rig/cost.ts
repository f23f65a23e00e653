import { setTimeout as sleep } from 'node:timers/promises';
import type { Multiplexer } from './multiplexer.ts';
import { cpuOf, ioOf } from './sandbox.ts';

/** What a server uses by itself over some time: a percentage of one core, and the bytes that it sends to the disk. */
export async function costOver(ms: number, multiplexer: Multiplexer): Promise<{ cpu: number; bytes: number }> {
  const pids = [await multiplexer.pid()];
  const [cpu, bytes] = [cpuOf(pids), ioOf(pids, 'write_bytes')];
  await sleep(ms);
  return { cpu: (100 * (cpuOf(pids) - cpu)) / ms, bytes: ioOf(pids, 'write_bytes') - bytes };
}

export const inPercent = (value: number): string => `${value.toFixed(value < 1 ? 2 : 1)}%`;
export const inMegabytes = (value: number): string => `${value.toFixed(0)} MB`;
