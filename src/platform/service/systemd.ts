import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { xdg } from '../paths.ts';
import { parseEnv } from '../processes.ts';
import type { Run } from '../run.ts';
import { control } from './control.ts';
import { fill, isPresent, isSameFile, textOf } from './entries.ts';
import type { Linger, Service, State } from './service.ts';
import type { Site } from './site.ts';

const hex = (char: string) => `\\x${char.charCodeAt(0).toString(16).padStart(2, '0')}`;
/** One word of a unit file, with no specifier left in it. */
const word = (text: string) =>
  `"${text
    .replace(/[\\"]/g, '\\$&')
    .replace(/[\x00-\x1f\x7f]/g, hex)
    .replaceAll('%', '%%')}"`;
/** A command line also expands variables, which `Environment=` does not. */
const argument = (text: string) => word(text).replaceAll('$', () => '$$');

function logind(exec: Run): Linger {
  const user = String(process.getuid?.());
  return {
    async isOn() {
      const { ok, stdout } = await exec('loginctl', ['show-user', user, '--property=Linger']);
      return ok ? stdout.trim() === 'Linger=yes' : null;
    },
    turn: (on) => control(exec, 'loginctl', on ? 'enable-linger' : 'disable-linger', user),
  };
}

/** Linux: a systemd user unit. */
export function systemdService({ suffix, variables, launcher, root }: Site, exec: Run): Service {
  const name = `sarkosd${suffix}.service`;
  const unit = join(xdg(variables.XDG_CONFIG_HOME, '.config'), 'systemd/user', name);
  // The user manager starts before any rc file, so it may know nothing of XDG_CONFIG_HOME.
  const usual = join(homedir(), '.config/systemd/user', name);
  const wanted = (path: string) => join(dirname(path), 'default.target.wants', name);
  const isUsual =
    unit === usual || ['..', '../..', '../../..'].some((up) => isSameFile(join(unit, up), join(usual, up)));
  const links = isUsual ? [wanted(unit)] : [wanted(unit), usual, wanted(usual)];
  const systemctl = (...args: string[]) => control(exec, 'systemctl', '--user', ...args);
  // Starts by hand count towards the limit that ends a crash loop. It fails for a unit that systemd has let go of.
  const resetLimit = () => exec('systemctl', ['--user', 'reset-failed', name]);

  async function state(): Promise<State> {
    const properties = '--property=FragmentPath,ActiveState,SubState,MainPID';
    const { ok, stdout } = await exec('systemctl', ['--user', 'show', properties, name]);
    if (!ok) return { kind: 'unreachable' };
    const { FragmentPath = '', ActiveState, SubState = '', MainPID } = parseEnv(stdout.split('\n'));
    // Under another HOME, a unit of this name is someone else's.
    if (!isSameFile(FragmentPath, unit)) return { kind: 'unloaded' };
    if (ActiveState === 'failed' || SubState.startsWith('auto-restart')) return { kind: 'failed' };
    return ActiveState === 'inactive' ? { kind: 'stopped' } : { kind: 'running', pid: Number(MainPID) || null };
  }

  return {
    name,
    manager: 'systemd user manager',
    log: `"journalctl --user -u ${name}"`,
    linger: logind(exec),
    entries() {
      const environment = Object.entries(variables).map(([key, value]) => word(`${key}=${value}`));
      const values = { launcher: argument(launcher), environment: environment.join(' ') };
      const text = fill(join(root, 'systemd/sarkosd.service'), values);
      return [{ path: unit, text, mode: 0o644 }, ...links.map((path) => ({ path, target: unit }))];
    },
    isDefined: () => textOf(unit).includes(argument(launcher)),
    state,
    obstacle: async () => (links.every(isPresent) ? null : 'is disabled: run "sarkos setup"'),
    load: () => systemctl('daemon-reload'),
    async unload() {
      // A unit that is running goes on without its file, and is forgotten when it ends.
      await systemctl('daemon-reload');
      await resetLimit();
    },
    async start() {
      await resetLimit();
      await systemctl('start', '--no-block', name);
    },
    async restart() {
      await resetLimit();
      await systemctl('restart', '--no-block', name);
    },
  };
}
