import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { join as commandLine } from 'shlex';
import { describe, expect, test } from 'vitest';
import { AgentWorld, KINDS } from '../world/agent-world.ts';
import { hasTmux, Terminal } from '../world/tmux.ts';
import { World } from '../world/world.ts';
import { AWKWARD, installCopy } from './package-copy.ts';
import { canRunSystemd, UserManager } from './user-manager.ts';

async function logIn(world: World): Promise<UserManager> {
  delete world.env.SARKOS_HOME;
  const manager = new UserManager(world);
  await manager.boot();
  return manager;
}

const pidOf = async (world: World) => String((await world.status()).daemon?.pid ?? 'none');
const isServed = async (world: World, manager: UserManager, unit?: string) =>
  (await manager.show('MainPID', unit)) === (await pidOf(world));

describe.skipIf(!canRunSystemd)('under a real systemd --user', () => {
  test('conversations come back after a crash, a stop of the unit, and a power cut', async () => {
    const world = await AgentWorld.create();
    const manager = await logIn(world);
    expect(await world.sarkos('setup', '--yes')).toContain('running under it');
    expect(await manager.systemctl('is-enabled', 'sarkosd')).toBe('enabled');
    const prompts: Record<string, string> = {};
    for (const kind of KINDS) {
      await world.launch(kind, kind);
      prompts[kind] = await world.say(kind);
    }
    const calls = world.calls();
    const allComeBack = async () => {
      await expect.poll(() => isServed(world, manager)).toBe(true);
      for (const kind of KINDS) await world.comesBack(kind);
    };

    await world.events('--type', 'boot');
    await manager.inside('sh', '-c', `kill -9 ${await pidOf(world)}`);
    await expect.poll(() => manager.show('NRestarts')).toBe('1');
    await allComeBack();

    await manager.systemctl('stop', 'sarkosd');
    expect(await manager.show('Result')).toBe('success');
    expect(await world.events('--type', 'stopping')).toMatchObject([{ cause: 'SIGTERM' }]);
    await world.sarkos('start');
    await allComeBack();

    await manager.cutPower();
    await manager.boot();
    await allComeBack();
    expect(world.calls()).toBe(calls);
    for (const kind of KINDS) await world.holds(kind, prompts[kind] ?? '');
  });

  test('set-up and its undoing end no pane, and the service does not loop beside a daemon', async () => {
    const world = new World();
    const manager = await logIn(world);
    await world.open('a');
    const first = await pidOf(world);
    expect(await world.sarkos('setup', '--yes')).toContain('left alone');
    await manager.systemctl('start', 'sarkosd');
    await expect.poll(() => manager.show('ActiveState')).toBe('inactive');
    expect(await manager.show('NRestarts')).toBe('0');
    expect(await pidOf(world)).toBe(first);

    await world.sarkos('stop');
    await world.sarkos('start');
    expect(await isServed(world, manager)).toBe(true);
    await world.sarkos('stop');
    await expect.poll(() => manager.show('ActiveState')).toBe('inactive');

    await world.sarkos('start');
    const shell = (await world.pane('a'))?.pid;
    await world.sarkos('setup', '--yes');
    expect(await world.sarkos('setup', '--undo', '--yes')).toContain('go on running');
    await world.command('a', 'true');
    expect((await world.pane('a'))?.pid).toBe(shell);
    await world.sarkos('stop');
    await expect.poll(() => manager.systemctl('list-units', '--all', '--no-legend', 'sarkosd*')).toBe('');
  });

  test('awkward folders, known only to the shell, reach a service of their own', async () => {
    const world = new World();
    const manager = await logIn(world);
    const [data, config] = [join(world.root, `data ${AWKWARD}`), join(world.root, `config ${AWKWARD}`)];
    Object.assign(world.env, { SARKOS_HOME: data, XDG_CONFIG_HOME: config });
    world.package = installCopy(join(world.root, `package ${AWKWARD}`), '1.0.0');
    expect(await world.sarkos('setup', '--yes')).toContain('running under it');
    const [unit] = readdirSync(join(world.home, '.config/systemd/user/default.target.wants'));
    expect(unit).toMatch(/^sarkosd-\w+\.service$/);
    await manager.cutPower();
    await manager.boot();
    await expect.poll(() => isServed(world, manager, unit)).toBe(true);
    await world.open('a');
    await world.command('a', 'printenv SARKOS_HOME XDG_CONFIG_HOME >seen');
    expect(readFileSync(join(world.project, 'seen'), 'utf8')).toBe(`${data}\n${config}\n`);
  });

  test('an upgrade typed in a pane moves the service to a package in another place', async () => {
    const world = new World();
    const manager = await logIn(world);
    world.package = installCopy(join(world.root, 'old'), '1.0.0');
    await world.sarkos('setup', '--yes');
    await world.open('a');
    const cli = join(installCopy(join(world.root, 'new'), '1.1.0'), 'dist/sarkos.cjs');
    await world.type('a', commandLine([process.execPath, cli, 'upgrade']));
    await expect.poll(async () => (await world.status()).daemon?.version).toBe('1.1.0');
    expect(await isServed(world, manager)).toBe(true);
    await world.shows('a', 'restored after restart');
  });

  test.skipIf(!hasTmux)('linger is turned on only by an answer, and then off again by --undo', async () => {
    const world = new World();
    await logIn(world);
    // The namespaces have no logind.
    world.write('bin/loginctl', '#!/bin/sh\necho Linger=no\necho "$1" >>"$HOME/asked"\n', 0o755);
    world.env.PATH = `${world.home}/bin:${world.env.PATH}`;
    const changes = () => readFileSync(join(world.home, 'asked'), 'utf8').match(/\w+-linger/g) ?? [];
    expect(await world.sarkos('setup', '--yes')).toContain('loginctl enable-linger');
    await world.sarkos('setup', '--undo', '--yes');
    expect(changes()).toEqual([]);

    const terminal = new Terminal(world, `${commandLine([...world.cli, 'setup'])}; echo "status $?"; read -r _`);
    for (const question of ['service? [y/N]', '(linger)? [y/N]']) {
      await expect.poll(terminal.screen).toContain(question);
      terminal.keys('y', 'Enter');
    }
    await expect.poll(terminal.screen).toContain('status 0');
    expect(await world.sarkos('setup', '--undo', '--yes')).toContain('turns linger off');
    expect(changes()).toEqual(['enable-linger', 'disable-linger']);
  });

  test('a service that fails does not keep the daemon from starting', async () => {
    const world = new World();
    await logIn(world);
    await world.sarkos('setup', '--yes');
    await world.sarkos('stop');
    const launcher = join(world.home, '.local/state/sarkos/sarkosd');
    expect(existsSync(launcher)).toBe(true);
    writeFileSync(launcher, 'exit 127\n');
    expect(await world.run('start')).toMatchObject({ code: 0, stderr: expect.stringContaining('journalctl --user') });
  });
});
