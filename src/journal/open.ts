import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { checkFormat, writeFormat } from './format.ts';
import { CONTROL } from './keys.ts';
import { syncPath } from './level.ts';
import { LevelStore } from './level-store.ts';
import { Reader } from './reader.ts';
import { droppedRecords, levelFiles } from './rebuild.ts';
import type { Store } from './store.ts';

/** Where each store is within the journal's folder. */
export const PARTS = { main: '.', copy: 'copy' } as const;
export type LevelStores = { main: LevelStore; copy: LevelStore };

export const holdsRecords = (folder: string): boolean => levelFiles(folder).some((name) => /\.(ldb|log)$/.test(name));

/** Opens a journal's two stores as they are, creating them if there are none. */
export async function openStores(folder: string): Promise<LevelStores> {
  checkFormat(folder);
  const copyFolder = join(folder, PARTS.copy);
  mkdirSync(copyFolder, { recursive: true, mode: 0o700 });
  writeFormat(folder);
  const main = await LevelStore.open(folder, !holdsRecords(folder));
  try {
    const copy = await LevelStore.open(copyFolder, !holdsRecords(copyFolder));
    await Promise.all([copyFolder, folder, join(folder, '..')].map(syncPath));
    return { main, copy };
  } catch (error) {
    await main.close();
    throw error;
  }
}

export const closeStores = ({ main, copy }: LevelStores) => Promise.all([main.close(), copy.close()]);

export async function lastControlEvent(store: Store): Promise<number> {
  return (await new Reader({ main: store, copy: store }, () => undefined).tails()).get(CONTROL) ?? 0;
}

/** Damage that LevelDB passes over in silence as it opens. A batch goes to the copy only once the main store has it. */
export async function silentDamage(folder: string, { main, copy }: LevelStores): Promise<string | null> {
  const dropped = Object.values(PARTS).some(
    (part) => existsSync(join(folder, part, 'LOG')) && droppedRecords(join(folder, part)),
  );
  if (dropped) return 'part of a write-ahead log is unreadable';
  return (await lastControlEvent(copy)) > (await lastControlEvent(main))
    ? 'the end of the main store is missing'
    : null;
}
