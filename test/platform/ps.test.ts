import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { procProcesses as proc } from '../../src/platform/proc.ts';
import type { Process } from '../../src/platform/processes.ts';
import { psProcesses } from '../../src/platform/ps.ts';
import type { Run } from '../../src/platform/run.ts';
import { programPath, World } from '../world/world.ts';

const comparable = (found: Process | null) => found && { ...found, started: '', argv: found.argv.join(' ') };

describe.skipIf(process.platform !== 'linux' || !programPath('ps') || !programPath('lsof'))('against /proc', () => {
  const ps = psProcesses();

  test('ps and lsof give the same facts of a process', async () => {
    const world = new World();
    const cwd = join(world.root, 'a b é 日本 \\n "q"\ttab\nline');
    mkdirSync(cwd);
    const program = join(world.root, 'my programs/sarkos-probe');
    mkdirSync(join(program, '..'));
    symlinkSync(process.execPath, program);
    const script = `fs.openSync('held file', 'w'); const s = net.createServer().listen(0, '127.0.0.1', () => console.log(s.address().port))`;
    const env = { HOME: world.home, SPACED: 'one  two é', EMPTY: '', EQUALS: 'a=b' };
    const child = spawn(program, ['-e', script, 'é'], { cwd, env });
    const port = Number(String(await once(child.stdout, 'data')).replace(/\x1b\[\d+m/g, ''));
    const pid = child.pid ?? 0;

    const found = await ps.get(pid);
    expect(comparable(found)).toEqual(comparable(await proc.get(pid)));
    for (const each of [proc, ps]) {
      expect.soft(await each.cwd(pid)).toBe(cwd);
      expect.soft(await each.executable(pid)).toBe(process.execPath);
      expect.soft(await each.env(pid)).toEqual(env);
      expect.soft(await each.openFiles(pid)).toContain(join(cwd, 'held file'));
      expect.soft(await each.openFiles(pid)).not.toContain(cwd);
      expect.soft(await each.listeningPorts(pid)).toEqual([port]);
      expect.soft((await each.named('sarkos-probe')).map((one) => one.pid)).toContain(pid);
      expect.soft(await each.isMoreConfined(pid, process.pid)).toBe(false);
    }
    child.kill('SIGSTOP');
    await expect.poll(() => ps.get(pid)).toMatchObject({ started: found?.started });

    child.kill('SIGKILL');
    await once(child, 'exit');
    const facts = [ps.get(pid), ps.cwd(pid), ps.executable(pid), ps.env(pid), ps.openFiles(pid), ps.descendants(pid)];
    expect(await Promise.all(facts)).toEqual([null, null, null, null, [], []]);
  });

  test("ps gives the same jobs and foreground of a pane's shell", async () => {
    const world = new World();
    await world.open('a');
    await world.type('a', "sleep 600 & sh -c 'sleep 601; true'");
    const shell = (await world.pane('a'))?.pid ?? 0;
    await expect
      .poll(async () => (await proc.descendants(shell)).filter(({ argv }) => argv[0] === 'sleep'))
      .toHaveLength(2);
    expect((await ps.descendants(shell)).map(comparable)).toEqual((await proc.descendants(shell)).map(comparable));
    expect((await ps.get(shell))?.tpgid).toBe(proc.foregroundOf?.(shell));
  });
});

describe('with the output of macOS', () => {
  const printing = (print: (line: string) => string | null) => {
    const exec: Run = async (file, args) => {
      const stdout = print([file, ...args].join(' '));
      return { ok: stdout !== null, stdout: stdout ?? '', stderr: 'no more processes' };
    };
    return psProcesses(exec, 'darwin');
  };
  const TABLE = `    0     0     0    0 Rs   Fri Jan  1 08:00:00 2027     kernel_task
    1     0     1    0 Ss   Fri Jan  1 08:00:00 2027     /sbin/launchd
  501     1   501  612 Ss   Sun Jan 10 09:15:02 2027     -zsh
  612   501   612  612 S+   Sun Jan 10 09:15:09 2027     node /opt/homebrew/bin/codex resume
  613   612   612  612 T+   Sun Jan 10 09:15:09 2027     /Users/me/Application Support/codex resume
  614   612   612  612 Z+   Sun Jan 10 09:15:10 2027     <defunct>
`;

  test('the table gives jobs, without zombies', async () => {
    const names = '  612 node\n  613 /Users/me/Application Support/codex\n';
    const ps = printing((line) => (line.endsWith('comm=') ? names : TABLE));
    expect(await ps.get(501)).toMatchObject({
      ppid: 1,
      tpgid: 612,
      started: 'Sun Jan 10 09:15:02 2027',
      argv: ['-zsh'],
    });
    expect(await ps.descendants(501)).toMatchObject([{ pid: 612 }, { pid: 613 }]);
    expect(await ps.named('codex')).toMatchObject([{ pid: 613 }]);
  });

  test('a ps that fails is not taken for the end of every process', async () => {
    let table: string | null = null;
    const ps = printing(() => table);
    await expect(ps.get(process.pid)).rejects.toThrow('no more processes');
    const gone = 2 ** 22 + 1;
    table = [process.pid, gone].map((pid) => `${pid} 1 1 0 S Sun Jan 10 09:15:02 2027 node`).join('\n');
    expect(await ps.get(gone)).not.toBeNull();
    table = null;
    expect(await ps.get(process.pid)).not.toBeNull();
    expect(await ps.get(gone)).toBeNull();
  });

  test('the environment follows the command under -E', async () => {
    const ps = printing((line) => `claude --model=x A=1${line.includes(' -E ') ? ' HOME=/Users/me B=c d' : ''}\n`);
    expect(await ps.env(612)).toEqual({ HOME: '/Users/me', B: 'c d' });
  });

  test('lsof gives names, with its escapes undone', async () => {
    const ps = printing((line) => {
      if (line.includes('-d cwd')) return 'p612\nfcwd\nn/Users/me/caf\\xc3\\xa9\\tx\n';
      if (line.includes('-d txt')) return 'p612\nftxt\nn/opt/homebrew/bin/node\nftxt\nn/usr/lib/dyld\n';
      if (line.includes('-iTCP')) return 'p612\nf20\nn127.0.0.1:4500\nf21\nn[::1]:4501\n';
      return 'p612\nfcwd\nn/Users/me\nftxt\nn/usr/lib/dyld\nf0\nn/dev/ttys001\nf12\nn/Users/me/a.lock\n';
    });
    expect(await ps.cwd(612)).toBe('/Users/me/café\tx');
    expect(await ps.executable(612)).toBe('/opt/homebrew/bin/node');
    expect(await ps.listeningPorts(612)).toEqual([4500, 4501]);
    expect(await ps.openFiles(612)).toEqual(['/dev/ttys001', '/Users/me/a.lock']);
  });
});
