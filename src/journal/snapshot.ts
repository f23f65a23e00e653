import { copyFileSync, linkSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { checkFormat } from './format.ts';
import { holdsRecords, PARTS } from './open.ts';
import { levelFiles } from './rebuild.ts';

const PREFIX = 'reading-';
const ATTEMPTS = 20;

/**
 * Clones a journal beside itself, whether or not a daemon is writing to it, and returns the clone's folder.
 * Tables never change, so they are hard links; only the small log and manifest files are copied.
 * Reading the clone takes no lock on the journal and changes nothing in it.
 */
export function cloneJournal(folder: string): string {
  if (!holdsRecords(folder) && !holdsRecords(join(folder, PARTS.copy))) {
    throw new Error(`there is no journal in ${folder} yet: run "sarkos start"`);
  }
  checkFormat(folder);
  const clone = mkdtempSync(join(dirname(folder), `${PREFIX}${process.pid}-`));
  try {
    // The copy first, so that it is never ahead of the main store.
    for (const part of [PARTS.copy, PARTS.main]) cloneStore(join(folder, part), join(clone, part));
    return clone;
  } catch (error) {
    rmSync(clone, { recursive: true, force: true });
    throw error;
  }
}

/** Removes clones for which `isAbandoned` holds, given the pid of the reader that made them. */
export function removeClones(folder: string, isAbandoned: (pid: number) => boolean): void {
  for (const name of readdirSync(dirname(folder))) {
    if (name.startsWith(PREFIX) && isAbandoned(Number.parseInt(name.slice(PREFIX.length), 10))) {
      rmSync(join(dirname(folder), name), { recursive: true, force: true });
    }
  }
}

function cloneStore(from: string, to: string): void {
  mkdirSync(to, { recursive: true, mode: 0o700 });
  const sizeOf = (name: string) => statSync(join(from, name), { throwIfNoEntry: false })?.size;
  // The set of live files changes only by an append to the manifest, or by a new log.
  const version = () => levelFiles(from).map((name) => (name.startsWith('MANIFEST') ? name + sizeOf(name) : name));
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const before = version().join();
    for (const name of levelFiles(to)) rmSync(join(to, name));
    try {
      for (const name of levelFiles(from)) {
        (name.endsWith('.ldb') ? linkSync : copyFileSync)(join(from, name), join(to, name));
      }
      if (version().join() === before) return;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    }
  }
  throw new Error('the journal is changing too fast to read: try again');
}
