import { readdir, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import { absent } from '../../platform/files.ts';
import type { Env } from '../../platform/processes.ts';
import { SessionId } from '../identity.ts';
import { readJson, readRecords } from '../lines.ts';

/** What one transcript says. `openings` are the times at which a process created it or took it up again. */
export type Chat = { id: string; path: string; openings: number[]; prompted: boolean; summary: string };

const Projects = z.object({ projects: z.record(z.string(), z.string()) });
const Metadata = z.object({
  sessionId: SessionId.optional(),
  lastUpdated: z.string().optional(),
  summary: z.string().optional(),
});
const Line = z.object({
  ...Metadata.shape,
  startTime: z.string().optional(),
  $set: Metadata.optional(),
  type: z.string().optional(),
  content: z.union([z.string(), z.array(z.object({ text: z.string().optional() }))]).optional(),
});
/** Gemini CLI does not resume a conversation that has only such messages. */
const NOT_A_PROMPT = /^\s*($|[/?]|<session_context>|<hook_context>)/;

export async function readChat(path: string): Promise<Chat> {
  const chat: Chat = { id: '', path, openings: [], prompted: false, summary: '' };
  let isUndated = false;
  await readRecords(path, /^\{"(sessionId|\$set)"|"type":"user"/, (record) => {
    const { sessionId, startTime, summary, $set, type, content = '' } = Line.safeParse(record).data ?? {};
    chat.id = sessionId ?? chat.id;
    chat.summary = $set?.summary ?? summary ?? chat.summary;
    if (startTime) chat.openings.push(Date.parse(startTime));
    // The record of a resume has no time of its own. The next one has.
    if (isUndated && $set?.lastUpdated) chat.openings.push(Date.parse($set.lastUpdated));
    isUndated = $set?.sessionId !== undefined || (isUndated && !$set?.lastUpdated);
    const text = typeof content === 'string' ? content : content.map((part) => part.text ?? '').join('');
    chat.prompted ||= type === 'user' && !NOT_A_PROMPT.test(text);
  });
  if (isUndated) chat.openings.push(await changedAt(path));
  return chat;
}

export const changedAt = async (path: string): Promise<number> => (await stat(path).catch(absent))?.mtimeMs ?? 0;

/** The conversations of a project folder, or only those that have changed since a time. */
export async function readChats(env: Env, cwd: string, since = 0): Promise<Chat[]> {
  const home = resolve(cwd, env.GEMINI_CLI_HOME || env.HOME || homedir(), '.gemini');
  const project = (await readJson(join(home, 'projects.json'), Projects))?.projects[cwd];
  if (!project) return [];
  const folder = join(home, 'tmp', project, 'chats');
  const chats: Chat[] = [];
  for (const name of (await readdir(folder).catch(absent)) ?? []) {
    const path = join(folder, name);
    if (/^session-.*\.jsonl$/.test(name) && (await changedAt(path)) >= since) chats.push(await readChat(path));
  }
  return chats.filter(({ id }) => id);
}
