import { readdir, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import { absent } from '../../platform/files.ts';
import type { Env } from '../../platform/processes.ts';
import { SessionId } from '../identity.ts';
import { readJson } from '../lines.ts';

export const configFolder = (env: Env, cwd: string): string =>
  resolve(cwd, env.CLAUDE_CONFIG_DIR || join(env.HOME ?? homedir(), '.claude'));

/** What Claude Code keeps in `sessions/<pid>.json` while it runs. A kill leaves the file behind. */
const Session = z.object({
  pid: z.number(),
  sessionId: SessionId,
  cwd: z.string().optional(),
  procStart: z.string().optional(),
  startedAt: z.number().optional(),
  status: z.string().optional().catch(undefined),
  parkedJobId: SessionId.nullish(),
});
export type Session = z.infer<typeof Session>;

export const readSession = (config: string, pid: number): Promise<Session | undefined> =>
  readJson(join(config, 'sessions', `${pid}.json`), Session);

export async function readSessions(config: string): Promise<Session[]> {
  const names = (await readdir(join(config, 'sessions')).catch(absent)) ?? [];
  const pids = names.filter((name) => /^\d+\.json$/.test(name)).map((name) => Number.parseInt(name, 10));
  return (await Promise.all(pids.map((pid) => readSession(config, pid)))).flatMap((session) => session ?? []);
}

/** On Linux `procStart` is the process's start in clock ticks. Elsewhere only the pid can be compared. */
export const describes = (session: Session, started: string): boolean =>
  !/^\d+$/.test(started) || session.procStart === undefined || session.procStart === started;

const Job = z.object({ resumeSessionId: SessionId });

/** The conversation that the left-arrow key moved to a background job. */
export const parkedSession = async (config: string, job: string): Promise<string | undefined> =>
  (await readJson(join(config, 'jobs', job, 'state.json'), Job))?.resumeSessionId;

/** A conversation resumed from another folder stays under its first one, so every project is a candidate. */
export async function findTranscript(config: string, cwd: string, id: string): Promise<string | null> {
  const projects = join(config, 'projects');
  const within = async (project: string) => {
    const path = join(projects, project, `${id}.jsonl`);
    return (await stat(path).catch(absent))?.size ? path : null;
  };
  const usual = await within(cwd.replace(/[^a-zA-Z0-9]/g, '-'));
  if (usual) return usual;
  const all = await Promise.all(((await readdir(projects).catch(absent)) ?? []).map(within));
  return all.find((path) => path) ?? null;
}
