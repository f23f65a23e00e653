import { systemClock } from '../journal/journal.ts';
import { paneOf } from '../journal/keys.ts';
import type { Damage } from '../journal/reader.ts';
import { trimmedIn } from '../journal/retained.ts';
import { openRepairing, requestRepair } from '../journal/salvage.ts';
import type { Log } from './log.ts';
import { Recorder } from './recorder.ts';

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
    return { loaded, damaged };
  });
  running = true;
  if (salvage) {
    recorder.record({ type: 'journal.salvaged', ...salvage });
    const lost = salvage.lost.join(', ') || 'no pane or conversation, and at most some scrollback';
    tell(`the journal was damaged and has been repaired; lost: ${lost}; the damaged files are in ${salvage.keptAt}`);
  }
  return recorder;
}
