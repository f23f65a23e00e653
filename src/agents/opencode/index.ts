import { join } from 'node:path';
import type { Agent } from '../agent.ts';
import { wordsOf } from '../flags.ts';
import { bypasses, flagsFor, parse } from './arguments.ts';
import { track, viewPrefix } from './tracker.ts';

export const opencode: Agent = {
  kind: 'opencode',
  testedVersion: '1.19.5',
  names: ['opencode', 'opencode\\.exe'],
  carried: wordsOf('OPENCODE_CONFIG OPENCODE_CONFIG_DIR OPENCODE_DB XDG_DATA_HOME AWS_PROFILE AWS_REGION'),
  // Inline settings can hold keys, or be what confines it.
  credentials: wordsOf(`OPENCODE_API_KEY OPENCODE_AUTH_CONTENT OPENCODE_CONFIG_CONTENT OPENCODE_PERMISSION
    OPENCODE_SERVER_PASSWORD ANTHROPIC_API_KEY OPENAI_API_KEY OPENROUTER_API_KEY GEMINI_API_KEY
    GOOGLE_GENERATIVE_AI_API_KEY AWS_BEARER_TOKEN_BEDROCK`),
  withheld: ['OPENCODE_ROUTE'],
  paneEnv: ({ hooks, sideFile }) => ({
    OPENCODE_TUI_CONFIG: join(hooks, 'opencode/tui.json'),
    SARKOS_OPENCODE: viewPrefix(sideFile),
  }),
  parse,
  track,

  // Its conversations are rows of a database, which Sarkos does not read. It exits if asked for one that is gone.
  inspect: async ({ sessionId, launch }) => ({
    transcript: sessionId,
    liveIn: null,
    selfStart: null,
    bypass: bypasses(launch.flags),
  }),

  resume: ({ sessionId, launch }, { bypass }) => [
    ...(sessionId ? ['--session', sessionId] : []),
    ...flagsFor(launch.flags, bypass),
  ],
};
