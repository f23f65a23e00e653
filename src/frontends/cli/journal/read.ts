import { rmSync } from 'node:fs';
import { openStores } from '../../../journal/open.ts';
import { type Damage, foldControl, Reader } from '../../../journal/reader.ts';
import { cloneJournal } from '../../../journal/snapshot.ts';
import { findPaths } from '../../../platform/paths.ts';
import { evolve } from '../../../projector/manifest/evolve.ts';
import { emptyManifest, type Manifest } from '../../../projector/manifest/manifest.ts';
import { findPane } from '../../../projector/views.ts';
import { findDaemon } from '../../connect.ts';
import { warn } from '../print.ts';

const warnOf = ({ range, problem }: Damage) => warn(`damage in ${range}: ${problem}`);

/** Reads a clone of the journal as it is now, so that the daemon may be up, down or about to start. */
export async function withJournal<T>(use: (reader: Reader) => Promise<T>, onDamage = warnOf): Promise<T> {
  const client = await findDaemon();
  await client?.request('sync', {}).finally(() => client.close());
  process.umask(0o077);
  const clone = cloneJournal(findPaths().journal);
  const remove = () => rmSync(clone, { recursive: true, force: true });
  process.on('exit', remove);
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(name, () => process.exit(1));
  const stores = await openStores(clone);
  try {
    return await use(new Reader(stores, onDamage));
  } finally {
    await Promise.all([stores.main.close(), stores.copy.close()]);
    remove();
  }
}

export const manifestAt = async (reader: Reader, before?: number): Promise<Manifest> =>
  (await foldControl(reader, evolve, emptyManifest, before)).state;

/** The id of an open pane or, failing that, of the latest closed one that fits. */
export function knownPane({ panes, closed, lastPane }: Manifest, wanted: string): string {
  if (/^p[1-9]\d*$/.test(wanted) && Number(wanted.slice(1)) <= lastPane) return wanted;
  const past = panes.some(({ name }) => name === wanted) ? undefined : closed.findLast(({ name }) => name === wanted);
  return (past ?? findPane(panes, wanted)).id;
}
