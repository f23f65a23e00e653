import { setTimeout as sleep } from 'node:timers/promises';
import { installedVersion } from '../../platform/installation.ts';
import { writeEntry } from '../../platform/service/entries.ts';
import { findService, serviceInstalled } from '../../platform/service/index.ts';
import { launcherEntry } from '../../platform/service/launcher.ts';
import { findSite } from '../../platform/service/site.ts';
import type { Client } from '../../protocol/client.ts';
import { PROTOCOL } from '../../protocol/frames.ts';
import { findDaemon } from '../connect.ts';
import { startDaemon } from '../start-daemon.ts';
import { say } from './print.ts';

const POLL_MS = 250;

/** It polls `list`, because a daemon of another version may have other subscriptions. */
async function untilNoAgentWorks(client: Client): Promise<void> {
  for (let said = ''; ; await sleep(POLL_MS)) {
    const working = (await client.request('list', {}))
      .filter(({ agent }) => agent?.status === 'running' || agent?.status === 'waiting')
      .map(({ id, name, agent }) => `${agent?.kind} in ${id} ${name} (${agent?.status})`)
      .join(', ');
    if (!working) return;
    if (working !== said) say(`Waiting for ${working}. Ctrl-C leaves everything as it is.`);
    said = working;
  }
}

/** Under a version manager, the old Sarkos stays where the launcher would find it first. */
function repointService(): void {
  if (serviceInstalled()) writeEntry(launcherEntry(findSite()));
}

async function replace(old: Client): Promise<Client> {
  // This may be running in one of the panes that are about to be hung up. It outlives that, but not the end of a
  // service that it is part of, so there the service manager does the restart.
  process.on('SIGHUP', () => undefined);
  const service = findService();
  const state = serviceInstalled() ? await service.state() : null;
  if (state?.kind === 'running' && state.pid === old.daemon.pid) await service.restart();
  else await old.request('stop', {});
  await old.closed;
  return startDaemon();
}

export async function upgrade(): Promise<void> {
  const version = installedVersion();
  const old = await findDaemon();
  if (!old) {
    repointService();
    return say(`The daemon is not running. "sarkos start" starts version ${version}.`);
  }
  try {
    if (old.daemon.version === version && old.daemon.protocol === PROTOCOL)
      return say(`The daemon is already version ${version}.`);
    await untilNoAgentWorks(old);
    repointService();
    say(`Moving from ${old.daemon.version} to ${version}. Every pane closes and comes back.`);
    const client = await replace(old);
    client.close();
    if (client.daemon.version !== version)
      throw new Error(`version ${client.daemon.version} started in place of ${version}: run "sarkos upgrade" again`);
    say(`sarkosd ${version} is running (pid ${client.daemon.pid})`);
  } finally {
    old.close();
  }
}
