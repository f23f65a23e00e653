import { open, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { Level } from 'level';
import type { Bounds } from './keys.ts';
import type { Put, Scan, Store } from './store.ts';

const WRITE_BUFFER_BYTES = 4 << 20;
/** Opening turns up to two write buffers into tables, and fails without room for them. */
export const ROOM_TO_OPEN = 2 * WRITE_BUFFER_BYTES + (1 << 20);

const options = {
  keyEncoding: 'utf8',
  valueEncoding: 'buffer',
  writeBufferSize: WRITE_BUFFER_BYTES,
  cacheSize: 1 << 20,
  // LevelDB maps each open table into memory. This is the least it accepts.
  maxOpenFiles: 74,
};

/** On Node, `Level` is classic-level, whose extra methods its types leave out. */
type Database = Level<string, Buffer> & { compactRange(start: string, end: string): Promise<void> };

export const repairLevel = (folder: string): Promise<void> =>
  (Level as unknown as { repair(folder: string): Promise<void> }).repair(folder);

export async function freeBytes(folder: string): Promise<number> {
  const { bavail, bsize } = await statfs(folder);
  return bavail * bsize;
}

export async function syncPath(path: string): Promise<void> {
  const handle = await open(path, 'r');
  await handle.sync().finally(() => handle.close());
}

export class LevelStore implements Store {
  private reopening: Promise<unknown> = Promise.resolve();

  private constructor(private db: Database) {}

  /** `create` must be false for a store that exists: without its CURRENT file, LevelDB would delete the tables. */
  static async open(folder: string, create: boolean): Promise<LevelStore> {
    return new LevelStore(await openDatabase(folder, create));
  }

  async write(batch: Put[]): Promise<void> {
    await this.db.batch(
      batch.map((put) => ({ type: 'put', ...put })),
      { sync: true },
    );
    // LevelDB's sync is a plain fsync, which on macOS stops at the drive's cache. Node's is F_FULLFSYNC.
    if (process.platform === 'darwin') await syncPath(join(this.db.location, 'CURRENT'));
  }

  async *scan(scan: Scan): AsyncIterable<Put> {
    await this.reopening;
    for await (const [key, value] of this.db.iterator(scan)) yield { key, value };
  }

  clear(bounds: Bounds): Promise<void> {
    return this.db.clear(bounds);
  }

  compact({ gte, lt }: Bounds): Promise<void> {
    return this.db.compactRange(gte, lt);
  }

  /** After a failed write LevelDB acknowledges later ones and loses them, until it is reopened. */
  async recover(): Promise<void> {
    const folder = this.db.location;
    // Without room the open would fail, and the old handle can at least still read.
    if ((await freeBytes(folder)) < ROOM_TO_OPEN) throw new Error('the disk is full');
    const reopened = this.db.close().then(async () => {
      this.db = await openDatabase(folder, false);
    });
    this.reopening = Promise.allSettled([reopened]);
    await reopened;
  }

  close(): Promise<void> {
    return this.db.close();
  }
}

async function openDatabase(folder: string, createIfMissing: boolean): Promise<Database> {
  const db = new Level<string, Buffer>(folder, { ...options, createIfMissing }) as Database;
  await db.open();
  return db;
}
