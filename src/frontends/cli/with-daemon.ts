import type { Client } from '../../protocol/client.ts';
import { findDaemon, versionNotice } from '../connect.ts';
import { shareSession } from '../share-session.ts';
import { warn } from './print.ts';

/** Runs a command against the daemon. With `start`, one is started if none is running, and it learns of this login. */
export async function withDaemon<T>(use: (client: Client) => Promise<T>, { start = false } = {}): Promise<T> {
  const client = (await findDaemon()) ?? (start ? await (await import('../start-daemon.ts')).startDaemon() : null);
  if (!client) throw new Error('the daemon is not running: run "sarkos start"');
  try {
    const notice = versionNotice(client);
    if (notice) warn(notice);
    if (client.daemon.warning) warn(client.daemon.warning);
    if (start) await shareSession(client).catch((error: Error) => warn(error.message));
    return await use(client);
  } finally {
    client.close();
  }
}
