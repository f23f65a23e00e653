import type { Agent } from '../agent.ts';
import { wordsOf } from '../flags.ts';
import { bypasses, flagsFor, parse } from './arguments.ts';
import { liveProcess, sessionFolder, Transcript } from './files.ts';
import { track } from './tracker.ts';

export const copilot: Agent = {
  kind: 'copilot',
  testedVersion: '1.0.102',
  names: ['copilot'],
  // Its npm launcher passes on no signal, so the binary under that is the agent.
  interpreters: [],
  carried: wordsOf(`COPILOT_HOME COPILOT_MODEL COPILOT_OFFLINE COPILOT_GH_HOST GH_HOST COPILOT_PROVIDER_BASE_URL
    COPILOT_PROVIDER_TYPE COPILOT_PROVIDER_WIRE_API COPILOT_PROVIDER_MODEL_ID COPILOT_PROVIDER_WIRE_MODEL`),
  credentials: wordsOf(`COPILOT_GITHUB_TOKEN GH_TOKEN GITHUB_TOKEN COPILOT_PROVIDER_API_KEY COPILOT_PROVIDER_HEADERS
    COPILOT_PROVIDER_API_KEY_COMMAND COPILOT_PROVIDER_BEARER_TOKEN`),
  withheld: ['COPILOT_ENABLE_INTERRUPTED_SESSION_RESTORE'],
  paneEnv: () => ({}),
  parse,
  track,

  async inspect({ sessionId: id, launch }, { env, processes }) {
    const bypass = bypasses(launch.flags);
    if (!id) return { transcript: null, liveIn: null, selfStart: null, bypass };
    const folder = sessionFolder(env, launch.cwd, id);
    const { path, prompted, schedules, hasObjective, allowsAll } = await new Transcript(folder).read();
    return {
      transcript: prompted || schedules.size ? path : null,
      liveIn: await liveProcess(folder, id, processes),
      selfStart: schedules.size ? 'a scheduled prompt' : hasObjective ? 'an autopilot objective' : null,
      bypass,
      bypassStays: prompted && allowsAll,
    };
  },

  resume: ({ sessionId, launch }, { fresh, bypass }) => [
    ...(fresh || !sessionId ? [] : [`--resume=${sessionId}`]),
    ...flagsFor(launch.flags, bypass),
  ],
};
