import * as z from 'zod';
import type { Hook, Subject, Tracker } from '../agent.ts';
import { SessionId } from '../identity.ts';
import { configFolder, describes, findTranscript, parkedSession, readSession } from './files.ts';

const Payload = z.object({
  hook_event_name: z.enum(['SessionStart', 'SessionEnd', 'PreCompact']),
  session_id: SessionId,
  source: z.string().max(100).optional(),
  reason: z.string().max(100).optional(),
});

export function readHook(raw: unknown): Hook | null {
  const payload = Payload.safeParse(raw).data;
  if (!payload) return null;
  const name = payload.reason === 'prompt_input_exit' ? 'quit' : payload.hook_event_name;
  return { name, source: payload.source ?? payload.reason ?? '', sessionId: payload.session_id };
}

/** The title less its status mark, or nothing while it is still the program's name. */
const titleOf = (title: string) => title.replace(/^[^\p{L}\p{N}\s]+\s/u, '').replace(/^Claude Code$/, '');

/**
 * Two sources name the conversation. The sessions file is there in every mode and knows of parked conversations;
 * the hook is the documented one, and serves wherever that file has no answer.
 */
export function track({ process, env, launch }: Subject): Tracker {
  const config = configFolder(env, launch.cwd);
  let hooked: string | null = null;
  let quit = false;
  let compactingSince = 0;
  let savedId: string | null = null;

  return {
    hear({ name, sessionId }) {
      if (name === 'SessionStart') hooked = sessionId;
      quit = name === 'quit';
      compactingSince = name === 'PreCompact' ? Date.now() : 0;
    },

    async identify(title) {
      const found = await readSession(config, process.pid);
      const session = found && describes(found, process.started) ? found : undefined;
      const parked = session?.parkedJobId ? await parkedSession(config, session.parkedJobId) : undefined;
      // A parked conversation gets a transcript of its own only with its next prompt.
      const moved = parked && (await findTranscript(config, launch.cwd, parked)) ? parked : undefined;
      const sessionId = moved ?? session?.sessionId ?? hooked;
      if (!sessionId) return null;
      if (savedId !== sessionId && (await findTranscript(config, launch.cwd, sessionId))) savedId = sessionId;
      return {
        identity: { sessionId, candidates: null, saved: savedId === sessionId, title: titleOf(title) },
        source: sessionId === hooked ? 'its SessionStart hook' : 'its sessions file',
        cwd: session?.cwd,
        turnOver: session?.status === 'shell',
        compactingSince,
      };
    },

    lastWord: () => (quit ? 'quit' : hooked ? 'none' : 'mute'),
  };
}
