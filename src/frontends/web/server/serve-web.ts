import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { WebSocketServer } from 'ws';
import { codeOf, messageOf } from '../../../platform/files.ts';
import { packageFile } from '../../../platform/installation.ts';
import { findPaths } from '../../../platform/paths.ts';
import { loadSettings } from '../../../platform/settings.ts';
import { findDaemon } from '../../connect.ts';
import { MAX_MESSAGE_BYTES, PROOF_HEADER } from '../messages.ts';
import { Bridge } from './bridge.ts';
import { headersFor, refusalOf } from './guards.ts';
import { followToken, isToken, proofOf } from './token.ts';

const DEFAULT_PORT = 7750;
const FILES = {
  '/': ['index.html', 'text/html; charset=utf-8'],
  '/page.js': ['page.js', 'text/javascript; charset=utf-8'],
  '/page.css': ['page.css', 'text/css; charset=utf-8'],
  '/icon.svg': ['icon.svg', 'image/svg+xml'],
} as const;

/** The files are read once, as an upgrade may replace them. */
function staticPage(token: () => string, allowedHosts: string[]): RequestListener {
  const files = new Map(
    Object.entries(FILES).map(([path, [name, type]]) => [
      path,
      { type, text: readFileSync(packageFile(`dist/web/${name}`), 'utf8') },
    ]),
  );
  return ({ headers, method, url = '' }, response) => {
    const nonce = randomBytes(16).toString('hex');
    const send = (status: number, type: string, text: string) =>
      response.writeHead(status, { ...headersFor(nonce), 'content-type': type }).end(text);
    // A page that reconnects would first wait on each kept connection, which went silent with its socket.
    response.shouldKeepAlive = false;
    const [path = '', challenge] = url.split('?');
    const refusal = refusalOf(headers, allowedHosts);
    const file = files.get(path);
    if (refusal) return send(403, 'text/plain', refusal);
    if (!file) return send(404, 'text/plain', 'Not found.');
    if (method !== 'GET' && method !== 'HEAD') return send(405, 'text/plain', 'Only GET and HEAD are served.');
    if (challenge) response.setHeader(PROOF_HEADER, proofOf(token(), challenge));
    return send(200, file.type, path === '/' ? file.text.replace('{nonce}', nonce) : file.text);
  };
}

/** Serves the page on loopback, and resolves to the address to open. Without a port, it takes any if its own is in use. */
export async function serveWeb({ port, newToken = false }: { port?: number; newToken?: boolean }) {
  const { home, config } = findPaths();
  const { settings, problems } = loadSettings(config);
  const allowedHosts = settings.web.allowed_hosts;
  const token = followToken(home, newToken, () => {
    for (const page of sockets.clients) page.terminate();
  });
  const server = createServer(staticPage(token, allowedHosts));

  const statusFor = ({ headers, url }: IncomingMessage) => {
    const offered = (headers['sec-websocket-protocol'] ?? '').split(',');
    if (refusalOf(headers, allowedHosts)) return 403;
    if (url !== '/ws') return 404;
    return offered.some((each) => isToken(token(), each.trim())) ? undefined : 401;
  };
  const sockets: WebSocketServer = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_MESSAGE_BYTES,
    handleProtocols: token,
    verifyClient: ({ req }, done) => {
      const status = statusFor(req);
      done(!status, status);
    },
  });
  server.on('upgrade', (request, socket, head) =>
    sockets.handleUpgrade(request, socket, head, async (page) => {
      // The library has sent the reason, such as a message over the limit, and closes the socket itself.
      page.on('error', () => page.resume()).pause();
      const daemon = await findDaemon().catch(() => null);
      try {
        if (!daemon) throw new Error('the daemon is not running: "sarkos start" starts it');
        if (page.readyState !== page.OPEN) throw new Error('the page has gone');
        new Bridge(page, daemon, settings.keys);
      } catch (error) {
        daemon?.close();
        page.close(1013, messageOf(error).slice(0, 120));
      }
      page.resume();
    }),
  );

  const listen = (on: number) => once(server.listen(on, '127.0.0.1'), 'listening');
  await listen(port ?? DEFAULT_PORT).catch((error) => {
    if (port === undefined && codeOf(error) === 'EADDRINUSE') return listen(0);
    throw new Error(`cannot listen on port ${port} (${codeOf(error) ?? messageOf(error)}): choose another with --port`);
  });
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/#token=${token()}`, problems };
}
