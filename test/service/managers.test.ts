import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import type { Run } from '../../src/platform/run.ts';
import { check } from '../../src/platform/service/check.ts';
import { writeEntry } from '../../src/platform/service/entries.ts';
import { launchdService } from '../../src/platform/service/launchd.ts';
import { launcherEntry } from '../../src/platform/service/launcher.ts';
import { findSite } from '../../src/platform/service/site.ts';
import { systemdService } from '../../src/platform/service/systemd.ts';
import { programPath, World } from '../world/world.ts';
import { AWKWARD, installCopy } from './package-copy.ts';

afterEach(() => vi.unstubAllEnvs());

/** Installs a service whose manager gives these answers, by the start of the command. No answer is a failure. */
function install(platform: 'darwin' | 'linux', ownHome?: string) {
  const world = new World();
  vi.stubEnv('HOME', world.home);
  const env = ownHome ? { SARKOS_HOME: join(world.root, ownHome), XDG_CONFIG_HOME: world.project } : {};
  const site = { ...findSite(env, platform), root: installCopy(join(world.root, 'package'), '1.0.0') };
  const answers = new Map<string, string>();
  const orders: string[] = [];
  const exec: Run = async (_file, args) => {
    const line = args.join(' ');
    if (/^(enable|bootout|bootstrap|kickstart)/.test(line))
      return { ok: orders.push(line) > 0, stdout: '', stderr: '' };
    const stdout = [...answers].find(([start]) => `${line} `.startsWith(`${start} `))?.[1];
    return { ok: stdout !== undefined, stdout: stdout ?? '', stderr: '' };
  };
  const service = (platform === 'darwin' ? launchdService : systemdService)(site, exec);
  [launcherEntry(site), ...service.entries()].forEach(writeEntry);
  const path = service.entries()[0]?.path ?? '';
  return { world, site, service, answers, orders, path, verdict: (version = '1.0.0') => check(site, service, version) };
}
const verdictOf = (ok: boolean, text: string) => ({ ok, text: expect.stringContaining(text) });

