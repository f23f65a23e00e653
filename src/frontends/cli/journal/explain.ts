import { CONTROL } from '../../../journal/keys.ts';
import { localTime } from '../../../platform/time.ts';
import { explain } from '../../../projector/explain.ts';
import { evolve } from '../../../projector/manifest/evolve.ts';
import { paneIn } from '../../../projector/manifest/manifest.ts';
import { knownPane } from '../../../projector/views.ts';
import { say, sayJson } from '../print.ts';
import { manifestAt, withJournal } from './read.ts';

const SHOWN = 60;

/** Replays the control events, and prints those that decided how a pane came back. */
export const explainPane = (wanted: string, json = false): Promise<void> =>
  withJournal(async (reader) => {
    const now = await manifestAt(reader);
    const id = knownPane(now, wanted);
    const steps: { seq: number; time: number; type: string; text: string }[] = [];
    let manifest = await manifestAt(reader, now.trimmed + 1);
    for await (const event of reader.events(CONTROL, manifest.seq)) {
      const before = paneIn(manifest, id);
      manifest = evolve(manifest, event);
      const text = explain(event, before, paneIn(manifest, id));
      if (text && steps.push({ seq: event.seq, time: event.time, type: event.type, text }) > SHOWN) steps.shift();
    }
    const pane = paneIn(manifest, id);
    if (json) return sayJson({ pane: id, restore: pane?.restore ?? null, steps });
    for (const { seq, time, type, text } of steps)
      say(`#${String(seq).padEnd(6)} ${localTime(time)}  ${type.padEnd(16)}  ${text}`);
    const { restore } = pane ?? {};
    const verdict = restore ? `${restore.outcome}: ${restore.reason}` : 'no restore is pending or in effect';
    say(
      pane
        ? `Pane ${id} (${pane.name}) is now: ${verdict}`
        : `Pane ${id} is closed. "sarkos history" lists its conversations.`,
    );
  });
