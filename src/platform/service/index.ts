import { installedVersion } from '../installation.ts';
import { run } from '../run.ts';
import { check, isInstalled, type Verdict } from './check.ts';
import { launchdService } from './launchd.ts';
import type { Service } from './service.ts';
import { findSite } from './site.ts';
import { systemdService } from './systemd.ts';

/** The login service of the data folder in force, whether or not it is installed. */
export const findService = (): Service =>
  (process.platform === 'darwin' ? launchdService : systemdService)(findSite(), run);

/** It reads one small file and runs nothing. */
export const serviceInstalled = (): boolean => isInstalled(findSite(), findService());

/** Whether the daemon would start at the next login, and if not, how to mend that. */
export const checkService = (): Promise<Verdict> => check(findSite(), findService(), installedVersion());
