import type { Declaration } from '../../platform/settings.ts';
import { type Agent, NODE } from '../agent.ts';
import { type FlagTable, parseFlags, written } from '../flags.ts';
import { track } from './tracker.ts';

/** An agent that the user has described in the settings, and that reports its conversation with `sarkos report`. */
export function declared(kind: string, declaration: Declaration & { program: string; resume: string[] }): Agent {
  const { program, resume, keep_flags, keep_options, keep_env, credentials } = declaration;
  const kept: FlagTable = new Map([
    ...keep_flags.map((name) => [name, 'none'] as const),
    ...keep_options.map((name) => [name, 'one'] as const),
  ]);
  return {
    kind,
    names: [program.replace(/[^\w-]/g, '\\$&')],
    interpreters: [...NODE, 'python[\\d.]*', 'Python', 'ruby', 'perl', '(ba|da|z)?sh'],
    carried: keep_env.filter((name) => !credentials.includes(name)),
    credentials,
    withheld: [],
    paneEnv: () => ({}),
    // Any other word may be a prompt.
    parse: (args) => ({ flags: written(parseFlags(args, kept).flags.filter(({ name }) => kept.has(name))), prose: [] }),
    track: ({ args }) => track(resume, args),
    inspect: async ({ sessionId }) => ({ transcript: sessionId, liveIn: null, selfStart: null, bypass: false }),
    resume: ({ sessionId, launch }) => [
      ...(sessionId ? resume.map((word) => word.split('{id}').join(sessionId)) : []),
      ...launch.flags,
    ],
  };
}