describe('launchd', () => {
  const domain = `gui/${process.getuid?.()}`;
  const target = `${domain}/sh.csarko.sarkosd`;
  const job = (path: string, program: string, ...lines: string[]) =>
    [`${target} = {`, `path = ${path}`, 'type = LaunchAgent', `program = ${program}`, ...lines]
      .concat('resource coalition = {', '\tID = 712', '\tstate = active', '}')
      .join('\n\t');
  const RUNNING = ['state = running', 'pid = 431', 'last exit code = (never exited)'];
  const STOPPED = ['state = not running', 'last exit code = 0'];

  test.skipIf(!programPath('python3'))('a real parser reads awkward paths back from the plist', () => {
    const python = execFileSync('python3', ['-c', 'import sys; print(sys.executable)'], { encoding: 'utf8' }).trim();
    const { world, site, service, path } = install('darwin', AWKWARD);
    const read = 'import json, plistlib, sys; print(json.dumps(plistlib.load(open(sys.argv[1], "rb"))))';
    expect(JSON.parse(execFileSync(python, ['-c', read, path], { encoding: 'utf8' }))).toMatchObject({
      Label: expect.stringMatching(/^sh\.csarko\.sarkosd-\w+$/),
      ProgramArguments: [join(world.root, AWKWARD, 'sarkosd')],
      EnvironmentVariables: { SARKOS_HOME: join(world.root, AWKWARD), XDG_CONFIG_HOME: world.project },
      StandardErrorPath: site.paths.log,
      RunAtLoad: true,
      KeepAlive: { SuccessfulExit: false },
      ProcessType: 'Interactive',
      ExitTimeOut: 30,
    });
    expect(service.isDefined()).toBe(true);
  });

  test('the state is read from launchctl print', async () => {
    const { world, site, service, answers, path } = install('darwin');
    expect(path).toBe(join(world.home, 'Library/LaunchAgents/sh.csarko.sarkosd.plist'));
    expect(await service.state()).toEqual({ kind: 'unreachable' });
    answers.set(`print ${domain}`, `${domain} = {\n}`);
    expect(await service.state()).toEqual({ kind: 'unloaded' });
    const stateWith = (plist: string, ...lines: string[]) => {
      answers.set(`print ${target}`, job(plist, site.launcher, ...lines));
      return service.state();
    };
    expect(await stateWith(path, ...RUNNING)).toEqual({ kind: 'running', pid: 431 });
    expect(await stateWith(path, ...STOPPED)).toEqual({ kind: 'stopped' });
    expect(await stateWith(path, 'last exit code = 78: EX_CONFIG')).toEqual({ kind: 'failed' });
    expect(await stateWith(path, 'last terminating signal = Killed: 9')).toEqual({ kind: 'failed' });
    expect(await stateWith(join(world.root, 'another.plist'), ...RUNNING)).toEqual({ kind: 'unloaded' });
  });

  test('a job is booted out only when it has no process', async () => {
    const { site, service, answers, orders, path } = install('darwin');
    const ordersOf = async (action: () => Promise<void>) => action().then(() => orders.splice(0));
    const [enable, bootout, bootstrap] = [`enable ${target}`, `bootout ${target}`, `bootstrap ${domain} ${path}`];
    answers.set(`print ${domain}`, '');
    expect(await ordersOf(service.load)).toEqual([enable, bootstrap]);
    answers.set(`print ${target}`, job(path, site.launcher, ...RUNNING));
    expect(await ordersOf(service.load)).toEqual([enable]);
    expect(await ordersOf(service.unload)).toEqual([]);
    expect(await ordersOf(service.restart)).toEqual([`kickstart -k ${target}`]);
    answers.set(`print ${target}`, job(path, site.launcher, ...STOPPED));
    expect(await ordersOf(service.start)).toEqual([`kickstart ${target}`]);
    expect(await ordersOf(service.load)).toEqual([enable, bootout, bootstrap]);
    expect(await ordersOf(service.unload)).toEqual([bootout]);
  });

  test('the check notices an agent turned off under Login Items', async () => {
    const { site, answers, path, verdict } = install('darwin');
    answers.set(`print ${domain}`, '');
    expect(await verdict()).toEqual(verdictOf(false, 'Login Items'));
    answers.set(`print ${target}`, job(path, site.launcher, ...RUNNING));
    for (const [value, ok] of Object.entries({ enabled: true, false: true, disabled: false, true: false })) {
      const rows = `\t"sh.csarko.sarkosd-0a1b" => disabled\n\t"sh.csarko.sarkosd" => ${value}`;
      answers.set('print-disabled', `disabled services = {\n${rows}\n}\n`);
      expect(await verdict()).toEqual(verdictOf(ok, ok ? 'starts at login' : 'Login Items'));
    }
  });
});

test('the check of a systemd unit names each fault and its remedy', async () => {
  const { site, service, answers, path, verdict } = install('linux');
  expect(await verdict()).toEqual(verdictOf(false, 'no systemd user manager'));
  answers.set('--user show', `MainPID=0\nActiveState=failed\nSubState=failed\nFragmentPath=${path}\n`);
  expect(await verdict()).toEqual(verdictOf(false, 'journalctl'));
  answers.set('--user show', `MainPID=9\nActiveState=active\nSubState=running\nFragmentPath=${path}\n`);
  answers.set('show-user', 'Linger=no\n');
  expect(await verdict()).toEqual(verdictOf(true, 'loginctl enable-linger'));
  answers.set('show-user', 'Linger=yes\n');
  expect(await verdict()).toEqual(verdictOf(true, 'starts at boot'));
  expect(await verdict('2.0.0')).toEqual(verdictOf(false, 'starts version 1.0.0'));
  writeEntry({ path: site.launcher, text: 'exit 127\n', mode: 0o700 });
  expect(await verdict()).toEqual(verdictOf(false, 'cannot find Node and Sarkos'));
  rmSync(service.entries()[1]?.path ?? '');
  expect(await verdict()).toEqual(verdictOf(false, 'is disabled'));
  rmSync(path);
  expect(await verdict()).toEqual(verdictOf(false, 'not installed'));
});
