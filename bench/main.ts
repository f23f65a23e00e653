import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, totalmem } from 'node:os';
import { join, resolve } from 'node:path';
import { findOnPath, messageOf } from '../src/platform/files.ts';
import type { Benchmark, Row } from './rig/benchmark.ts';
import { install } from './rig/install.ts';
import { Sandbox } from './rig/sandbox.ts';
import { table } from './rig/table.ts';
import { agents } from './rows/agents.ts';
import { commands } from './rows/commands.ts';
import { flood } from './rows/flood.ts';
import { hooks } from './rows/hooks.ts';
import { idle } from './rows/idle.ts';
import { keys } from './rows/keys.ts';
import { memory } from './rows/memory.ts';
import { powerCuts } from './rows/power-cuts.ts';
import { restore } from './rows/restore.ts';
import { scale } from './rows/scale.ts';
import { search } from './rows/search.ts';
import { soak } from './rows/soak.ts';
import { spinners } from './rows/spinners.ts';
import { store } from './rows/store.ts';
import { web } from './rows/web.ts';
import { wide } from './rows/wide.ts';
import { window } from './rows/window.ts';

const defaults = { flood, agents, memory, restore, keys, idle, spinners, commands, hooks, search, window, web, wide };
/** The others take minutes to an hour, and power cuts need root, so they run only by name. */
const benchmarks = new Map<string, Benchmark>(
  Object.entries({ ...defaults, scale, soak, store, 'power-cuts': powerCuts }),
);

function refuse(reason: string): never {
  console.error(`bench: ${reason}`);
  process.exit(2);
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(defaults);
const chosen = names.map((name) => ({
  name,
  measure:
    benchmarks.get(name) ?? refuse(`there is no row "${name}": choose from ${[...benchmarks.keys()].join(', ')}`),
}));
if (process.platform !== 'linux') refuse('it reads /proc, so it runs only on Linux');
const { TMUX_BIN, TMUX_RESURRECT, PATH } = process.env;
const tmux = TMUX_BIN ? resolve(TMUX_BIN) : findOnPath('tmux', PATH)[0];
if (!tmux || !existsSync(tmux)) refuse('tmux was not found: put it on PATH, or set TMUX_BIN to its path');
const resurrect = TMUX_RESURRECT ? resolve(TMUX_RESURRECT) : undefined;
if (resurrect && !existsSync(join(resurrect, 'scripts/restore.sh')))
  refuse('TMUX_RESURRECT is not a checkout of tmux-resurrect');

const machine = [
  `${availableParallelism()} cores of ${cpus()[0]?.model}`,
  `${(totalmem() / 2 ** 30).toFixed(0)} GiB`,
  `Node ${process.versions.node}`,
  execFileSync(tmux, ['-V'], { encoding: 'utf8' }).trim(),
  `load ${loadavg()[0]?.toFixed(1)} at the start`,
];

// Not under /tmp, which is often in memory, where a sync of the journal would cost nothing.
const scratch = mkdtempSync('/var/tmp/sarkos-bench-');
process.on('exit', () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'])
  process.on(name, () => void Promise.all([...Sandbox.open].map((box) => box.killAll())).then(() => process.exit(1)));

console.error('packing and installing');
const rig = { scratch, sarkos: install(scratch), tmux, resurrect };
const rows: Row[] = [];
for (const { name, measure } of chosen) {
  console.error(`measuring ${name}`);
  try {
    rows.push(...(await measure(rig)));
  } catch (error) {
    console.error(`bench: ${name}: ${messageOf(error)}`);
    rows.push({ work: name, sarkos: 'failed' });
    process.exitCode = 1;
  }
}
console.log(`${machine.join(', ')}\n\n${table(rows)}`);
