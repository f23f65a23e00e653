import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { programPath } from '../world/world.ts';

const IMAGE_BYTES = 2 ** 30;
const run = (program: string, ...args: string[]) => execFileSync(program, args, { encoding: 'utf8' }).trim();

/** Why power cannot be cut on this machine, or null if it can. */
export function obstacle(): string | null {
  if (process.platform !== 'linux' || process.getuid?.() !== 0) return 'it needs root on Linux';
  const missing = ['mkfs.ext4', 'losetup', 'xfs_io'].find((name) => !programPath(name));
  if (missing) return `it needs ${missing}`;
  const device = spawnSync('losetup', ['--find'], { encoding: 'utf8' }).stdout.trim();
  if (!existsSync(device)) return 'it needs a free loop device';
  return spawnSync('unshare', ['--mount', 'true']).status === 0 ? null : 'it needs leave to mount';
}

/** An ext4 image of the test's own, on which only what was synced outlives a cut. */
export class Volume {
  /** Unmounts when its input closes, so also when the test is killed. The loop device goes with the mount. */
  private readonly janitor;

  constructor(
    private readonly image: string,
    private readonly folder: string,
  ) {
    writeFileSync(image, '', { flag: 'wx' });
    truncateSync(image, IMAGE_BYTES);
    run('mkfs.ext4', '-q', '-E', 'lazy_itable_init=0,lazy_journal_init=0', image);
    mkdirSync(folder, { mode: 0o700 });
    const script = 'read -r _; umount --lazy "$0"';
    this.janitor = spawn('sh', ['-c', script, folder], { detached: true, stdio: ['pipe', 'ignore', 'ignore'] });
  }

  mount(): void {
    // The long commit interval keeps ext4 from syncing what Sarkos did not.
    run('mount', '-o', 'loop,commit=300', this.image, this.folder);
  }

  /** Stops the file system dead, with no flush. Returns a time just after that. */
  cut(): number {
    // The command acts on whichever file system holds the path.
    if (!this.isMounted()) throw new Error(`${this.folder} is not this test's own mount`);
    run('xfs_io', '-x', '-c', 'shutdown', this.folder);
    return Date.now();
  }

  /** False while a dying process still has a file open. */
  unmount(): boolean {
    return !this.isMounted() || spawnSync('umount', [this.folder]).status === 0;
  }

  async close(): Promise<void> {
    this.janitor.stdin.end();
    await once(this.janitor, 'exit');
  }

  private isMounted(): boolean {
    const mounts = readFileSync('/proc/self/mountinfo', 'utf8')
      .split('\n')
      .map((line) => line.split(' '));
    const device = mounts.findLast((fields) => fields[4] === this.folder)?.[2];
    return !!device && readFileSync(`/sys/dev/block/${device}/loop/backing_file`, 'utf8').trim() === this.image;
  }
}
