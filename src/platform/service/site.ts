import { join } from 'node:path';
import { packageFile } from '../installation.ts';
import { findPaths, type Paths, shortHash } from '../paths.ts';

/** What a service is made for: one data folder, and the Node and Sarkos that are running now. */
export type Site = {
  paths: Paths;
  /** Sets the service of a separate SARKOS_HOME apart. Empty for the default one. */
  suffix: string;
  variables: Record<string, string>;
  launcher: string;
  node: string;
  /** The folder of the installed package. */
  root: string;
};

export function findSite(env = process.env, platform = process.platform): Site {
  const paths = findPaths(env, platform);
  const isDefault = paths.home === findPaths({ ...env, SARKOS_HOME: '' }, platform).home;
  const folders = Object.entries(env).filter(([name, value]) => /^XDG_\w+_HOME$/.test(name) && value?.startsWith('/'));
  return {
    paths,
    suffix: isDefault ? '' : `-${shortHash(paths.home)}`,
    // Empty counts as unset, and keeps a value in the service manager's own environment from moving the daemon.
    variables: {
      SARKOS_HOME: env.SARKOS_HOME ? paths.home : '',
      XDG_STATE_HOME: '',
      XDG_CONFIG_HOME: '',
      ...Object.fromEntries(folders),
    },
    launcher: join(paths.home, 'sarkosd'),
    node: process.execPath,
    root: packageFile('.'),
  };
}
