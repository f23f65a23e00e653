import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { connect } from 'node:net';
import { resolve } from 'node:path';
import { absent, codeOf } from '../../platform/files.ts';
import type { SessionEnv } from '../../platform/session.ts';

export const X11_SOCKETS = '/tmp/.X11-unix';

/** What one login has. A `remote` one came over ssh. */
export type Offer = { env: SessionEnv; remote: boolean };
/** `onDesktop` says that the display is this machine's own, and answers. */
export type Choice = { env: SessionEnv; onDesktop: boolean };

/** A socket's file outlasts a server that was killed, so only a connection tells. */
const listens = (path: string) =>
  new Promise<boolean>((settle) => {
    const socket = connect({ path }, () => {
      socket.destroy();
      settle(true);
    });
    socket.on('error', (error) => settle(codeOf(error) === 'EAGAIN'));
  });

async function liveAgent({ env }: Offer): Promise<string | null> {
  // The real path, because a link of the user's may lead through the daemon's own.
  const path = env.SSH_AUTH_SOCK?.startsWith('/') ? await realpath(env.SSH_AUTH_SOCK).catch(absent) : null;
  return path && (await listens(path)) ? path : null;
}

async function hasDesktop({ env, remote }: Offer, runtime = '/'): Promise<boolean> {
  if (remote) return false;
  const { DISPLAY = '', WAYLAND_DISPLAY, XAUTHORITY } = env;
  if (WAYLAND_DISPLAY) return listens(resolve(runtime, WAYLAND_DISPLAY));
  // The next login gets the same display number, with another authority file.
  if (XAUTHORITY && !existsSync(XAUTHORITY)) return false;
  // XQuartz's socket, to which a connection would start the server.
  if (DISPLAY.startsWith('/')) return existsSync(DISPLAY);
  const number = /^(?:unix)?:(\d+)/.exec(DISPLAY)?.[1];
  return number !== undefined && listens(`${X11_SOCKETS}/X${number}`);
}

function hasBus({ env }: Offer): boolean {
  const path = /^unix:path=([^,;%]+)([,;]|$)/.exec(env.DBUS_SESSION_BUS_ADDRESS ?? '')?.[1];
  return path ? existsSync(path) : env.DBUS_SESSION_BUS_ADDRESS !== undefined;
}

/** The first agent that answers, and the first desktop that does. Failing that, a display on the network, untried. */
export async function choose(offers: Offer[], runtime: string | undefined): Promise<Choice> {
  const [agents, desktops] = await Promise.all([
    Promise.all(offers.map(liveAgent)),
    Promise.all(offers.map((offer) => hasDesktop(offer, runtime))),
  ]);
  const desktop = offers[desktops.indexOf(true)];
  const display = desktop ?? offers.find(({ env }) => /^(?!unix:)[^:/]+:\d/.test(env.DISPLAY ?? ''));
  const { SSH_AUTH_SOCK: _agent, DBUS_SESSION_BUS_ADDRESS: _bus, ...shown } = display?.env ?? {};
  const agent = agents.find((path) => path !== null);
  const bus = [...(desktop ? [desktop] : []), ...offers].find(hasBus)?.env.DBUS_SESSION_BUS_ADDRESS;
  return {
    env: { ...shown, ...(agent && { SSH_AUTH_SOCK: agent }), ...(bus && { DBUS_SESSION_BUS_ADDRESS: bus }) },
    onDesktop: desktop !== undefined,
  };
}
