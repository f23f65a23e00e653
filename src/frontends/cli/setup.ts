import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { makePrivateFolder, messageOf } from '../../platform/files.ts';
import { LINGER_ADVICE } from '../../platform/service/check.ts';
import { type Entry, isPresent, writeEntry } from '../../platform/service/entries.ts';
import { findService } from '../../platform/service/index.ts';
import { launcherEntry } from '../../platform/service/launcher.ts';
import type { Linger, Service } from '../../platform/service/service.ts';
import { findSite, type Site } from '../../platform/service/site.ts';
import { findDaemon, runningDaemon } from '../connect.ts';
import { startDaemon } from '../start-daemon.ts';
import { confirm } from './confirm.ts';
import { say, usageError, warn } from './print.ts';

export type SetupOptions = { yes?: boolean; undo?: boolean };

/** There if set-up turned linger on. Linger that the user had before is not for `--undo` to take. */
const lingerMark = ({ paths }: Site) => join(paths.home, 'linger');

async function agreed(question: string, yes: boolean): Promise<boolean> {
  if (yes) return true;
  if (!process.stdin.isTTY) throw usageError('there is no terminal to ask in, so nothing was changed: add --yes');
  if (await confirm(question)) return true;
  say('Nothing was changed.');
  process.exitCode = 1;
  return false;
}

function show(entry: Entry): void {
  say(`${entry.path}${isPresent(entry.path) ? ' (replacing what is there)' : ''}`);
  const lines = 'target' in entry ? [`a link to ${entry.target}`] : entry.text.trimEnd().split('\n');
  for (const line of [...lines, '']) say(line && `    ${line}`);
}

/** It holds for all of the user's services, so `--yes` does not answer for it. */
async function offerLinger(site: Site, linger: Linger, yes: boolean): Promise<void> {
  if (await linger.isOn()) return;
  if (yes || !(await confirm('Keep panes running after you log out, and start them at boot (linger)?')))
    return say(`Linger is off: ${LINGER_ADVICE}.`);
  await linger.turn(true).then(
    () => writeEntry({ path: lingerMark(site), text: '', mode: 0o600 }),
    (error) => warn(`${messageOf(error)}: try it with sudo`),
  );
}

async function start(service: Service): Promise<void> {
  const before = await findDaemon();
  const client = before ?? (await startDaemon());
  client.close();
  const { pid } = client.daemon;
  const state = await service.state();
  if (state.kind === 'running' && state.pid === pid) say(`The daemon is running under it (pid ${pid}).`);
  else if (before)
    say(`The daemon (pid ${pid}) was already running and is left alone. The service has its next start.`);
  else say(`The daemon is running without it for now (pid ${pid}).`);
}

async function install(site: Site, service: Service, yes: boolean): Promise<void> {
  const entries = [launcherEntry(site), ...service.entries()];
  say('To start Sarkos at login, set-up writes:');
  say('');
  entries.forEach(show);
  if (!(await agreed('Write these and start the service?', yes))) return;
  makePrivateFolder(site.paths.home);
  entries.forEach(writeEntry);
  const isReachable = (await service.state()).kind !== 'unreachable';
  if (isReachable) await service.load();
  say(`${service.name} is installed and enabled. "sarkos setup --undo" removes it.`);
  if (!isReachable) say(`No ${service.manager} is running: the service starts at the next login that has one.`);
  await start(service);
  if (!service.linger) return;
  if (isReachable) await offerLinger(site, service.linger, yes);
  else say(`Once there is one: ${LINGER_ADVICE}.`);
}

async function remove(site: Site, service: Service, yes: boolean): Promise<void> {
  const paths = [...service.entries().map(({ path }) => path), site.launcher, lingerMark(site)].filter(isPresent);
  if (!paths.length) return say('The login service is not installed.');
  const linger = paths.includes(lingerMark(site)) ? service.linger : null;
  say('This removes:');
  for (const path of paths) say(`    ${path}`);
  if (linger) say('It turns linger off again, so panes that the service started will end when you log out.');
  if (!(await agreed('Remove the login service?', yes))) return;
  await linger?.turn(false).catch((error) => warn(`${messageOf(error)}: try it with sudo`));
  for (const path of paths) rmSync(path, { force: true });
  if ((await service.state()).kind !== 'unreachable') await service.unload();
  say(`${service.name} is removed.`);
  if (await runningDaemon()) say('The daemon and its panes go on running until "sarkos stop".');
}

export const setup = ({ yes = false, undo = false }: SetupOptions): Promise<void> =>
  (undo ? remove : install)(findSite(), findService(), yes);
