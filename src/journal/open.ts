import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { checkFormat, writeFormat } from './format.ts';
import { LevelStore, syncPath } from './level-store.ts';
import type { Stores } from './store.ts';

export const COPY_FOLDER = 'copy';

export const holdsRecords = (folder: string): boolean =>
  existsSync(folder) && readdirSync(folder).some((name) => /\.(ldb|log)$/.test(name));

/** Opens a journal's two stores, creating them if there are none. The caller must hold the data folder's lock. */
export async function openStores(folder: string): Promise<Stores> {
  checkFormat(folder);
  const copyFolder = join(folder, COPY_FOLDER);
  mkdirSync(copyFolder, { recursive: true, mode: 0o700 });
  writeFormat(folder);
  const main = await LevelStore.open(folder, !holdsRecords(folder));
  const copy = await LevelStore.open(copyFolder, !holdsRecords(copyFolder));
  await Promise.all([copyFolder, folder, join(folder, '..')].map(syncPath));
  return { main, copy };
}
