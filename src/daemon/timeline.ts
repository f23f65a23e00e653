import type { Stamp } from '../journal/events.ts';
import { CONTROL, MANIFESTS, streamOf } from '../journal/keys.ts';
import type { Reader } from '../journal/reader.ts';
import { trimmedIn } from '../journal/retained.ts';
import { explain } from '../projector/explain.ts';
import { evolve } from '../projector/manifest/evolve.ts';
import { emptyManifest, type Manifest, paneIn } from '../projector/manifest/manifest.ts';
import type { Results } from '../protocol/requests.ts';

/** A page ends after this many of the pane's events, or this many checkpoints' worth of everyone's. */
const PAGE_EVENTS = 200;
const PAGE_CHECKPOINTS = 40;
const MAX_SCREENS = 2000;

/** The pane's events that a stored screen can be worked out for, thinned evenly if there are many. */
async function screensOf(reader: Reader, pane: string): Promise<Stamp[]> {
  const stamps: Stamp[] = [];
  const trimmed = await trimmedIn(reader, streamOf(pane));
  for await (const { seq, time } of reader.events(streamOf(pane), trimmed)) stamps.push({ seq, time });
  const step = Math.ceil(stamps.length / MAX_SCREENS);
  return stamps.filter((_, at) => (stamps.length - 1 - at) % step === 0);
}

/** A pane's control events before `before`, replayed a checkpoint at a time so that each can be explained. */
export async function readTimeline(reader: Reader, pane: string, before?: number): Promise<Results['timeline']> {
  const trimmed = await trimmedIn(reader, CONTROL);
  let entries: Results['timeline']['entries'] = [];
  let end = before;
  for (
    let read = 0;
    read < PAGE_CHECKPOINTS && entries.length < PAGE_EVENTS && (end ?? Infinity) > trimmed + 1;
    read++
  ) {
    const base = (await reader.latest<Manifest>(MANIFESTS, end && end - 1)) ?? emptyManifest;
    const found: typeof entries = [];
    let manifest = base;
    for await (const event of reader.events(CONTROL, Math.max(base.seq, trimmed), end)) {
      const was = paneIn(manifest, pane);
      manifest = evolve(manifest, event);
      const meaning = explain(event, was, paneIn(manifest, pane));
      if (meaning || ('pane' in event && event.pane === pane)) found.push({ event, meaning });
    }
    entries = [...found, ...entries];
    // Before the pane's number was given out, there is nothing of it.
    end = base.lastPane < Number(pane.slice(1)) ? 0 : base.seq + 1;
  }
  return { entries, next: end && end > trimmed + 1 ? end : null, screens: before ? [] : await screensOf(reader, pane) };
}
