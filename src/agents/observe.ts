import { basename } from 'node:path';
import type { Conversation, Observations } from '../journal/events.ts';
import { findOnPath, folderState, isExecutable } from '../platform/files.ts';
import type { Env, Processes } from '../platform/processes.ts';
import type { Agent } from './agent.ts';
import { changedCredentials, resumeEnv } from './environment.ts';

type Findings = Omit<Observations, 'lowMemory' | 'consent' | 'keepBypass'>;

/**
 * Looks at everything outside the journal that a resume depends on, given a fresh shell's environment.
 * With `mayRun`, the agent's program may be asked whether the conversation would start by itself.
 */
export async function observe(
  agent: Agent,
  conversation: Conversation,
  fresh: Env,
  processes: Processes,
  { mayRun = true } = {},
): Promise<Findings> {
  const { launch } = conversation;
  // An upgrade of the agent, or of the Node it was installed under, may have moved it.
  const onPath = () =>
    [basename(launch.program), agent.kind].flatMap((name) => findOnPath(name, fresh.PATH))[0] ?? null;
  const program = isExecutable(launch.program) ? launch.program : onPath();
  const folder = await folderState(launch.cwd);
  const env = { ...fresh, ...resumeEnv(agent, launch) };
  const runnable = mayRun && folder === 'present' ? program : null;
  const { transcript, ...found } = await agent.inspect(conversation, { env, program: runnable, processes });
  return {
    ...found,
    folder,
    program,
    transcript: transcript !== null,
    changedCredentials: changedCredentials(launch, fresh),
  };
}
