import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findPaths } from '../platform/paths.ts';
import { serviceInstalled } from '../platform/service/index.ts';

/** The offer of the login service, the first time that a window opens. The data folder must exist. */
export function setupOffer(): string | null {
  const mark = join(findPaths().home, 'setup-offered');
  if (existsSync(mark) || serviceInstalled()) return null;
  writeFileSync(mark, '', { mode: 0o600 });
  return 'Run "sarkos setup" once, and everything comes back by itself at login.';
}
