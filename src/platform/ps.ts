import { type Process, type Processes, parseEnv } from './processes.ts';
import { type Run, run } from './run.ts';

const COLUMNS = ['pid', 'ppid', 'pgid', 'tpgid', 'stat', 'lstart', 'command'];
const ROW = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+(-?\d+)\s+(\S+)\s+(\w{3} \w{3} [ \d]\d [\d:]{8} \d{4})\s+(.*)$/;

function parseTable(output: string): Process[] {
  return output.split('\n').flatMap((row) => {
    const [, pid, ppid, pgid, tpgid, state = 'Z', started = '', command = ''] = ROW.exec(row) ?? [];
    if (state.startsWith('Z')) return [];
    const ids = { pid: Number(pid), ppid: Number(ppid), pgid: Number(pgid), tpgid: Number(tpgid) };
    return { ...ids, started, suspended: state.startsWith('T'), argv: command.trimEnd().split(' ') };
  });
}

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
  const names = async (pid: number, ...filter: string[]) => {
    const lines = (await output('lsof', '-a', '-n', '-P', '-w', '-p', String(pid), ...filter, '-Fn')).split('\n');
    return lines.filter((line) => line.startsWith('n')).map((line) => unescapeName(line.slice(1)));
  };

  // Callers that arrive while one `ps` runs share the next: the running one may predate what they want to see.
  let running: Promise<unknown> = Promise.resolve();
  let next: Promise<Process[]> | null = null;
  const table = () => {
    next ??= running.then(() => {
      next = null;
      return output('ps', '-A', '-ww', ...COLUMNS.flatMap((column) => ['-o', `${column}=`])).then(parseTable);
    });
    running = Promise.allSettled([next]);
    return next;
  };

  return {
    exactArgv: false,
    get: async (pid) => (await table()).find((each) => each.pid === pid) ?? null,
    async descendants(pid) {
      const all = await table();
      const found = all.filter((each) => each.ppid === pid);
      for (const parent of found) found.push(...all.filter((each) => each.ppid === parent.pid));
      return found;
    },
    named: async (name) => (await table()).filter(({ argv }) => argv[0]?.split('/').pop()?.startsWith(name)),
    cwd: async (pid) => (await names(pid, '-d', 'cwd'))[0] ?? null,
    executable: async (pid) => (await names(pid, '-d', 'txt'))[0] ?? null,
    async env(pid) {
      const command = (...flags: string[]) => output('ps', ...flags, '-ww', '-o', 'command=', '-p', String(pid));
      const [bare, full] = await Promise.all([command(), command(platform === 'darwin' ? '-E' : 'e')]);
      const entries = full.slice(bare.trimEnd().length).trim();
      return entries ? parseEnv(entries.split(/ (?=[A-Za-z_]\w*=)/)) : null;
    },
    openFiles: (pid) => names(pid),
    listeningPorts: async (pid) =>
      (await names(pid, '-iTCP', '-sTCP:LISTEN')).map((name) => Number(name.split(':').pop())),
    async isMoreConfined(pid, than) {
      // Seatbelt does not show in `ps`, so only a change of user does.
      const user = (of: number) => output('ps', '-o', 'uid=', '-p', String(of));
      const [own, other] = await Promise.all([user(pid), user(than)]);
      return own !== '' && own.trim() !== other.trim();
    },
  };
}
