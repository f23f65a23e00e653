import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { join as commandLine } from 'shlex';
import { expect, test } from 'vitest';
import { AgentWorld } from '../world/agent-world.ts';
import { ROOT, World } from '../world/world.ts';
import { installCopy } from './package-copy.ts';

test('a daemon outlives its files, and an upgrade waits for its agents', async () => {
  const world = await AgentWorld.create();
  const folder = installCopy(join(world.root, 'package'), '1.0.0');
  world.package = folder;
  await world.launch('a', 'claude');
  const { daemon } = await world.status();
  expect(await world.sarkos('upgrade')).toContain('already version 1.0.0');

  // Midway through npm's work, the package is not there at all.
  rmSync(folder, { recursive: true });
  world.package = ROOT;
  await world.switchWith('a', '/clear');
  expect(await world.events('--type', 'hook')).toContainEqual(expect.objectContaining({ source: 'clear' }));
  const prompt = await world.say('a');
  await world.sarkos('new', '--name', 'b', '--', 'sh', '-c', 'echo launch""ed; cat');
  await world.shows('b', 'launched');

  world.package = installCopy(folder, '1.1.0');
  await world.type('a', 'SLOW');
  await world.reaches('a', 'running');
  const [node = '', ...cli] = world.cli;
  const upgrade = spawn(node, [...cli, 'upgrade'], { env: world.env });
  const ended = once(upgrade, 'exit');
  expect(String(await once(upgrade.stdout, 'data'))).toContain('Waiting for claude in p1 a (running)');
  expect((await world.status()).daemon).toEqual(daemon);
  await world.sarkos('keys', 'a', 'Escape');
  expect(await ended).toEqual([0, null]);
  expect((await world.status()).daemon?.version).toBe('1.1.0');
  await world.comesBack('a');
  await world.holds('a', prompt);
});

test('stop and upgrade work on a daemon of another protocol', async () => {
  const world = new World();
  const old = installCopy(join(world.root, 'old'), '0.0.1');
  const bundle = join(old, 'dist/sarkosd.cjs');
  writeFileSync(bundle, readFileSync(bundle, 'utf8').replace(/protocol:\s*(PROTOCOL|\d+)/, 'protocol:0'));
  for (const command of ['stop', 'upgrade']) {
    spawn(process.execPath, [bundle], { env: world.env, stdio: 'ignore' });
    await expect.poll(() => world.run('ls')).toMatchObject({ code: 1, stderr: expect.stringContaining('upgrade') });
    await world.sarkos(command);
    expect((await world.status()).daemon === null).toBe(command === 'stop');
  }
});

test('an upgrade typed in a pane goes through, though the pane closes under it', async () => {
  const world = new World();
  world.package = installCopy(join(world.root, 'package'), '1.0.0');
  await world.open('a');
  installCopy(world.package, '1.1.0');
  await world.type('a', commandLine([...world.cli, 'upgrade']));
  await expect.poll(async () => (await world.status()).daemon?.version).toBe('1.1.0');
  await world.shows('a', 'restored after restart');
});
