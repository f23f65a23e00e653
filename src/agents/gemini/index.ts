import { randomUUID } from 'node:crypto';
import type { Agent } from '../agent.ts';
import { wordsOf } from '../flags.ts';
import { bypasses, flagsFor, parse } from './arguments.ts';
import { readChats } from './chats.ts';
import { stampOf, track } from './tracker.ts';

export const gemini: Agent = {
  kind: 'gemini',
  testedVersion: '0.72.0',
  names: ['gemini', 'gemini\\.js'],
  carried: wordsOf(`GEMINI_CLI_HOME GEMINI_MODEL GEMINI_SANDBOX GEMINI_SANDBOX_IMAGE GOOGLE_GEMINI_BASE_URL
    GOOGLE_VERTEX_BASE_URL GOOGLE_GENAI_USE_VERTEXAI GOOGLE_GENAI_USE_GCA GOOGLE_CLOUD_PROJECT GOOGLE_CLOUD_LOCATION
    GOOGLE_APPLICATION_CREDENTIALS`),
  credentials: wordsOf('GEMINI_API_KEY GOOGLE_API_KEY GOOGLE_CLOUD_ACCESS_TOKEN GEMINI_CLI_CUSTOM_HEADERS'),
  withheld: [],
  paneEnv: ({ sideFile }) => ({ GEMINI_WRITE_SYSTEM_MD: stampOf(sideFile) }),
  parse,
  track,

  async inspect({ sessionId, launch }, { env }) {
    const chats = (await readChats(env, launch.cwd)).filter(({ prompted }) => prompted);
    // At every start it has the model sum up one of the folder's other conversations, and no setting stops that.
    const summarises = chats.some(({ id, summary }) => id !== sessionId && !summary);
    return {
      transcript: chats.find(({ id }) => id === sessionId)?.path ?? null,
      liveIn: null,
      selfStart: summarises ? "Gemini CLI's summary of another conversation in this folder" : null,
      bypass: bypasses(launch.flags),
    };
  },

  // It refuses an id that it has seen. A new one still tells this conversation from others that start with it.
  resume: ({ sessionId, launch }, { fresh, bypass }) => [
    ...(fresh || !sessionId ? ['--session-id', randomUUID()] : ['--resume', sessionId]),
    ...flagsFor(launch.flags, bypass),
  ],
};
