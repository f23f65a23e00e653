import { cpSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fileLog } from '../../src/daemon/log.ts';
import { signal } from '../../src/platform/processes.ts';
import { ROOT, World } from '../world/world.ts';

test('starts that race get one daemon, and each pane one shell', async () => {
  const world = new World();
  await world.open('a');
  await world.killAll();
  const outputs = await Promise.all([1, 2, 3, 4].map(() => world.sarkos('start')));
  expect(new Set(outputs).size).toBe(1);
  expect(await world.events('--type', 'pane.started')).toHaveLength(2);
});

test('only the user can reach the socket, even where the data folder has a long path', async () => {
  const world = new World();
  await world.sarkos('start');
  for (const path of ['.', 'run', 'run/socket']) expect(statSync(join(world.data, path)).mode & 0o077).toBe(0);
  world.env.SARKOS_HOME = join(world.root, 'long'.repeat(40));
  await world.open('a');
  await world.sarkos('stop');
  expect(statSync(`/tmp/sarkos-${process.getuid?.()}`).mode & 0o077).toBe(0);
});

test('an acknowledged command survives a kill straight after it', async () => {
  const world = new World();
  await world.sarkos('new', '--name', 'a');
  const pid = (await world.status()).daemon.pid;
  await world.sarkos('rename', 'a', 'b');
  signal(pid, 'SIGKILL');
  await world.sarkos('start');
  expect(await world.ls()).toMatchObject([{ name: 'b' }]);
});

test('SIGTERM stores what was on the screen, and leaves no process behind', async () => {
  const world = new World();
  await world.open('a');
  await world.type('a', 'echo last words; sleep 600');
  await world.shows('a', /^last words/m);
  signal((await world.status()).daemon.pid, 'SIGTERM');
  await expect.poll(() => world.pids()).toEqual([]);
  await world.sarkos('start');
  expect(await world.history('a')).toMatch(/^last words[\s\S]*restored after restart/m);
});

test('the journal has each kind of pane event', async () => {
  const world = new World();
  await world.open('a');
  await world.sarkos('split', 'a');
  await world.type('a', 'cd /; sleep 600');
  await expect.poll(async () => (await world.pane('a'))?.program).toEqual(['sleep', '600']);
  await world.sarkos('keys', 'a', 'C-c');
  const kinds = [
    'boot',
    'pane.opened',
    'pane.started',
    'pane.resized',
    'pane.cwd',
    'output',
    'process.started',
    'process.exited',
  ];
  await expect.poll(async () => (await world.events()).map(({ type }) => type)).toEqual(expect.arrayContaining(kinds));
});

test('a client of another version says so, and can still stop the daemon', async () => {
  const world = new World();
  await world.sarkos('start');
  const newer = join(world.root, 'newer');
  cpSync(join(world.package, 'dist'), join(newer, 'dist'), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(newer, 'node_modules'));
  writeFileSync(join(newer, 'package.json'), '{"version":"99.0.0"}');
  world.package = newer;
  expect((await world.run('ls')).stderr).toMatch(
    /the daemon is version \d.* and this is 99\.0\.0: run "sarkos upgrade"/,
  );
  await world.sarkos('stop');
  await expect.poll(() => world.pids()).toEqual([]);
});

test('the log is bounded, and keeps the latest lines', () => {
  const path = join(new World().root, 'log');
  const log = fileLog(path);
  for (let line = 0; line < 3000; line++) log(`${line} ${'x'.repeat(10_000)}`);
  expect(statSync(path).size + statSync(`${path}.old`).size).toBeLessThan(1.1 * 2 ** 20);
  expect(readFileSync(path, 'utf8')).toContain(' 2999 x');
});
