import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { Benchmark } from '../rig/benchmark.ts';
import { throughput } from '../rig/throughput.ts';

const BYTES = 48e6;
const RECORDINGS = join(import.meta.dirname, '../recordings');

export const agents: Benchmark = async (rig) => {
  const names = readdirSync(RECORDINGS).sort();
  const once = Buffer.concat(names.map((name) => gunzipSync(readFileSync(join(RECORDINGS, name)))));
  const bytes = Buffer.concat(Array.from({ length: Math.round(BYTES / once.length) }, () => once));
  return [await throughput(rig, { work: '48 MB of agent output', goal: 1.5, bytes, modes: 'raw -echo' })];
};
