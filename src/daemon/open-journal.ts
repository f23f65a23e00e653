import { systemClock } from '../journal/journal.ts';
import { keyOf, pagesOf, paneOf } from '../journal/keys.ts';
import type { Damage } from '../journal/reader.ts';
import { missingPages, trimmedIn } from '../journal/retained.ts';
import { storedBytes } from '../journal/room.ts';
import { openRepairing, requestRepair } from '../journal/salvage.ts';
import { PAGE_ROWS } from '../projector/replay/history.ts';
import type { Log } from './log.ts';
import { Recorder } from './recorder.ts';

/** A small journal is checked whole at each start. In a larger one, damage is found when it is read. */
const CHECKED_BYTES = 8 << 20;
const EMPTY_STORE_BYTES = 200;
const CHECK_MS = 150;

/** Opens the journal, repaired if need be. Damage, whether found now or later, is added to `problems` in words. */
export async function openJournal(folder: string, problems: string[], log: Log): Promise<Recorder> {
  const tell = (problem: string) => {
    if (problems.includes(problem)) return;
    problems.push(problem);
    log(problem);
  };
  let running = false;
  const { loaded: recorder, salvage } = await openRepairing(folder, trimmedIn, async (stores) => {
    let damaged = false;
    const onDamage = ({ range }: Damage) => {
      damaged = true;
      if (!running) return;
      const what = paneOf(range) ? `some scrollback of pane ${paneOf(range)} is lost` : 'its second copy covers that';
      tell(`the journal is damaged, and ${what}; the next start repairs it and keeps the damaged files`);
      requestRepair(folder);
    };
    const loaded = await Recorder.open(stores, systemClock, onDamage);
    if (storedBytes(folder) <= CHECKED_BYTES) await loaded.reader.checkAll(performance.now() + CHECK_MS);
    return { loaded, damaged };
  });
  running = true;
  // A power cut while the stores were first being created leaves broken files that never held anything.
  if (salvage && (recorder.journal.lastSeq > 0 || storedBytes(salvage.keptAt) > EMPTY_STORE_BYTES)) {
    for (const { id } of [...recorder.manifest.panes, ...recorder.manifest.closed]) {
      // An empty page reads as a note that says rows are missing.
      const pages = await missingPages(recorder.reader, id, PAGE_ROWS);
      await recorder.journal.put(pages.map((index) => ({ key: keyOf(pagesOf(id), index), value: [] })));
      if (pages.length) salvage.lost.push(`up to ${pages.length * PAGE_ROWS} rows of the scrollback of pane ${id}`);
    }
    recorder.record({ type: 'journal.salvaged', ...salvage });
    const lost = salvage.lost.join(', ') || 'no pane or conversation, and at most some scrollback';
    tell(`the journal was damaged and has been repaired; lost: ${lost}; the damaged files are in ${salvage.keptAt}`);
  }
  return recorder;
}
