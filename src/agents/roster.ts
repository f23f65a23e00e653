import type { Settings } from '../platform/settings.ts';
import type { Agent } from './agent.ts';
import { declared } from './declared/index.ts';
import { agents, builtIn } from './index.ts';

/** The agents as the settings have them. */
export type Roster = {
  /** Those that are turned off too: their command lines must still be told from other programs'. */
  known: Agent[];
  followed: Agent[];
  problems: string[];
  /** The agent that can resume a conversation of this kind, or why there is none. */
  lookUp(kind: string): Agent | string;
};

export function rosterOf(settings: Settings['agents']): Roster {
  const known = [...agents];
  const problems: string[] = [];
  for (const [kind, { program, resume, ...rest }] of Object.entries(settings)) {
    if (builtIn(kind)) {
      if (program || resume) problems.push(`agents.${kind}: this agent is built in, and takes only "enabled"`);
    } else if (program && resume) known.push(declared(kind, { ...rest, program, resume }));
    else problems.push(`agents.${kind}: expected both "program" and "resume"`);
  }
  const isOff = (kind: string) => settings[kind]?.enabled === false;
  const followed = known.filter(({ kind }) => !isOff(kind));
  const whyNot = (kind: string) =>
    `${kind} is ${isOff(kind) ? 'turned off' : 'not declared'} in the settings: mend [agents.${kind}] there, then stop and start Sarkos`;
  return { known, followed, problems, lookUp: (kind) => followed.find((agent) => agent.kind === kind) ?? whyNot(kind) };
}
