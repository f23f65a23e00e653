import { spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../platform/files.ts';
import { MALLOC_SETTINGS, packageFile } from '../platform/installation.ts';
import { machine } from '../platform/machine.ts';
import { findPaths } from '../platform/paths.ts';
import { findService, serviceInstalled } from '../platform/service/index.ts';
import type { Client } from '../protocol/client.ts';
import { warn } from './cli/print.ts';
import { findDaemon } from './connect.ts';

const POLL_MS = 10;
const SERVICE_POLL_MS = 250;
const RESPAWN_MS = 500;
/** Long enough for a large journal to be repaired. */
const TIMEOUT_MS = 120_000;

/** Starts `sarkosd` in the background. Resolves to what it printed if it exits. */
async function spawnDaemon(abandoned: AbortSignal): Promise<string> {
  const env = { ...process.env, ...MALLOC_SETTINGS, SARKOS_FILE_LIMIT: await machine.fileLimit() };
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

/** Has the login service start the daemon, and follows it. Resolves to false if the service cannot do that. */
async function startService(abandoned: AbortSignal): Promise<boolean> {
  if (!serviceInstalled()) return false;
  const service = findService();
  let { kind } = await service.state();
  if (kind === 'unreachable' || kind === 'unloaded') return false;
  await service.start();
  do {
    await sleep(SERVICE_POLL_MS, null, { ref: false });
    if (abandoned.aborted) return true;
    ({ kind } = await service.state());
  } while (kind === 'running');
  if (kind !== 'stopped') throw new Error(`${service.name} failed (see ${service.log})`);
  return true;
}

/** One try at a start. Resolves to why it failed, or to null if another daemon was in the way. */
async function tryStart(abandoned: AbortSignal): Promise<string | null> {
  const served = await startService(abandoned).catch((error) => {
    if (!abandoned.aborted) warn(`${messageOf(error)}: starting the daemon without the login service`);
    return false;
  });
  if (served || abandoned.aborted) return null;
  const message = await spawnDaemon(abandoned);
  return message.includes('already running') ? null : message;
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
      void tryStart(done.signal).then((message) => {
        // The one that has the lock is either on its way up, or on its way out.
        if (message === null) spawnAt = performance.now() + RESPAWN_MS;
        else failure = message;
      });
    }
    throw new Error(`the daemon did not come up: see ${findPaths().log}`);
  } finally {
    done.abort();
  }
}
