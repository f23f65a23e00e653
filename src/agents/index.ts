import type { Agent } from './agent.ts';
import { claude } from './claude/index.ts';
import { codex } from './codex/index.ts';

export const agents: Agent[] = [claude, codex];

export function agentOf(kind: string): Agent {
  const agent = agents.find((each) => each.kind === kind);
  if (!agent) throw new Error(`this version of Sarkos does not know the agent "${kind}"`);
  return agent;
}
