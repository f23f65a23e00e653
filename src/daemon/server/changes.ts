import { setTimeout as sleep } from 'node:timers/promises';
import type { Pane } from '../../projector/manifest/manifest.ts';
import { findPane, healthWarning } from '../../projector/views.ts';
import type { Done } from '../../protocol/requests.ts';
import type { Daemon } from '../daemon.ts';

/** A disk that hangs must not hang the user's commands with it. */
const SYNC_TIMEOUT_MS = 10_000;

/** The open pane that a request names. */
export function target(daemon: Daemon, wanted: string): Pane {
  if (daemon.stopping) throw new Error('the daemon is stopping');
  return findPane(daemon.recorder.manifest.panes, wanted);
}

/** Acknowledges a change once it is on the disk, or warns that it is not. */
export async function acknowledge({ recorder: { journal } }: Daemon, pane: string): Promise<Done> {
  if (await Promise.race([journal.sync(), sleep(SYNC_TIMEOUT_MS, false, { ref: false })])) return { pane };
  return {
    pane,
    warning: healthWarning(journal.health$.value) ?? 'the disk is slow, so a restart now could lose this',
  };
}
