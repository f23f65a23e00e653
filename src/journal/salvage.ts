import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { checkFormat } from './format.ts';
import { isCorruption, syncPath } from './level.ts';
import { catchUpCopy, mend, type Trimmed } from './mend.ts';
import { closeStores, type LevelStores, lastControlEvent, openStores, PARTS, silentDamage } from './open.ts';
import { linkStore, rebuildStore } from './rebuild.ts';

type Salvage = { keptAt: string; lost: string[] };

const KEPT_COPIES = 3;

/** Beside the journal: its damaged files, and the note that it needs repair. */
export const damagedFolder = (folder: string): string => join(dirname(folder), 'damaged');
const noteOf = (folder: string) => join(dirname(folder), 'needs-repair');
const beforeOpen = (folder: string) => join(dirname(folder), 'opening');

/** Has the next start repair the journal. */
export const requestRepair = (folder: string): void => writeFileSync(noteOf(folder), '', { flag: 'a', mode: 0o600 });

function newPlaceAside(folder: string): string {
  const parent = damagedFolder(folder);
  mkdirSync(parent, { recursive: true, mode: 0o700 });
  for (const old of readdirSync(parent)
    .sort()
    .slice(0, 1 - KEPT_COPIES))
    rmSync(join(parent, old), { recursive: true, force: true });
  return join(parent, new Date().toISOString().replaceAll(':', '-'));
}

/** Rebuilds both stores from the files in `kept`. If it is cut short, the next start does it again. */
export async function rebuildJournal(kept: string, folder: string): Promise<LevelStores> {
  for (const part of Object.values(PARTS)) {
    mkdirSync(join(folder, part), { recursive: true, mode: 0o700 });
    await rebuildStore(join(kept, part), join(folder, part));
  }
  return openStores(folder);
}

/**
 * Opens the daemon's journal, repairing it if need be. `load` reads what a start needs, and says whether it met damage.
 * Opening can itself destroy evidence, so the files are linked aside first, and the links dropped if all is well.
 */
export async function openRepairing<T>(
  folder: string,
  trimmed: Trimmed,
  load: (stores: LevelStores) => Promise<{ loaded: T; damaged: boolean }>,
): Promise<{ loaded: T; salvage: Salvage | null }> {
  checkFormat(folder);
  const note = existsSync(noteOf(folder)) ? readFileSync(noteOf(folder), 'utf8') : null;
  let keptAt = note && existsSync(join(damagedFolder(folder), note)) ? join(damagedFolder(folder), note) : null;
  if (!keptAt) {
    const links = beforeOpen(folder);
    rmSync(links, { recursive: true, force: true });
    for (const part of Object.values(PARTS)) linkStore(join(folder, part), join(links, part));
    const sound = note === null ? await openIfSound(folder, load) : null;
    if (sound) {
      rmSync(links, { recursive: true });
      return { loaded: sound.loaded, salvage: null };
    }
    keptAt = newPlaceAside(folder);
    renameSync(links, keptAt);
    writeFileSync(noteOf(folder), keptAt.slice(damagedFolder(folder).length + 1), { flush: true });
    await syncPath(dirname(folder));
  }
  const stores = await rebuildJournal(keptAt, folder);
  const lost = await mend(stores, trimmed);
  rmSync(noteOf(folder));
  await syncPath(dirname(folder));
  return { loaded: (await load(repairable(folder, stores))).loaded, salvage: { keptAt, lost } };
}

async function openIfSound<T>(folder: string, load: (stores: LevelStores) => Promise<{ loaded: T; damaged: boolean }>) {
  const stores = await openStores(folder).catch((error) => (isCorruption(error) ? null : Promise.reject(error)));
  if (!stores) return null;
  const result = (await silentDamage(folder, stores)) ? null : await load(repairable(folder, stores));
  if (!result || result.damaged) return closeStores(stores).then(() => null);
  const copied = await lastControlEvent(stores.copy);
  if (copied < (await lastControlEvent(stores.main))) await catchUpCopy(stores, copied);
  return result;
}

/** Lets each store rebuild itself under a running daemon, when damage makes LevelDB refuse writes. */
function repairable(folder: string, stores: LevelStores): LevelStores {
  for (const name of ['main', 'copy'] as const) {
    stores[name].rebuild = async () => {
      const keptAt = newPlaceAside(folder);
      for (const part of Object.values(PARTS)) linkStore(join(folder, part), join(keptAt, part));
      requestRepair(folder);
      await rebuildStore(join(keptAt, PARTS[name]), join(folder, PARTS[name]));
    };
  }
  return stores;
}
