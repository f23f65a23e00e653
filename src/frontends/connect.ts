import { dirname } from 'node:path';
import { assertOwned } from '../platform/files.ts';
import { installedVersion } from '../platform/installation.ts';
import { findPaths } from '../platform/paths.ts';
import { Client } from '../protocol/client.ts';
import { type Hello, PROTOCOL } from '../protocol/frames.ts';

/** Connects to a daemon of any version. Null if none is running. */
export function findDaemon(): Promise<Client | null> {
  const { socket } = findPaths();
  assertOwned(dirname(socket));
  return Client.connect(socket);
}

/** Who the daemon is, without staying connected. Null if none is running. */
export async function runningDaemon(): Promise<Hello | null> {
  const client = await findDaemon();
  client?.close();
  return client?.daemon ?? null;
}

/** What to tell the user if the daemon is not the installed version. It throws if the two cannot work together. */
export function versionNotice({ daemon }: Client): string | null {
  const installed = installedVersion();
  if (daemon.version === installed && daemon.protocol === PROTOCOL) return null;
  const notice = `the daemon is version ${daemon.version} and this is ${installed}: run "sarkos upgrade"`;
  if (daemon.protocol !== PROTOCOL) throw new Error(notice);
  return notice;
}
