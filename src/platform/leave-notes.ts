import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const SUFFIX = '.left';

/** A window says that the user left it with an empty file, so that it can do so with the daemon down or stuck. */
export const leaveNotes = (run: string) => ({
  write: (window: string) => writeFileSync(join(run, window + SUFFIX), ''),
  has: (window: string) => existsSync(join(run, window + SUFFIX)),
  remove: (window: string) => rmSync(join(run, window + SUFFIX), { force: true }),
  list: () => readdirSync(run).flatMap((name) => (name.endsWith(SUFFIX) ? name.slice(0, -SUFFIX.length) : [])),
});
