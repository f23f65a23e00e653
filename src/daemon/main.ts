#!/usr/bin/env node
import { dirname } from 'node:path';
import { checkFormat } from '../journal/format.ts';
import { dropBallast } from '../journal/room.ts';
import { codeOf, makePrivateFolder, messageOf } from '../platform/files.ts';
import { installedVersion } from '../platform/installation.ts';
import { machine } from '../platform/machine.ts';
import { findPaths } from '../platform/paths.ts';
import { loadSettings } from '../platform/settings.ts';
import { printable } from '../projector/printable.ts';
import { Daemon } from './daemon.ts';
import { installHooks } from './install-hooks.ts';
import { lockFolder } from './lock.ts';
import { fileLog } from './log.ts';
import { openJournal } from './open-journal.ts';
import { clearRunFolder } from './pane/flags.ts';
import { serve } from './server/server.ts';
import { startUpkeep } from './upkeep.ts';

const USAGE = `Usage: sarkosd

Runs the Sarkos daemon in the foreground, for a service manager. "sarkos start" runs it in the background.
`;

async function main(): Promise<void> {
  const paths = findPaths();
  const origin = {
    env: { ...process.env },
    umask: process.umask(0o077),
    fileLimit: process.env.SARKOS_FILE_LIMIT ?? (await machine.fileLimit()),
  };
  try {
    for (const folder of [paths.home, paths.run, dirname(paths.socket)]) makePrivateFolder(folder);
  } catch (cause) {
    throw new Error(
      `cannot write to ${paths.home} (${codeOf(cause) ?? messageOf(cause)}): mend that, or set SARKOS_HOME to another folder`,
    );
  }
  // So that the daemon keeps no volume from being unmounted.
  process.chdir('/');
  checkFormat(paths.journal);
  const droppedBallast = dropBallast(paths.home);
  const lock = await lockFolder(paths.home);
  // A failure would have the service manager start this again and again beside the daemon that has the lock.
  if (!lock && process.env.SARKOS_SERVICE) return void process.stderr.write('sarkosd: a daemon is already running\n');
  if (!lock) throw new Error(`a daemon is already running for ${paths.home}`);

  const log = fileLog(paths.log);
  process.on('uncaughtException', (error) => log('unexpected fault', error));
  // Whoever started the daemon may stop listening.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => stream.destroy());
  const { settings, problems } = loadSettings(paths.config);
  installHooks(paths);
  clearRunFolder(paths);
  const recorder = await openJournal(paths.journal, problems, log);
  const version = installedVersion();
  const daemon = new Daemon(recorder, { version, paths, origin, machine, settings, problems, log });
  log(`started: version ${version}, pid ${process.pid}`);

  const booted = daemon.boot();
  const exit = async (cause: string) => {
    await booted;
    await daemon.stop(cause).catch((error) => log('the stop failed', error));
    server.close();
    await lock.close();
    process.exit(0);
  };
  for (const name of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(name, () => void exit(name));
  const server = await serve(daemon, booted, exit);
  await booted;
  startUpkeep(daemon, droppedBallast);
}

const [argument] = process.argv.slice(2);
if (argument === undefined) {
  main().catch((error: Error) => {
    const cause = error.cause instanceof Error ? `: ${error.cause.message}` : '';
    process.stderr.write(`sarkosd: ${printable(error.message + cause)}\n`);
    process.exit(1);
  });
} else if (argument === '--version') process.stdout.write(`${installedVersion()}\n`);
else if (argument === '--help' || argument === '-h') process.stdout.write(USAGE);
else {
  process.stderr.write('sarkosd: it takes no arguments: see "sarkosd --help"\n');
  process.exitCode = 2;
}
