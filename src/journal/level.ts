import { open } from 'node:fs/promises';
import { Level } from 'level';

/** On Node, `Level` is classic-level, whose extra methods its types leave out. */
export type Database = Level<string, Buffer> & { compactRange(start: string, end: string): Promise<void> };

const options = {
  keyEncoding: 'utf8',
  valueEncoding: 'buffer',
  cacheSize: 1 << 20,
  // LevelDB maps each open table into memory. This is the least it accepts.
  maxOpenFiles: 74,
};

/** `createIfMissing` must be false for a store that exists: without its CURRENT file, LevelDB would delete the tables. */
export async function openDatabase(folder: string, createIfMissing: boolean): Promise<Database> {
  const db = new Level<string, Buffer>(folder, { ...options, createIfMissing }) as Database;
  await db.open();
  return db;
}

export const repairDatabase = (folder: string): Promise<void> =>
  (Level as unknown as { repair(folder: string): Promise<void> }).repair(folder);

/** Whether an error comes from what the files hold, or from a file that is gone, as against a full or failing disk. */
export function isCorruption(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  const pattern = /^Corruption|^Invalid argument|^IO error: .*: (Invalid argument|No such file|Not a directory)/s;
  return pattern.test(error.message) || isCorruption(error.cause);
}

export async function syncPath(path: string): Promise<void> {
  const handle = await open(path, 'r');
  await handle.sync().finally(() => handle.close());
}
