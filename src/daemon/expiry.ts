import { between, CONTROL, MANIFESTS } from '../journal/keys.ts';
import type { Manifest } from '../projector/manifest/manifest.ts';
import type { Recorder } from './recorder.ts';
import type { ReplayStorage } from './replay/storage.ts';

const DAY_MS = 86_400_000;
const CLOSED_PANE_MS = 7 * DAY_MS;
const MAX_CLOSED_PANES = 200;
const CONTROL_EVENT_MS = 90 * DAY_MS;

/** Deletes what has expired. With nothing to delete it writes nothing. */
export async function deleteExpired(recorder: Recorder, storage: ReplayStorage, now: number): Promise<void> {
  const { closed } = recorder.manifest;
  for (const [index, { id, time }] of closed.entries()) {
    const expired = now - time > CLOSED_PANE_MS || closed.length - index > MAX_CLOSED_PANES;
    if (expired && !recorder.pane(id) && (await storage.erase(id))) recorder.record({ type: 'pane.expired', pane: id });
  }
  await trimControl(recorder, now - CONTROL_EVENT_MS);
}

async function trimControl(recorder: Recorder, before: number): Promise<void> {
  const { reader, journal } = recorder;
  let old = 0;
  for await (const { seq, time } of reader.events(CONTROL, recorder.manifest.trimmed)) {
    if (time >= before) break;
    old = seq;
  }
  const upTo = old && ((await reader.latest<Manifest>(MANIFESTS, old + 1))?.seq ?? 0);
  if (upTo <= recorder.manifest.trimmed) return;
  recorder.record({ type: 'journal.trimmed', upTo });
  if (!(await recorder.checkpoint())) return;
  for (const bounds of [between(CONTROL, 0, upTo + 1), between(MANIFESTS, 0, upTo)]) {
    if (await journal.clear(bounds)) await journal.compact(bounds);
  }
}
