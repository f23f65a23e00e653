import { spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { packageFile } from '../platform/installation.ts';
import { machine } from '../platform/machine.ts';
import { findPaths } from '../platform/paths.ts';
import type { Client } from '../protocol/client.ts';
import { findDaemon } from './connect.ts';

const POLL_MS = 10;
const RESPAWN_MS = 500;
/** Long enough for a large journal to be repaired. */
const TIMEOUT_MS = 120_000;

/** Starts `sarkosd` in the background. Resolves to what it printed if it exits. */
async function spawnDaemon(abandoned: AbortSignal): Promise<string> {
  const env = { ...process.env, SARKOS_FILE_LIMIT: await machine.fileLimit() };
  const child = spawn(process.execPath, [packageFile('dist/sarkosd.cjs')], {
    env,
    detached: true,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let printed = '';
  child.stderr.on('data', (text) => {
    printed += text;
  });
  child.unref();
  abandoned.addEventListener('abort', () => child.stderr.destroy());
  return new Promise((resolve) => {
    child.on('error', (error) => resolve(error.message));
    child.on('close', (code, signal) => {
      resolve(
        /^sarkosd: (.*)/m.exec(printed)?.[1] ??
          `the daemon ended with ${signal ?? `status ${code}`}: see ${findPaths().log}`,
      );
    });
  });
}

/** Connects to the daemon, starting it if none is running. Of two starts that race, both get the winner. */
export async function startDaemon(): Promise<Client> {
  const done = new AbortController();
  let failure: string | undefined;
  let spawnAt = 0;
  try {
    for (const deadline = performance.now() + TIMEOUT_MS; performance.now() < deadline; await sleep(POLL_MS)) {
      const client = await findDaemon();
      if (client) return client;
      if (failure) throw new Error(failure);
      if (performance.now() < spawnAt) continue;
      spawnAt = Infinity;
      void spawnDaemon(done.signal).then((message) => {
        // The one that has the lock is either on its way up, or on its way out.
        if (message.includes('already running')) spawnAt = performance.now() + RESPAWN_MS;
        else failure = message;
      });
    }
    throw new Error(`the daemon did not come up: see ${findPaths().log}`);
  } finally {
    done.abort();
  }
}
