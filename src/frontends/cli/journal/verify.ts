import { isDeepStrictEqual } from 'node:util';
import type { ScreenEvent } from '../../../journal/events.ts';
import { between, CONTROL, checkpointsOf, MANIFESTS, pagesOf, paneOf, type Range } from '../../../journal/keys.ts';
import type { Damage, Reader } from '../../../journal/reader.ts';
import { missingPages, trimmedIn } from '../../../journal/retained.ts';
import { requestRepair } from '../../../journal/salvage.ts';
import { findPaths } from '../../../platform/paths.ts';
import { evolve } from '../../../projector/manifest/evolve.ts';
import type { Manifest } from '../../../projector/manifest/manifest.ts';
import { PAGE_ROWS } from '../../../projector/replay/history.ts';
import { ReplayBuffer, type StoredCheckpoint } from '../../../projector/replay/replay-buffer.ts';
import { say, sayJson } from '../print.ts';
import { manifestAt, withJournal } from './read.ts';

type Report = (damage: Damage) => void;
const MAX_LISTED = 100;

/** Walks a range's events beside its checkpoints, and returns how many events there were and the last one's number. */
async function walk<C>(
  reader: Reader,
  range: Range,
  checkpoints: Range,
  after: number,
  onEvent: (event: Parameters<typeof evolve>[1] & { gap?: true }) => void,
  onCheckpoint: (checkpoint: C, seq: number) => void,
) {
  const stored = reader.values<C>(checkpoints, between(checkpoints, after + 1))[Symbol.asyncIterator]();
  let next = await stored.next();
  let [count, last] = [0, after];
  for await (const event of reader.events(range, after)) {
    onEvent(event);
    [count, last] = [count + 1, event.seq];
    for (; !next.done && next.value[0] <= event.seq; next = await stored.next())
      onCheckpoint(next.value[1], next.value[0]);
  }
  await stored.return?.();
  return { count, last };
}

async function checkControl(reader: Reader, report: Report) {
  const trimmed = await trimmedIn(reader, CONTROL);
  let manifest = await manifestAt(reader, trimmed + 1);
  let comparable = true;
  return walk<Manifest>(
    reader,
    CONTROL,
    MANIFESTS,
    trimmed,
    (event) => {
      manifest = evolve(manifest, event);
      comparable &&= !event.gap && event.type !== 'journal.salvaged';
    },
    (checkpoint, seq) => {
      if (comparable && !isDeepStrictEqual(checkpoint, manifest))
        report({ range: MANIFESTS, problem: `checkpoint ${seq} differs from a replay` });
      [manifest, comparable] = [checkpoint, true];
    },
  );
}

async function checkStream(reader: Reader, range: Range, report: Report) {
  const pane = paneOf(range);
  const checkpoints = checkpointsOf(pane);
  const trimmed = await trimmedIn(reader, range);
  const base = await reader.latest<StoredCheckpoint>(checkpoints, trimmed + 1);
  let buffer = new ReplayBuffer(PAGE_ROWS, base);
  let comparable = buffer.seq === trimmed;
  const walked = await walk<StoredCheckpoint>(
    reader,
    range,
    checkpoints,
    trimmed,
    (event) => {
      buffer.apply(event as ScreenEvent);
      comparable &&= !event.gap && event.type !== 'output.dropped';
    },
    (checkpoint, seq) => {
      const replayed = buffer.settle().save();
      buffer = new ReplayBuffer(PAGE_ROWS, checkpoint);
      if (comparable && !isDeepStrictEqual(replayed, buffer.settle().save()))
        report({ range: checkpoints, problem: `checkpoint ${seq} differs from a replay` });
      comparable = true;
    },
  );
  const missing = (await missingPages(reader, pane, PAGE_ROWS)).length;
  if (missing) report({ range: pagesOf(pane), problem: `${missing} pages of scrollback are missing` });
  return walked;
}

/** Checks every checksum, each range for gaps, and each checkpoint against a replay. */
export async function verify(json = false): Promise<void> {
  const damage = new Set<string>();
  const report: Report = ({ range, problem }) => {
    if (damage.size < MAX_LISTED)
      damage.add(`${paneOf(range) ? `pane ${paneOf(range)}` : range ? 'control events' : 'files'}: ${problem}`);
  };
  let events = 0;
  await withJournal(async (reader) => {
    await reader.checkAll();
    for (const [range, tail] of await reader.tails()) {
      const walked = paneOf(range)
        ? await checkStream(reader, range, report)
        : range === CONTROL && (await checkControl(reader, report));
      if (walked && walked.last < tail) report({ range, problem: `events after ${walked.last} are missing` });
      events += walked ? walked.count : 0;
    }
  }, report);

  if (json) sayJson({ ok: damage.size === 0, events, damage: [...damage] });
  else for (const line of damage.size ? damage : [`The journal is sound: ${events} events checked.`]) say(line);
  if (!damage.size) return;
  requestRepair(findPaths().journal);
  throw new Error('the journal is damaged: the next start repairs it, and keeps the damaged files');
}
