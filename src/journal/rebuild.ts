import { existsSync, linkSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isIntact } from './codec.ts';
import { keyOf, numberOf, rangeOf } from './keys.ts';
import { type Database, isCorruption, openDatabase, repairDatabase, syncPath } from './level.ts';

const BATCH_BYTES = 1 << 20;
const MAX_RESCANS = 500;

export const levelFiles = (folder: string): string[] =>
  existsSync(folder) ? readdirSync(folder).filter((name) => /^(CURRENT|MANIFEST-\d+|\d+\.(ldb|log))$/.test(name)) : [];

/** Keeps a closed store's files as they are. Links are enough: LevelDB replaces and deletes old files, never edits them. */
export function linkStore(from: string, to: string): void {
  mkdirSync(to, { recursive: true, mode: 0o700 });
  for (const name of levelFiles(from)) linkSync(join(from, name), join(to, name));
}

/** Whether the last open passed over part of a write-ahead log, which LevelDB mentions only in its own LOG. */
export const droppedRecords = (folder: string): boolean =>
  /dropping \d+ bytes/.test(readFileSync(join(folder, 'LOG'), 'latin1'));

/** Replaces the store in `folder` by a new one that holds each intact record of the files in `kept`. */
export async function rebuildStore(kept: string, folder: string): Promise<void> {
  const [scratch, rebuilt] = [join(folder, 'scratch'), join(folder, 'rebuilt')];
  for (const each of [scratch, rebuilt]) rmSync(each, { recursive: true, force: true });
  linkStore(kept, scratch);
  const target = await openDatabase(rebuilt, true);
  try {
    if (levelFiles(scratch).length) {
      await repairDatabase(scratch);
      const source = await openDatabase(scratch, false);
      await copyIntact(source, target).finally(() => source.close());
    }
  } finally {
    await target.close();
  }
  for (const name of levelFiles(folder)) rmSync(join(folder, name));
  for (const name of levelFiles(rebuilt)) renameSync(join(rebuilt, name), join(folder, name));
  await syncPath(folder);
  for (const each of [scratch, rebuilt]) rmSync(each, { recursive: true, force: true });
}

async function copyIntact(source: Database, target: Database): Promise<void> {
  const seen = new Set<string>();
  const starts = [''];
  let batch: { type: 'put'; key: string; value: Buffer }[] = [];
  let bytes = 0;
  // A damaged key can sort too high, and LevelDB then hides every key up to it. So the scan is tried again further on.
  const retryAfter = (key: string) => {
    const further = /\d{12}$/.test(key)
      ? [2, 20, 200, 2000, 20_000].map((step) => keyOf(rangeOf(key), numberOf(key) + step))
      : [];
    starts.push(
      ...further,
      `${key.slice(0, key.lastIndexOf('/'))}/~`,
      ...['c/', 'h/', 'k/', 'm/', 'o/', 't/'].filter((next) => next > key),
    );
  };
  for (let index = 0; index < Math.min(starts.length, MAX_RESCANS); index++) {
    let last = index ? null : '';
    try {
      for await (const [key, value] of source.iterator({ gte: starts[index] ?? '' })) {
        if (seen.has(key)) break;
        if (!isIntact(key, value)) {
          if (last !== null) retryAfter(last);
          last = null;
          continue;
        }
        seen.add(key);
        last = key;
        batch.push({ type: 'put', key, value });
        bytes += value.length;
        if (bytes < BATCH_BYTES) continue;
        await target.batch(batch, { sync: true });
        [batch, bytes] = [[], 0];
      }
    } catch (error) {
      if (!isCorruption(error)) throw error;
      if (last !== null) retryAfter(last);
    }
  }
  await target.batch(batch, { sync: true });
}
