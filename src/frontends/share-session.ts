import { isOverSsh, sessionIn } from '../platform/session.ts';
import type { Client } from '../protocol/client.ts';

/** Tells the daemon of this login's SSH agent and display. A pane has only what the daemon or its rc files gave it. */
export async function shareSession(client: Client): Promise<void> {
  const env = sessionIn(process.env);
  if (process.env.SARKOS_PANE || !Object.keys(env).length) return;
  await client.request('session', { env, remote: isOverSsh(process.env) });
}
