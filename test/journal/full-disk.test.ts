import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { canUnshare, World } from '../world/world.ts';

/** A world whose data folder is on a small file system of the test's own. */
function onSmallDisk() {
  const disk = mkdtempSync('/var/tmp/sarkos-disk-');
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=24m', 'tmpfs', disk]);
  onTestFinished(() => {
    execFileSync('umount', ['--lazy', disk]);
    rmSync(disk, { recursive: true });
  });
  mkdirSync(join(disk, 'data'));
  const world = new World({ env: { SARKOS_HOME: join(disk, 'data') } });
  const filler = join(disk, 'filler');
  return {
    world,
    fill: () => spawnSync('sh', ['-c', 'head -c 32m /dev/zero >>"$0"', filler]),
    free: () => rmSync(filler),
    state: async () => (await world.status()).journal.state,
  };
}

test.skipIf(!canUnshare)(
  'on a full disk panes keep working, commands warn, and the journal catches up by itself',
  async () => {
    const { world, fill, free, state } = onSmallDisk();
    await world.open('a');
    await expect
      .poll(async () => {
        fill();
        await world.command('a', 'seq 20000');
        return state();
      })
      .toBe('behind');

    await world.command(
      'a',
      'yes "a line of a flood that the disk has no room for" | head -n 1500000; echo while full',
    );
    expect(await world.run('new', '--name', 'b')).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('the journal is behind'),
    });
    expect((await world.run('ls')).stderr).toContain('the journal is behind');
    expect(await world.history('a')).toMatch(/^while full/m);

    free();
    await expect.poll(state).toBe('ok');
    await world.restart();
    expect((await world.ls()).map(({ name }) => name)).toEqual(['a', 'b']);
    expect(await world.history('a')).toMatch(/^while full/m);
    await world.sarkos('journal', 'verify');
  },
);

test.skipIf(!canUnshare)('the daemon starts on a full disk, more than once', async () => {
  const { world, fill } = onSmallDisk();
  await world.open('a');
  await world.command('a', 'seq 50000');
  await world.events('--type', 'boot');
  for (let start = 0; start < 2; start++) {
    await world.killAll();
    fill();
    await world.sarkos('start');
    await world.command('a', 'true');
    expect(await world.history('a')).toContain('\n50000\n');
  }
});
