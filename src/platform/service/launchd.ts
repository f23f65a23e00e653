import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Run } from '../run.ts';
import { control } from './control.ts';
import { fill, isSameFile, textOf } from './entries.ts';
import type { Service, State } from './service.ts';
import type { Site } from './site.ts';

const LAUNCHCTL = '/bin/launchctl';
const LABEL = 'sh.csarko.sarkosd';
const LOGIN_ITEMS = 'allow sarkosd under System Settings, General, Login Items';

/** A parser would turn a bare carriage return into a line feed. */
const xml = (text: string) => text.replace(/[&<>\r]/g, (char) => `&#${char.charCodeAt(0)};`);

/** macOS: a launch agent in the user's desktop session. */
export function launchdService({ suffix, variables, launcher, root, paths }: Site, exec: Run): Service {
  const name = LABEL + suffix;
  const plist = join(homedir(), 'Library/LaunchAgents', `${name}.plist`);
  const domain = `gui/${process.getuid?.()}`;
  const target = `${domain}/${name}`;
  const launchctl = (...args: string[]) => control(exec, LAUNCHCTL, ...args);

  /** The job's own fields, which are one tab deep. Null if no job has this label. */
  async function job(): Promise<Record<string, string | undefined> | null> {
    const { ok, stdout } = await exec(LAUNCHCTL, ['print', target]);
    const fields = [...stdout.matchAll(/^\t(\w[^=\n]*) = (.*)$/gm)].map(([, key, value]) => [key, value]);
    return ok ? Object.fromEntries(fields) : null;
  }

  async function state(): Promise<State> {
    const fields = await job();
    // The domain is missing over ssh, until the user logs in at the desktop.
    if (!fields) return { kind: (await exec(LAUNCHCTL, ['print', domain])).ok ? 'unloaded' : 'unreachable' };
    if (!isSameFile(fields.path ?? '', plist)) return { kind: 'unloaded' };
    if (fields.pid) return { kind: 'running', pid: Number(fields.pid) };
    const failed = /^[1-9]/.test(fields['last exit code'] ?? '') || 'last terminating signal' in fields;
    return { kind: failed ? 'failed' : 'stopped' };
  }

  return {
    name,
    manager: 'desktop session',
    log: paths.log,
    linger: null,
    entries() {
      const environment = Object.entries(variables)
        .map(([key, value]) => `<key>${key}</key><string>${xml(value)}</string>`)
        .join('\n    ');
      const values = { label: name, launcher: xml(launcher), log: xml(paths.log), environment };
      return [{ path: plist, text: fill(join(root, `launchd/${LABEL}.plist`), values), mode: 0o644 }];
    },
    isDefined: () => textOf(plist).includes(`<string>${xml(launcher)}</string>`),
    state,
    async obstacle() {
      const { stdout } = await exec(LAUNCHCTL, ['print-disabled', domain]);
      // Older versions of macOS print "true".
      const isDisabled = ['disabled', 'true'].some((value) => stdout.includes(`"${name}" => ${value}`));
      if (!isDisabled && (await state()).kind !== 'unloaded') return null;
      return `is turned off: ${LOGIN_ITEMS}, then run "sarkos setup"`;
    },
    async load() {
      await launchctl('enable', target);
      // launchd reads a plist only as it loads the job, and unloading one ends its process.
      const { kind } = await state();
      if (kind === 'running') return;
      if (kind !== 'unloaded') await launchctl('bootout', target);
      await launchctl('bootstrap', domain, plist).catch((cause: Error) => {
        throw new Error(`${cause.message}: ${LOGIN_ITEMS}`, { cause });
      });
    },
    async unload() {
      const fields = await job();
      if (fields?.program === launcher && !fields.pid) await launchctl('bootout', target);
    },
    start: () => launchctl('kickstart', target),
    restart: () => launchctl('kickstart', '-k', target),
  };
}
