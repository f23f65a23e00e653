import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { LevelStore } from '../journal/level-store.ts';
import { codeOf } from '../platform/files.ts';

/**
 * Takes the lock on a data folder, or returns null if another process has it. Node has no `flock`, so this is the
 * lock of an empty LevelDB, which the kernel releases however its holder dies. The journal's own lock will not do:
 * it is given up whenever the journal is reopened or repaired.
 */
export async function lockFolder(home: string): Promise<LevelStore | null> {
  const folder = join(home, 'lock');
  const take = () =>
    LevelStore.open(folder, true).catch((error: Error) =>
      codeOf(error.cause) === 'LEVEL_LOCKED' ? null : Promise.reject(error),
    );
  return take().catch(() => {
    // It holds no data, so damage is mended by emptying it.
    for (const name of readdirSync(folder))
      if (name !== 'LOCK') rmSync(join(folder, name), { force: true, recursive: true });
    return take();
  });
}
