import { rmSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { decode } from '../journal/codec.ts';
import type { Fact } from '../journal/events.ts';
import type { Value } from '../journal/journal.ts';
import { ARCHIVE, CONTROL, MANIFESTS, within } from '../journal/keys.ts';
import type { Link } from '../journal/reader.ts';
import { damagedFolder } from '../journal/salvage.ts';
import { removeClones } from '../journal/snapshot.ts';
import { signal } from '../platform/processes.ts';
import type { Manifest } from '../projector/manifest/manifest.ts';
import { redact, redactManifest } from '../projector/redact.ts';
import type { Daemon } from './daemon.ts';

const BATCH_RECORDS = 200;

/** Erases a pane's output, command lines, titles and prompts from every file. Resolves to false if the disk fails. */
export async function forget(daemon: Daemon, id: string): Promise<boolean> {
  const { recorder, replay, paths } = daemon;
  const { journal, reader } = recorder;
  const pane = recorder.pane(id);
  daemon.panes.get(id)?.running?.watcher.agent?.withholdTitle();
  recorder.record({ type: 'pane.forgotten', pane: id });
  if (pane) {
    daemon.pane(id).output.record({ type: 'pane.cleared', pane: id });
    daemon.restorer.forgetCommand(id);
  }
  const stored = await (pane ? replay.calls.store(id) : replay.calls.retire(id));
  let done = stored && (await (pane ? replay.storage.compact(id) : replay.storage.erase(id))) && (await journal.sync());

  // The one exception to append-only: these records are written again without the text, each under its old key.
  const redactLink = (value: unknown) => (value as Link).with(2, redact((value as Link)[2] as Fact, id));
  const rewrites = {
    [CONTROL]: redactLink,
    [ARCHIVE]: redactLink,
    [MANIFESTS]: (value: unknown) => redactManifest(value as Manifest, id),
  };
  for (const [range, rewrite] of Object.entries(rewrites)) {
    const batch: Value[] = [];
    for await (const record of reader.records(range)) {
      const before = decode(record.value);
      const value = rewrite(before);
      if (!isDeepStrictEqual(value, before)) batch.push({ key: record.key, value });
      if (batch.length >= BATCH_RECORDS) done &&= await journal.put(batch.splice(0));
    }
    done &&= (await journal.put(batch)) && (await journal.compact(within(range)));
  }
  rmSync(damagedFolder(paths.journal), { recursive: true, force: true });
  removeClones(paths.journal, (pid) => !signal(pid, 0));
  return done;
}
