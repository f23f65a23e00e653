import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import { readFileSync, renameSync, watchFile, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unlessAbsent } from '../../../platform/files.ts';

/** The secret that admits a page. It is kept, so that open pages outlast a restart of the server. */
function loadToken(path: string, renew: boolean): string {
  const kept = renew ? null : unlessAbsent(() => readFileSync(path, 'utf8').trim());
  if (kept && /^[0-9a-f]{64}$/.test(kept)) return kept;
  const token = randomBytes(32).toString('hex');
  writeFileSync(`${path}.${process.pid}`, `${token}\n`, { mode: 0o600 });
  renameSync(`${path}.${process.pid}`, path);
  return token;
}

/** Gives the token as it is now. Another `sarkos web` may replace it, and `onReplaced` is then called. */
export function followToken(home: string, renew: boolean, onReplaced: () => void): () => string {
  const path = join(home, 'web-token');
  let token = loadToken(path, renew);
  const current = () => {
    const before = token;
    token = loadToken(path, false);
    if (token !== before) onReplaced();
    return token;
  };
  watchFile(path, { interval: 1000, persistent: false }, current);
  return current;
}

/** Shows a page that this server has the token, so that the page never offers it to another program on the port. */
export const proofOf = (token: string, challenge: string): string =>
  createHmac('sha256', token).update(challenge).digest('hex');

export const isToken = (token: string, offered: string): boolean =>
  timingSafeEqual(Buffer.from(proofOf(token, '')), Buffer.from(proofOf(offered, ''))) &&
  offered.length === token.length;
