import { join } from 'node:path';
import type { Processes } from '../../platform/processes.ts';
import type { Agent } from '../agent.ts';
import { wordsOf } from '../flags.ts';
import { bypasses, parse, withoutBypass } from './arguments.ts';
import { configFolder, describes, findTranscript, parkedSession, readSessions } from './files.ts';
import { jobs } from './jobs.ts';
import { hasScheduledTask } from './schedule.ts';
import { readHook, track } from './tracker.ts';

async function liveProcess(config: string, id: string | null, processes: Processes): Promise<string | null> {
  for (const session of await readSessions(config)) {
    const parked = session.parkedJobId && (await parkedSession(config, session.parkedJobId));
    if (session.sessionId !== id && parked !== id) continue;
    const process = await processes.get(session.pid);
    if (process && describes(session, process.started) && /claude/.test(process.argv.slice(0, 2).join())) {
      return `process ${session.pid}`;
    }
  }
  return null;
}

export const claude: Agent = {
  kind: 'claude',
  testedVersion: '2.1.358',
  names: ['claude', 'claude\\.exe', 'claude/versions/[\\d.]+', 'claude-code/cli\\.js'],
  carried: wordsOf(`CLAUDE_CONFIG_DIR CLAUDE_SECURESTORAGE_CONFIG_DIR CLAUDE_CODE_USE_BEDROCK CLAUDE_CODE_USE_VERTEX
    CLAUDE_CODE_USE_FOUNDRY CLAUDE_CODE_USE_MANTLE ANTHROPIC_BASE_URL ANTHROPIC_BEDROCK_BASE_URL
    ANTHROPIC_VERTEX_BASE_URL ANTHROPIC_FOUNDRY_BASE_URL ANTHROPIC_MODEL ANTHROPIC_DEFAULT_OPUS_MODEL
    ANTHROPIC_DEFAULT_SONNET_MODEL ANTHROPIC_DEFAULT_HAIKU_MODEL ANTHROPIC_PROFILE ANTHROPIC_CONFIG_DIR
    ANTHROPIC_VERTEX_PROJECT_ID ANTHROPIC_FOUNDRY_RESOURCE AWS_PROFILE AWS_REGION CLOUD_ML_REGION`),
  credentials: wordsOf(`ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN CLAUDE_CODE_OAUTH_TOKEN ANTHROPIC_CUSTOM_HEADERS
    ANTHROPIC_FOUNDRY_API_KEY ANTHROPIC_AWS_API_KEY AWS_BEARER_TOKEN_BEDROCK`),
  withheld: wordsOf(`CLAUDE_CODE_RESUME_INTERRUPTED_TURN CLAUDE_CODE_SKIP_PROMPT_HISTORY CLAUDECODE CLAUDE_PID
    CLAUDE_CODE_SESSION_ID CLAUDE_CODE_CHILD_SESSION`),
  ownCredentials: (_cwd, env) => (env.CLAUDE_CODE_USE_BEDROCK ? ['AWS_ACCESS_KEY_ID'] : []),
  paneEnv: ({ hooks }) => ({ CLAUDE_CODE_PLUGIN_DIRS: join(hooks, 'claude') }),
  transcripts: async (...which) => (await import('./claude-transcripts.ts')).transcripts(...which),
  jobs,
  parse,
  readHook,
  track,

  async inspect({ sessionId, launch }, { env, processes }) {
    const config = configFolder(env, launch.cwd);
    const transcript = sessionId && (await findTranscript(config, launch.cwd, sessionId));
    const scheduled = !env.CLAUDE_CODE_DISABLE_CRON && (await hasScheduledTask(transcript, launch.cwd));
    return {
      transcript,
      liveIn: sessionId && (await liveProcess(config, sessionId, processes)),
      selfStart: scheduled ? 'a scheduled task' : null,
      bypass: bypasses(launch.flags),
    };
  },

  expiringFile: async ({ sessionId, launch }, env) =>
    sessionId && findTranscript(configFolder(env, launch.cwd), launch.cwd, sessionId),

  resume({ sessionId, launch }, { fresh, bypass }) {
    const which = sessionId ? [fresh ? '--session-id' : '--resume', sessionId] : [];
    return [...which, ...(bypass === 'remove' ? withoutBypass(launch.flags) : launch.flags), ...launch.prose];
  },
};
