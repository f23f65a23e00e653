import type { Agent } from './agent.ts';
import { claude } from './claude/index.ts';
import { codex } from './codex/index.ts';
import { copilot } from './copilot/index.ts';
import { gemini } from './gemini/index.ts';
import { opencode } from './opencode/index.ts';

/** The agents that Sarkos knows without being told. */
export const agents: Agent[] = [claude, codex, gemini, opencode, copilot];

export const builtIn = (kind: string): Agent | undefined => agents.find((agent) => agent.kind === kind);
