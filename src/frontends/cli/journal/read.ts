import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { isCorruption } from '../../../journal/level.ts';
import { closeStores, openStores, silentDamage } from '../../../journal/open.ts';
import { type Damage, foldControl, Reader } from '../../../journal/reader.ts';
import { rebuildJournal } from '../../../journal/salvage.ts';
import { cloneJournal } from '../../../journal/snapshot.ts';
import { messageOf } from '../../../platform/files.ts';
import { findPaths } from '../../../platform/paths.ts';
import { evolve } from '../../../projector/manifest/evolve.ts';
import { emptyManifest, type Manifest } from '../../../projector/manifest/manifest.ts';
import { findDaemon } from '../../connect.ts';
import { warn } from '../print.ts';

const warnOf = ({ range, problem }: Damage) => warn(`the journal is damaged${range && ` in ${range}`}: ${problem}`);

/** Reads a clone of the journal as it is now, so that the daemon may be up, down or about to start. */
export async function withJournal<T>(use: (reader: Reader) => Promise<T>, onDamage = warnOf): Promise<T> {
  const client = await findDaemon();
  await client?.request('sync', {}).finally(() => client.close());
  process.umask(0o077);
  const clone = cloneJournal(findPaths().journal);
  const remove = () => rmSync(clone, { recursive: true, force: true });
  process.on('exit', remove);
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(name, () => process.exit(1));
  const stores = await openStores(clone).catch((error: Error) => {
    if (!isCorruption(error)) throw error;
    onDamage({ range: '', problem: `a store cannot be opened (${messageOf(error.cause).replace(`${clone}/`, '')})` });
    return rebuildJournal(clone, join(clone, 'repaired'));
  });
  try {
    const problem = await silentDamage(clone, stores);
    if (problem) onDamage({ range: '', problem });
    return await use(new Reader(stores, onDamage));
  } finally {
    await closeStores(stores);
    remove();
  }
}

export const manifestAt = async (reader: Reader, before?: number): Promise<Manifest> =>
  (await foldControl(reader, evolve, emptyManifest, before)).state;
