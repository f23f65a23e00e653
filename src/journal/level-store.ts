import { join } from 'node:path';
import type { Bounds } from './keys.ts';
import { type Database, isCorruption, openDatabase, syncPath } from './level.ts';
import { hasRoomToOpen } from './room.ts';
import type { Put, Scan, Store } from './store.ts';

export class LevelStore implements Store {
  /** Makes the closed store's files sound again. Without it, damage that stops LevelDB stops the store. */
  rebuild: (() => Promise<void>) | undefined;
  private reopening: Promise<unknown> = Promise.resolve();
  private corrupt = false;

  private constructor(private db: Database) {}

  static async open(folder: string, create: boolean): Promise<LevelStore> {
    return new LevelStore(await openDatabase(folder, create));
  }

  async write(batch: Put[]): Promise<void> {
    const operations = batch.map((put) => ({ type: 'put' as const, ...put }));
    await this.noting(this.db.batch(operations, { sync: true }));
    // LevelDB's sync is a plain fsync, which on macOS stops at the drive's cache. Node's is F_FULLFSYNC.
    if (process.platform === 'darwin') await syncPath(join(this.db.location, 'CURRENT'));
  }

  async *scan(scan: Scan): AsyncIterable<Put> {
    await this.reopening;
    for await (const [key, value] of this.db.iterator({ ...scan, highWaterMarkBytes: 256 << 10 } as Scan))
      yield { key, value };
  }

  async clear(bounds: Bounds): Promise<void> {
    // Not `db.clear`, which does not sync. An unsynced write at the end of a log can leave a tear that reads as damage.
    const keys = await this.noting(this.db.keys(bounds).all());
    await this.remove(keys);
  }

  async compact({ gte, lt }: Bounds): Promise<void> {
    await this.db.compactRange(gte, lt);
    // That can leave a value and its deletion together in the deepest table, which LevelDB does not rewrite by itself.
    // Deleting two keys that never exist makes a table that spans the range, and merging it down rewrites the rest.
    await this.remove([gte.slice(0, -1), `${lt}\0`]);
    await this.db.compactRange(gte, lt);
  }

  /** After a failed write LevelDB acknowledges later ones and loses them, until it is reopened. */
  async recover(): Promise<void> {
    const folder = this.db.location;
    // Without room the open would fail, and the old handle can at least still read.
    if (!hasRoomToOpen(folder)) throw new Error('the disk is full');
    const reopened = this.db.close().then(async () => {
      if (this.corrupt) await this.rebuild?.();
      this.corrupt = false;
      this.db = await this.noting(openDatabase(folder, false));
    });
    this.reopening = Promise.allSettled([reopened]);
    await reopened;
  }

  close(): Promise<void> {
    return this.db.close();
  }

  private remove(keys: string[]): Promise<void> {
    const operations = keys.map((key) => ({ type: 'del' as const, key }));
    return this.noting(this.db.batch(operations, { sync: true }));
  }

  private noting<T>(operation: Promise<T>): Promise<T> {
    return operation.catch((error) => {
      this.corrupt ||= isCorruption(error);
      throw error;
    });
  }
}
