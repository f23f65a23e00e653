import { split } from 'shlex';
import { type Env, parseEnv } from './processes.ts';
import { type Run, run } from './run.ts';

/** The variables by which a program finds the SSH agent and the display of a login. */
export const SESSION_NAMES = [
  'SSH_AUTH_SOCK',
  'DISPLAY',
  'WAYLAND_DISPLAY',
  'XAUTHORITY',
  'DBUS_SESSION_BUS_ADDRESS',
] as const;
export type SessionEnv = { [Name in (typeof SESSION_NAMES)[number]]?: string };

/** Shells read the values a line at a time. */
const ONE_LINE = /^\P{Cc}{1,4096}$/u;

export const sessionIn = (env: Env): SessionEnv =>
  Object.fromEntries(SESSION_NAMES.flatMap((name) => (ONE_LINE.test(env[name] ?? '') ? [[name, env[name]]] : [])));

export const isOverSsh = (env: Env): boolean => Boolean(env.SSH_CONNECTION || env.SSH_CLIENT || env.SSH_TTY);

/** What the desktop has told the user's service manager. Empty where there is none. */
export async function serviceSession(env: Env, platform = process.platform, exec: Run = run): Promise<SessionEnv> {
  if (platform === 'darwin') {
    const read = async (name: string) => `${name}=${(await exec('/bin/launchctl', ['getenv', name])).stdout.trimEnd()}`;
    return sessionIn(parseEnv(await Promise.all(SESSION_NAMES.map(read))));
  }
  if (!env.XDG_RUNTIME_DIR) return {};
  const { stdout } = await exec('systemctl', ['--user', 'show-environment'], { env });
  const printed = Object.entries(sessionIn(parseEnv(stdout.split('\n'))));
  // systemctl writes a value with any special character as $'...'.
  const unquote = (value: string) => (/^\$'.*'$/.test(value) ? split(value)[0] : value);
  return sessionIn(Object.fromEntries(printed.map(([name, value]) => [name, unquote(value)])));
}
