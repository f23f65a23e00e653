import type { Processes } from '../../platform/processes.ts';
import type { Agent } from '../agent.ts';
import { wordsOf } from '../flags.ts';
import { bypasses, parse, withoutBypass } from './arguments.ts';
import { codexHome, findRollout, isBypassThread, lockedId, providerKeys, readLocks } from './files.ts';
import { jobs } from './jobs.ts';
import { ownerPort, selfStart, withOwnServer, withSharedServer } from './server.ts';
import { CodexTracker } from './tracker.ts';

/** A terminal holds a thread if it owns it in the shared server, or has its lock open for a server of its own. */
async function liveProcess(home: string, id: string, processes: Processes): Promise<string | null> {
  if (!(await readLocks(home)).some((lock) => lock.id === id)) return null;
  const port = await withSharedServer(home, (ask) => ownerPort(ask, id));
  for (const { pid, argv } of await processes.named('codex')) {
    if (argv.includes('app-server')) continue;
    const holds = port
      ? (await processes.listeningPorts(pid)).includes(port)
      : (await processes.openFiles(pid)).some((path) => lockedId(path) === id);
    if (holds) return `process ${pid}`;
  }
  return null;
}

export const codex: Agent = {
  kind: 'codex',
  testedVersion: '0.177.4',
  names: ['codex', 'codex\\.js', 'codex-(x86_64|aarch64)-[\\w-]+'],
  carried: wordsOf(
    'CODEX_HOME CODEX_SQLITE_HOME OPENAI_BASE_URL OPENAI_ORGANIZATION OPENAI_PROJECT CODEX_OSS_BASE_URL',
  ),
  credentials: wordsOf('OPENAI_API_KEY CODEX_API_KEY CODEX_ACCESS_TOKEN'),
  withheld: wordsOf('CODEX_THREAD_ID CODEX_TOOL_CALL_ID'),
  ownCredentials: (cwd, env) => providerKeys(codexHome(env, cwd)),
  paneEnv: ({ sideFile }) => ({ CODEX_TUI_RECORD_SESSION: '1', CODEX_TUI_SESSION_LOG_PATH: sideFile }),
  transcripts: async (...which) => (await import('./codex-transcripts.ts')).transcripts(...which),
  jobs,
  parse,
  track: (subject) => new CodexTracker(subject),

  async inspect({ sessionId: id, launch }, { env, program, processes }) {
    const home = codexHome(env, launch.cwd);
    const transcript = id && (await findRollout(home, id));
    const flagged = bypasses(launch.flags);
    if (!id || !transcript) return { transcript, liveIn: null, selfStart: null, bypass: flagged };
    return {
      transcript,
      liveIn: await liveProcess(home, id, processes),
      // A Codex that has goals or queues turned off refuses the question.
      selfStart: program && ((await withOwnServer(program, launch.cwd, env, (ask) => selfStart(ask, id))) ?? null),
      bypass: flagged || (await isBypassThread(transcript)),
    };
  },

  resume({ sessionId, launch }, { fresh, bypass }) {
    const which = fresh || !sessionId ? [] : ['resume', sessionId];
    // Without -C it may ask which folder to use.
    const flags = bypass === 'remove' ? withoutBypass(launch.flags, !fresh) : launch.flags;
    return [...which, '-C', launch.cwd, ...flags, ...launch.prose];
  },
};
