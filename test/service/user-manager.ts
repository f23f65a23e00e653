import { execFile, spawn, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { unlessAbsent } from '../../src/platform/files.ts';
import { programPath, type World } from '../world/world.ts';

const SYSTEMD = ['/usr/lib/systemd/systemd', '/lib/systemd/systemd'].find(existsSync) ?? '';
const NAMESPACES = ['--pid', '--mount', '--cgroup', '--fork', '--mount-proc', '--kill-child'];
const read = (path: string) => unlessAbsent(() => readFileSync(path, 'utf8')) ?? '';

/** The folder of this process's own group in the unified hierarchy, if it can make groups there. */
function ownCgroup(): string | null {
  const mount = /^\S+ (\S+) cgroup2 rw/m.exec(read('/proc/mounts'))?.[1];
  const group = /^0::(.*)/m.exec(read('/proc/self/cgroup'))?.[1];
  return mount && group ? join(mount, group) : null;
}

export const canRunSystemd =
  process.getuid?.() === 0 &&
  Boolean(SYSTEMD && ownCgroup() && programPath('nsenter')) &&
  spawnSync('unshare', [...NAMESPACES, 'mount', '-t', 'cgroup2', 'none', '/sys/fs/cgroup']).status === 0;

function removeCgroup(folder: string): void {
  for (const entry of readdirSync(folder, { withFileTypes: true }))
    if (entry.isDirectory()) removeCgroup(join(folder, entry.name));
  rmdirSync(folder);
}

/** An empty /run hides the machine's own systemd and buses, and the cgroup namespace all groups but the test's. */
const INIT = `set -e
mount -t tmpfs none /run
mkdir -p /run/systemd/system
mount -t tmpfs none /sys/fs/cgroup
mount -t cgroup2 none /sys/fs/cgroup
mkdir -m 700 "$XDG_RUNTIME_DIR"
"$0" --user &
wait`;

/** A real `systemd --user` in namespaces of its own. From its boot on, the world's commands run in there. */
export class UserManager {
  private enter: string[] = [];
  private powerOff = async () => {};

  /** The manager gets a login's environment: none of the world's own variables. */
  constructor(private readonly world: World) {
    const cli = () => [process.execPath, join(world.package, 'dist/sarkos.cjs')];
    vi.spyOn(world, 'cli', 'get').mockImplementation(() => [...this.enter, ...cli()]);
    world.env.XDG_RUNTIME_DIR = '/run/user';
    onTestFinished(() => this.cutPower());
  }

  async boot(): Promise<void> {
    const { HOME, PATH, LANG, SHELL, XDG_RUNTIME_DIR } = this.world.env;
    const cgroup = mkdtempSync(join(ownCgroup() ?? '', 'sarkos-test-'));
    const script = 'echo $$ >"$0/cgroup.procs" && exec unshare "$@"';
    const child = spawn('/bin/sh', ['-c', script, cgroup, ...NAMESPACES, '/bin/sh', '-c', INIT, SYSTEMD], {
      env: { HOME, PATH, LANG, SHELL, XDG_RUNTIME_DIR },
      stdio: ['ignore', 'ignore', 'inherit'],
    });
    this.powerOff = async () => {
      child.kill('SIGKILL');
      await expect.poll(() => read(join(cgroup, 'cgroup.events'))).toContain('populated 0');
      removeCgroup(cgroup);
    };
    const firstChild = () => read(`/proc/${child.pid}/task/${child.pid}/children`).trim();
    await expect.poll(firstChild).not.toBe('');
    // Until the manager's socket is there, /run may still be the machine's.
    await expect.poll(() => existsSync(`/proc/${firstChild()}/root${XDG_RUNTIME_DIR}/systemd/private`)).toBe(true);
    this.enter = [programPath('nsenter') ?? '', '-t', firstChild(), '--pid', '--mount', `--wd=${this.world.project}`];
    await expect.poll(() => this.systemctl('is-active', 'default.target')).toBe('active');
  }

  /** Ends every process in the namespaces at once. */
  async cutPower(): Promise<void> {
    const { powerOff } = this;
    this.powerOff = async () => {};
    this.enter = [];
    await powerOff();
  }

  /** Runs a program in the namespaces, and returns what it printed. */
  inside(...argv: string[]): Promise<string> {
    const [file, ...args] = this.enter;
    if (!file) throw new Error('the user manager is not running');
    return new Promise((resolve) => {
      execFile(file, [...args, ...argv], { env: this.world.env }, (_, stdout) => resolve(stdout.trim()));
    });
  }

  systemctl = (...args: string[]) => this.inside('systemctl', '--user', ...args);
  show = (property: string, unit = 'sarkosd.service') => this.systemctl('show', '--value', '-p', property, unit);
}
