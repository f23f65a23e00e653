import { basename } from 'node:path';
import { type Process, type Processes, parseEnv, signal } from './processes.ts';
import { type Run, run } from './run.ts';

const COLUMNS = ['pid', 'ppid', 'pgid', 'tpgid', 'stat', 'lstart', 'command'];
const ROW = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+(-?\d+)\s+(\S+)\s+(\w{3} \w{3} [ \d]\d [\d:]{8} \d{4})\s+(.*)$/;

function parseTable(output: string): Process[] {
  return output.split('\n').flatMap((row) => {
    const [, pid, ppid, pgid, tpgid, state = 'Z', started = '', command = ''] = ROW.exec(row) ?? [];
    if (state.startsWith('Z')) return [];
    const ids = { pid: Number(pid), ppid: Number(ppid), pgid: Number(pgid), tpgid: Number(tpgid) };
    return { ...ids, started, argv: command.trimEnd().split(' ') };
  });
}

/** macOS writes a CPU time as `minutes:seconds.hundredths`, and Linux as `[days-]hours:minutes:seconds`. */
const secondsOf = (days: string, clock: string) =>
  Number(days) * 86_400 + clock.split(':').reduce((sum, part) => sum * 60 + Number(part), 0);

/** lsof writes a byte that it cannot print as \xNN, and some controls as \n or \t. */
function unescapeName(name: string): string {
  const named: Record<string, string> = { n: '\n', t: '\t', r: '\r', b: '\b', f: '\f', '\\': '\\' };
  const bytes = Buffer.from(name)
    .toString('latin1')
    .replace(/\\(?:x([0-9a-f]{2})|([ntrbf\\]))/g, (_, hex?: string, letter = '') =>
      hex ? String.fromCharCode(Number.parseInt(hex, 16)) : (named[letter] ?? ''),
    );
  return Buffer.from(bytes, 'latin1').toString();
}

/** macOS: process facts from `ps` and `lsof`. It also runs on Linux, where `ps` names its environment flag `e`. */
export function psProcesses(exec: Run = run, platform = process.platform): Processes {
  const env = { PATH: '/bin:/usr/bin:/usr/sbin', TZ: 'UTC', LC_CTYPE: platform === 'darwin' ? 'UTF-8' : 'C.UTF-8' };
  const output = async (file: string, ...args: string[]) => (await exec(file, args, { env })).stdout;
  const files = async (pid: number, ...filter: string[]) => {
    const printed = await output('lsof', '-a', '-n', '-P', '-w', '-p', String(pid), ...filter, '-Ffn');
    return [...printed.matchAll(/^f(.*)\nn([^\n]*)/gm)].map(([, fd = '', name = '']) => ({
      fd,
      name: unescapeName(name),
    }));
  };
  const names = async (pid: number, ...filter: string[]) => (await files(pid, ...filter)).map(({ name }) => name);

  let latest: Process[] | null = null;
  async function readTable(): Promise<Process[]> {
    const columns = COLUMNS.flatMap((column) => ['-o', `${column}=`]);
    const { ok, stdout, stderr } = await exec('ps', ['-A', '-ww', ...columns], { env });
    // `ps` can fail under load or at a shutdown, and an empty table would say that every agent had exited.
    latest = ok ? parseTable(stdout) : (latest?.filter(({ pid }) => pid > 0 && signal(pid, 0)) ?? null);
    if (!latest) throw new Error(`ps failed: ${stderr.trim()}`);
    return latest;
  }

  // Callers that arrive while one `ps` runs share the next: the running one may predate what they want to see.
  let running: Promise<unknown> = Promise.resolve();
  let next: Promise<Process[]> | null = null;
  const table = () => {
    next ??= running.then(() => {
      next = null;
      return readTable();
    });
    running = Promise.allSettled([next]);
    return next;
  };

  async function descendants(pid: number): Promise<Process[]> {
    const all = await table();
    const found = all.filter((each) => each.ppid === pid);
    for (const parent of found) found.push(...all.filter((each) => each.ppid === parent.pid));
    return found;
  }

  return {
    exactArgv: false,
    get: async (pid) => (await table()).find((each) => each.pid === pid) ?? null,
    descendants,
    session: descendants,
    async named(name) {
      // In the table, a space in a program's path cannot be told from the end of it.
      const [all, programs] = await Promise.all([table(), output('ps', '-A', '-ww', '-o', 'pid=', '-o', 'comm=')]);
      const rows = [...programs.matchAll(/^ *(\d+) +(.*)$/gm)];
      const pids = rows
        .filter(([, , program = '']) => basename(program).startsWith(name))
        .map(([, pid]) => Number(pid));
      return all.filter(({ pid }) => pids.includes(pid));
    },
    cwd: async (pid) => (await names(pid, '-d', 'cwd'))[0] ?? null,
    executable: async (pid) => (await names(pid, '-d', 'txt'))[0] ?? null,
    async env(pid) {
      const command = (...flags: string[]) => output('ps', ...flags, '-ww', '-o', 'command=', '-p', String(pid));
      const [bare, full] = await Promise.all([command(), command(platform === 'darwin' ? '-E' : 'e')]);
      const entries = full.slice(bare.trimEnd().length).trim();
      return entries ? parseEnv(entries.split(/ (?=[A-Za-z_]\w*=)/)) : null;
    },
    // lsof also lists the current folder and mapped files, which have no descriptor's number.
    openFiles: async (pid) => (await files(pid)).filter(({ fd }) => /^\d/.test(fd)).map(({ name }) => name),
    listeningPorts: async (pid) =>
      (await names(pid, '-iTCP', '-sTCP:LISTEN')).map((name) => Number(name.split(':').pop())),
    async consumption(pids) {
      const printed = await output('ps', '-A', '-o', 'pid=', '-o', 'rss=', '-o', 'time=');
      const wanted = new Set(pids);
      const rows = [...printed.matchAll(/^ *(\d+) +(\d+) +(?:(\d+)-)?([\d:.]+) *$/gm)];
      return new Map(
        rows
          .filter(([, pid]) => wanted.has(Number(pid)))
          .map(([, pid, kilobytes, days = '0', clock = '']) => [
            Number(pid),
            { cpuSeconds: secondsOf(days, clock), rssBytes: Number(kilobytes) * 1024 },
          ]),
      );
    },
    async isMoreConfined(pid, than) {
      // Seatbelt does not show in `ps`, so only a change of user does.
      const user = (of: number) => output('ps', '-o', 'uid=', '-p', String(of));
      const [own, other] = await Promise.all([user(pid), user(than)]);
      return own !== '' && own.trim() !== other.trim();
    },
  };
}
