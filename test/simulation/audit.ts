import { expect } from 'vitest';
import type { ScreenEvent, Stamp } from '../../src/journal/events.ts';
import { CONTROL, numberOf } from '../../src/journal/keys.ts';
import { catchUpCopy } from '../../src/journal/mend.ts';
import { lastControlEvent } from '../../src/journal/open.ts';
import { Reader } from '../../src/journal/reader.ts';
import { evolve } from '../../src/projector/manifest/evolve.ts';
import { emptyManifest } from '../../src/projector/manifest/manifest.ts';
import { capture } from '../../src/projector/replay/capture.ts';
import { evolveScreen } from '../../src/projector/screen/evolve.ts';
import type { Row } from '../../src/projector/screen/row.ts';
import { Screen } from '../../src/projector/screen/screen.ts';
import type { Image } from './disk.ts';
import { type Life, SCROLLBACK } from './life.ts';

const upTo = <E extends Stamp>(events: E[], seq: number) => events.filter((event) => event.seq <= seq);
const lastOf = (events: Stamp[]) => events.at(-1)?.seq ?? 0;

const folds = new Map<string, string>();

/** A pane's text with no checkpoint, page or shortcut. Many runs end on the same events, so it is remembered. */
export function plainFold(events: ScreenEvent[]): string {
  const key = events
    .map(({ seq, time, ...fact }) =>
      fact.type === 'output' ? `${fact.data.length}${fact.data.subarray(0, 16)}` : JSON.stringify(fact),
    )
    .join();
  const known = folds.get(key);
  if (known !== undefined) return known;
  const rows: Row[] = [];
  const scrollback = { push: (row: Row) => void rows.push(row), clear: () => void rows.splice(0) };
  const screen = events.reduce((last, event) => evolveScreen(last, event, scrollback), new Screen(2, 1, scrollback));
  const text = capture(screen, rows.slice(-SCROLLBACK), true);
  folds.set(key, text);
  return text;
}

/** Starts a life on what a cut left, checks it against the ledger, and strikes from that what was rightly lost. */
export async function audit(life: Life, image: Image): Promise<void> {
  const { stores } = life.disk;
  const copied = await lastControlEvent(stores.copy);
  const written = await lastControlEvent(stores.main);
  expect(copied, 'the copy is ahead, which a start takes for damage').toBeLessThanOrEqual(written);
  if (copied < written) await catchUpCopy(stores, copied);
  await life.start();
  const { ledger, recorder } = life;
  const { manifest } = recorder;

  expect(manifest.seq, 'an acknowledged command is lost').toBeGreaterThanOrEqual(
    lastOf(upTo(ledger.control, ledger.acknowledged)),
  );
  ledger.control = upTo(ledger.control, manifest.seq);
  expect(manifest, 'the manifest is not the fold of a prefix').toEqual(ledger.control.reduce(evolve, emptyManifest));
  for (const store of Object.values(stores)) {
    const alone = new Reader({ main: store, copy: store }, (damage) => life.damage.push(damage));
    const stored: number[] = [];
    for await (const { seq } of alone.events(CONTROL)) stored.push(seq);
    expect(stored, 'a command is lost from one store').toEqual(ledger.control.map(({ seq }) => seq));
  }

  for (const [pane, events] of Object.entries(ledger.screens)) {
    const { seq, text } = await life.read(pane);
    expect(seq, 'acknowledged output is lost').toBeGreaterThanOrEqual(lastOf(upTo(events, ledger.acknowledged)));
    ledger.screens[pane] = upTo(events, seq);
    // A pane whose every event is lost has no size, so any number of blank rows will do.
    if (seq) expect(text, 'a screen is not the fold of a prefix').toBe(plainFold(upTo(events, seq)));
    else expect(text.trim()).toBe('');
  }

  const used = [...image.main.keys(), ...image.copy.keys()].filter((key) => /^[camok]\//.test(key)).map(numberOf);
  expect(recorder.journal.lastSeq, 'a sequence number would be used again').toBeGreaterThanOrEqual(
    Math.max(ledger.acknowledged, ...used),
  );
  expect(life.damage, 'damage is reported where there is none').toEqual([]);
  expect(life.surprises).toEqual([]);
}
