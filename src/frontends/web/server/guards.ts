import type { IncomingHttpHeaders } from 'node:http';

/** With any port, since an ssh tunnel may end at another. */
const LOOPBACK = /^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/;

/**
 * Why a request may come from another site, or null. The Host is checked against DNS rebinding. A browser sends the
 * Origin with every WebSocket, and a proxy may have rewritten the Host, so an allowed host's own origin passes too.
 */
export function refusalOf({ host = '', origin }: IncomingHttpHeaders, allowedHosts: string[]): string | null {
  const allowed = allowedHosts.map((each) => each.toLowerCase());
  const name = host.toLowerCase();
  if (!LOOPBACK.test(name) && !allowed.includes(name)) return 'This host is not in web.allowed_hosts.';
  const from = origin === undefined ? name : /^https?:\/\/(.+)$/.exec(origin.toLowerCase())?.[1];
  return from && (from === name || allowed.includes(from)) ? null : 'This origin is not allowed.';
}

/** xterm.js adds style elements of its own, which the page marks with `nonce`. */
export const headersFor = (nonce: string) => ({
  'content-security-policy': [
    "default-src 'none'",
    "script-src 'self'",
    `style-src 'self' 'nonce-${nonce}'`,
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join('; '),
  'cache-control': 'no-store',
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
});
