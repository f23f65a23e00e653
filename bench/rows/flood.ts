import type { Benchmark } from '../rig/benchmark.ts';
import { logLines } from '../rig/log.ts';
import { throughput } from '../rig/throughput.ts';

const BYTES = 110e6;

function log(): Buffer {
  const bytes = Buffer.alloc(BYTES);
  const lines = logLines();
  for (let at = 0; at < BYTES; ) at += bytes.write(lines.next().value, at);
  // A line that is cut short could end inside an escape sequence.
  return bytes.subarray(0, bytes.lastIndexOf('\n') + 1);
}

export const flood: Benchmark = async (rig) => [
  await throughput(rig, { work: 'cat 110 MB of coloured log', goal: 2, bytes: log(), modes: '-echo' }),
];
