import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { unlessAbsent } from './files.ts';
import { type Consumption, type Process, type Processes, parseEnv } from './processes.ts';

// These files are made in memory, and a synchronous read costs less than a trip through the thread pool.
const read = (pid: number, name: string) => unlessAbsent(() => readFileSync(`/proc/${pid}/${name}`, 'utf8'));
const link = (pid: number, name: string) => unlessAbsent(() => readlinkSync(`/proc/${pid}/${name}`));
const list = (pid: number, name: string) => unlessAbsent(() => readdirSync(`/proc/${pid}/${name}`)) ?? [];
const strings = (text: string) => text.replace(/\0$/, '').split('\0');

/** A job with more processes than this is not searched further. */
const MAX_DESCENDANTS = 200;

function statFields(pid: number): string[] | undefined {
  const stat = read(pid, 'stat');
  // The name, in brackets, may itself hold spaces and brackets.
  return stat?.slice(stat.lastIndexOf(')') + 2).split(' ');
}

function get(pid: number): Process | null {
  const fields = statFields(pid);
  if (!fields || fields[0] === 'Z') return null;
  return {
    pid,
    ppid: Number(fields[1]),
    pgid: Number(fields[2]),
    tpgid: Number(fields[5]),
    started: fields[19] ?? '',
    argv: strings(read(pid, 'cmdline') ?? ''),
  };
}

/** The unit of times in /proc, whatever the kernel's own rate. */
const TICKS_PER_SECOND = 100;

function consumptionOf(pid: number): [number, Consumption][] {
  const ticks = statFields(pid)
    ?.slice(11, 15)
    .reduce((sum, field) => sum + Number(field), 0);
  const kilobytes = Number(/^VmRSS:\s+(\d+)/m.exec(read(pid, 'status') ?? '')?.[1] ?? 0);
  return ticks === undefined ? [] : [[pid, { cpuSeconds: ticks / TICKS_PER_SECOND, rssBytes: kilobytes * 1024 }]];
}

const childrenOf = (pid: number) =>
  list(pid, 'task').flatMap((task) => read(pid, `task/${task}/children`)?.match(/\d+/g)?.map(Number) ?? []);

const where = (test: (pid: number) => unknown) =>
  readdirSync('/proc')
    .map(Number)
    .filter(Number.isInteger)
    .flatMap((pid) => (test(pid) ? (get(pid) ?? []) : []));

const openFiles = (pid: number) => list(pid, 'fd').flatMap((fd) => link(pid, `fd/${fd}`) ?? []);

const confinement = (pid: number) => [
  ...['mnt', 'net', 'pid', 'user'].map((kind) => link(pid, `ns/${kind}`)),
  link(pid, 'root'),
  ...(read(pid, 'status')?.match(/^(Uid|NoNewPrivs|Seccomp|Seccomp_filters):.*/gm) ?? []),
];

/** Linux: process facts from /proc. */
export const procProcesses: Processes = {
  exactArgv: true,
  get: async (pid) => get(pid),
  foregroundOf(pid) {
    const group = statFields(pid)?.[5];
    return group ? Number(group) : undefined;
  },
  async descendants(pid) {
    const pids = childrenOf(pid);
    for (const parent of pids) if (pids.length < MAX_DESCENDANTS) pids.push(...childrenOf(parent));
    return pids.slice(0, MAX_DESCENDANTS).flatMap((child) => get(child) ?? []);
  },
  session: async (leader) => where((pid) => statFields(pid)?.[3] === String(leader)),
  named: async (name) => where((pid) => read(pid, 'comm')?.startsWith(name)),
  cwd: async (pid) => link(pid, 'cwd')?.replace(/ \(deleted\)$/, '') ?? null,
  executable: async (pid) => link(pid, 'exe')?.replace(/ \(deleted\)$/, '') ?? null,
  async env(pid) {
    const text = read(pid, 'environ');
    return text ? parseEnv(strings(text)) : null;
  },
  openFiles: async (pid) => openFiles(pid),
  async listeningPorts(pid) {
    const open = new Set(openFiles(pid));
    const rows = (read(pid, 'net/tcp') ?? '').split('\n').map((row) => row.trim().split(/\s+/));
    const listening = rows.filter((row) => row[3] === '0A' && open.has(`socket:[${row[9]}]`));
    return listening.map((row) => Number.parseInt(row[1]?.split(':')[1] ?? '', 16));
  },
  consumption: async (pids) => new Map(pids.flatMap(consumptionOf)),
  isMoreConfined: async (pid, than) => confinement(pid).join() !== confinement(than).join() && get(pid) !== null,
};
