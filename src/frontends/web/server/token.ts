import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unlessAbsent } from '../../../platform/files.ts';

/** The secret that admits a page. It is kept, so that open pages outlast a restart of the server. */
export function loadToken(home: string, renew: boolean): string {
  const path = join(home, 'web-token');
  const kept = renew ? null : unlessAbsent(() => readFileSync(path, 'utf8').trim());
  if (kept && /^[0-9a-f]{64}$/.test(kept)) return kept;
  const token = randomBytes(32).toString('hex');
  writeFileSync(`${path}.${process.pid}`, `${token}\n`, { mode: 0o600 });
  renameSync(`${path}.${process.pid}`, path);
  return token;
}

/** Shows a page that this server has the token, so that the page never offers it to another program on the port. */
export const proofOf = (token: string, challenge: string): string =>
  createHmac('sha256', token).update(challenge).digest('hex');

export const isToken = (token: string, offered: string): boolean =>
  timingSafeEqual(Buffer.from(proofOf(token, '')), Buffer.from(proofOf(offered, ''))) &&
  offered.length === token.length;
