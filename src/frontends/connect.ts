import { dirname } from 'node:path';
import { assertOwned } from '../platform/files.ts';
import { installedVersion } from '../platform/installation.ts';
import { findPaths } from '../platform/paths.ts';
import { Client } from '../protocol/client.ts';
import { PROTOCOL } from '../protocol/frames.ts';

/** Connects to a daemon of any version. Null if none is running. */
export function findDaemon(): Promise<Client | null> {
  const { socket } = findPaths();
  assertOwned(dirname(socket));
  return Client.connect(socket);
}

/** What to tell the user if the daemon is not the installed version. It throws if the two cannot work together. */
export function versionNotice({ daemon }: Client): string | null {
  const installed = installedVersion();
  if (daemon.version === installed && daemon.protocol === PROTOCOL) return null;
  const notice = `the daemon is version ${daemon.version} and this is ${installed}: run "sarkos upgrade"`;
  if (daemon.protocol !== PROTOCOL) throw new Error(notice);
  return notice;
}
