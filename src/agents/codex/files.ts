import { readFileSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import { absent, unlessAbsent } from '../../platform/files.ts';
import type { Env } from '../../platform/processes.ts';
import { readRecords } from '../lines.ts';

export const codexHome = (env: Env, cwd: string): string =>
  resolve(cwd, env.CODEX_HOME || join(env.HOME ?? homedir(), '.codex'));

const names = async (folder: string, recursive = false) => (await readdir(folder, { recursive }).catch(absent)) ?? [];

/** The variables from which the providers in the user's settings take their keys. */
export function providerKeys(home: string): string[] {
  const text = unlessAbsent(() => readFileSync(join(home, 'config.toml'), 'utf8')) ?? '';
  return [...text.matchAll(/^[^#\n]*\benv_key\s*=\s*["'](\w+)["']/gm)].map(([, name = '']) => name);
}

const DAY_MS = 86_400_000;

/** Rollouts are filed by local date, so one from a given time is in one of these folders. */
export const daysAround = (time: number): string[] =>
  [0, -DAY_MS, DAY_MS].map((offset) => new Date(time + offset).toISOString().slice(0, 10).replaceAll('-', '/'));

/** A version 7 id holds its time, which narrows the search to three folders. */
export async function findRollout(home: string, id: string): Promise<string | null> {
  const sessions = join(home, 'sessions');
  const time = Number.parseInt(id.replace('-', '').slice(0, 12), 16);
  const dated = /^[0-9a-f]{8}-[0-9a-f]{4}-7/.test(id) && time < Date.now() + DAY_MS;
  for (const day of dated ? daysAround(time) : ['.']) {
    const name = (await names(join(sessions, day), !dated)).find((each) => /-(.{36})\.jsonl/.exec(each)?.[1] === id);
    if (name) return join(sessions, day, name);
  }
  return null;
}

export type Lock = { id: string; loadedAt: number };
export const lockedId = (path: string): string | undefined => /thread-writer-locks\/([\w-]{36})\.lock$/.exec(path)?.[1];

/** The threads that some Codex has loaded, newest first. After a power cut some are stale. */
export async function readLocks(home: string): Promise<Lock[]> {
  const folder = join(home, 'thread-writer-locks');
  const locks = await Promise.all(
    (await names(folder)).map(async (name) => {
      const id = lockedId(join(folder, name));
      const stats = await stat(join(folder, name)).catch(absent);
      return id && stats ? { id, loadedAt: stats.mtimeMs } : [];
    }),
  );
  return locks.flat().sort((a, b) => b.loadedAt - a.loadedAt);
}

const IndexEntry = z.object({ id: z.string(), thread_name: z.string() });

export async function threadNames(home: string): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  await readRecords(join(home, 'session_index.jsonl'), /thread_name/, (raw) => {
    const entry = IndexEntry.safeParse(raw).data;
    if (entry) found.set(entry.id, entry.thread_name);
  });
  return found;
}

const Meta = z.object({ payload: z.object({ thread_source: z.unknown().optional(), cwd: z.string().optional() }) });

/** From a rollout's first record: its folder, and whether it is a side chat or a subagent's thread. */
export async function readMeta(rollout: string | null): Promise<{ cwd?: string; auxiliary: boolean }> {
  let meta: z.infer<typeof Meta>['payload'] = {};
  if (rollout) {
    await readRecords(rollout, /./, (raw) => {
      meta = Meta.safeParse(raw).data?.payload ?? {};
      return true;
    });
  }
  return { cwd: meta.cwd, auxiliary: (meta.thread_source ?? 'user') !== 'user' };
}

/** A prompt's record is near the end of its rollout when it is looked for. */
const RECENT_BYTES = 4 << 20;

export async function receivedPrompt(rollout: string, clientId: string, since: number): Promise<boolean> {
  const stats = await stat(rollout).catch(absent);
  if (!stats || stats.mtimeMs < since) return false;
  let found = false;
  const visit = () => {
    found = true;
    return true;
  };
  await readRecords(rollout, new RegExp(`"client_id":"${clientId}"`), visit, Math.max(0, stats.size - RECENT_BYTES));
  return found;
}

const Policy = z.object({
  approval_policy: z.unknown(),
  sandbox_policy: z.object({ type: z.string() }).optional(),
  permission_profile: z.object({ type: z.string() }).optional(),
});
const PolicyRecord = z.object({ payload: z.union([z.object({ thread_settings: Policy }), Policy]) });

/** Whether a thread's latest settings have neither approvals nor a sandbox. */
export async function isBypassThread(rollout: string): Promise<boolean> {
  let bypass = false;
  await readRecords(rollout, /^.{0,200}"type":"(turn_context|thread_settings_applied)"/, (raw) => {
    const payload = PolicyRecord.safeParse(raw).data?.payload;
    const policy = payload && ('thread_settings' in payload ? payload.thread_settings : payload);
    const open =
      policy?.sandbox_policy?.type === 'danger-full-access' || policy?.permission_profile?.type === 'disabled';
    if (policy) bypass = open && policy.approval_policy === 'never';
  });
  return bypass;
}
