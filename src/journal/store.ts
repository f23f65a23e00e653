import type { Bounds } from './keys.ts';

export type Put = { key: string; value: Buffer };
export type Scan = Bounds & { reverse?: boolean };

/** An ordered key-value store. Tests inject faults through this same interface. */
export interface Store {
  /** Writes all of the batch or none, and resolves once it would survive a power cut. */
  write(batch: Put[]): Promise<void>;
  /** Yields what the store holds, unchecked. It may throw where the files are damaged. */
  scan(scan: Scan): AsyncIterable<Put>;
  /** Deletes a range. After a power cut, some of it may be back. */
  clear(bounds: Bounds): Promise<void>;
  /** Rewrites the files of a range, so that deleted and overwritten values leave the disk. */
  compact(bounds: Bounds): Promise<void>;
  /** Must succeed after a failed write before the next write can be trusted. */
  recover(): Promise<void>;
  close(): Promise<void>;
}

/** The main store holds everything. The copy holds the control ranges again, in files of its own. */
export type Stores = { main: Store; copy: Store };
