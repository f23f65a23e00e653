import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Client } from '../../src/protocol/client.ts';
import type { World } from '../world/world.ts';

/** For each agent, a launch that runs commands unasked, and the prompts that make its mock do things. */
export const SCRIPTS = {
  claude: {
    launch: 'claude --permission-mode acceptEdits --allowedTools Bash',
    tool: 'Bash',
    run: (command: string) => `BASH: ${command}`,
    background: (command: string) => `BGBASH: ${command}`,
    delegate: (command: string) => `AGENT: BASH: ${command}`,
    slow: 'SLOW',
  },
  codex: {
    launch: 'codex --yolo',
    tool: 'exec_command',
    run: (command: string) => `RUN ${command}`,
    background: (command: string) => `BG ${command}`,
    delegate: (command: string) => `CALL multi_agent_v1/spawn_agent {"message":"RUN ${command}"}`,
    slow: 'HANG',
  },
};

/** Writes a script that goes on until the returned function is called, and then runs `after`. */
export function gate(world: World, name: string, { before = '', after = '' } = {}): () => void {
  world.write(`project/${name}`, `${before}\nuntil [ -e ${name}.open ]; do sleep 0.1; done\n${after}\n`);
  return () => void world.write(`project/${name}.open`, '');
}

export async function connect(world: World): Promise<Client> {
  const client = await Client.connect(join(world.data, 'run/socket'));
  if (!client) throw new Error('the daemon is not running');
  onTestFinished(() => client.close());
  return client;
}
