import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';
import type { Site } from './site.ts';

/** A port forward to a site, as ssh makes one, over a network that can fail. */
export async function tunnelTo(site: Site) {
  const sockets = new Set<Socket>();
  const server = createServer((near) => {
    const far = connect(Number(site.url.port), '127.0.0.1');
    for (const socket of [near, far]) sockets.add(socket.on('error', () => socket.destroy()));
    near.pipe(far).pipe(near);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const cut = () => {
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(() => {
    server.close();
    cut();
  });
  return {
    address: `http://localhost:${(server.address() as AddressInfo).port}/${site.url.hash}`,
    cut,
    /** The open connections carry nothing more, and neither end is told. */
    silence() {
      for (const socket of sockets) socket.unpipe();
    },
  };
}
