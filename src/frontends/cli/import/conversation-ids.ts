import * as z from 'zod';
import { SessionId } from '../../../agents/identity.ts';
import { messageOf } from '../../../platform/files.ts';
import { folderIn } from './resurrect-save.ts';
import { malformed, readLines, readText } from './text-file.ts';

/** A file's word that a pane held a conversation. `window` is an index or a name. */
export type Claim = {
  session: string;
  window: string;
  pane: number;
  kind: string;
  sessionId: string;
  cwd: string | null;
  where: string;
};

function claimOf([session = '', window = '', pane, kind = '', cwd, sessionId = '']: string[], where: string): Claim {
  if (!/^[\w.-]{1,100}$/.test(kind)) throw malformed(where, 'the tool is not the name of an agent');
  // It becomes an argument, so it must not look like a flag.
  if (!SessionId.safeParse(sessionId).success) throw malformed(where, 'the conversation id is not an id');
  return { session, window, pane: Number(pane), kind, sessionId, cwd: cwd ? folderIn(cwd, where) : null, where };
}

export const readSidecar = (path: string): Claim[] =>
  readLines(path).map(({ text, where }) => {
    const match = /^(.+?)\|([^|]+)\|(\d+)\|([^|]+)\|(.*)\|([^|]*)$/.exec(text.trimEnd());
    if (!match) throw malformed(where, 'expected session|window|pane|tool|cwd|uuid');
    return claimOf(match.slice(1), where);
  });

const Assistants = z.object({ sessions: z.array(z.unknown()) });
const Assistant = z.object({ pane: z.string(), tool: z.string(), session_id: z.string(), cwd: z.string().nullish() });

function readJson(path: string): unknown {
  const text = readText(path);
  try {
    return JSON.parse(text);
  } catch (error) {
    const problem = messageOf(error);
    const position = /at position (\d+)/.exec(problem)?.[1] ?? (problem.includes('end of JSON') ? text.length : null);
    const line = position === null ? '' : `, line ${text.slice(0, Number(position)).split('\n').length}`;
    throw malformed(path + line, `this is not JSON (${problem})`);
  }
}

/** Reads tmux-assistant-resurrect's `assistant-sessions.json`. */
export function readAssistants(path: string): Claim[] {
  const file = Assistants.safeParse(readJson(path)).data;
  if (!file) throw malformed(path, 'expected a list named "sessions"');
  return file.sessions.map((value, at) => {
    const where = `${path}, entry ${at + 1}`;
    const entry = Assistant.safeParse(value).data;
    const address = entry && /^(.+):(\d+)\.(\d+)$/.exec(entry.pane);
    if (!entry || !address) throw malformed(where, 'expected "pane" as session:window.pane, "tool" and "session_id"');
    return claimOf([...address.slice(1), entry.tool, entry.cwd ?? '', entry.session_id], where);
  });
}
