import { randomBytes } from 'node:crypto';
import { rmSync, statfsSync, statSync } from 'node:fs';
import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { levelFiles } from './rebuild.ts';

const BALLAST_BYTES = 8 << 20;
const SPARE_BYTES = 256 << 10;
const PIECE_BYTES = 64 << 10;

const sizeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

function freeBytes(folder: string): number {
  const { bavail, bsize } = statfsSync(folder);
  return bavail * bsize;
}

export const storedBytes = (folder: string): number =>
  levelFiles(folder).reduce((sum, name) => sum + sizeOf(join(folder, name)), 0);

/** Opening a store turns its write-ahead logs into tables, and fails without room for them. */
export function hasRoomToOpen(folder: string): boolean {
  const logs = levelFiles(folder).filter((name) => name.endsWith('.log'));
  return freeBytes(folder) > logs.reduce((sum, name) => sum + sizeOf(join(folder, name)), SPARE_BYTES);
}

/** Deletes the file that holds room in reserve, if the disk is nearly full. Says whether it did. */
export function dropBallast(home: string): boolean {
  const path = join(home, 'ballast');
  if (!sizeOf(path) || freeBytes(home) > BALLAST_BYTES) return false;
  rmSync(path, { force: true });
  return true;
}

/**
 * Puts room in reserve, so that the daemon can start on a full disk. It takes at most a quarter of what is free,
 * unless it is `reclaiming` its own. The bytes are random, because some file systems compress.
 */
export async function growBallast(home: string, reclaiming: boolean): Promise<void> {
  const path = join(home, 'ballast');
  const free = freeBytes(home);
  const wanted = Math.min(BALLAST_BYTES, reclaiming ? free - 2 * SPARE_BYTES : (free + sizeOf(path)) / 4);
  while (sizeOf(path) + PIECE_BYTES <= wanted) await appendFile(path, randomBytes(PIECE_BYTES));
}
