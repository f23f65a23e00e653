import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export type Kind = 'claude' | 'codex';
const SCRIPTS = { claude: 'anthropic-messages.mjs', codex: 'openai-responses.mjs', gemini: 'gemini-content.mjs' };

/** A stand-in model server on loopback. Its request log is the judge of what an agent holds. */
export class Model {
  private constructor(
    private readonly child: ChildProcess,
    private readonly log: string,
    readonly url: string,
  ) {}

  static async start(kind: keyof typeof SCRIPTS, folder: string): Promise<Model> {
    const log = join(folder, `${kind}-requests.jsonl`);
    const script = join(import.meta.dirname, '../mocks', SCRIPTS[kind]);
    const child = spawn(process.execPath, [script, '0', log], {
      env: { MOCK_FULL: '1' },
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const [line] = await once(child.stdout, 'data');
    return new Model(child, log, `http://${String(line).trim().split(' ').pop()}`);
  }

  /** Each call of the model, as the JSON text of its request. */
  requests(): string[] {
    const lines = existsSync(this.log) ? readFileSync(this.log, 'utf8').split('\n').slice(0, -1) : [];
    return lines.filter((line) => line.includes('"method":"POST"'));
  }

  /** The latest turn that has this text, leaving out side requests such as the one for a title. */
  turnWith(text: string): string | undefined {
    return this.requests().findLast((line) => {
      if (!line.includes(text)) return false;
      const { main, prompt } = JSON.parse(line);
      return main ?? prompt.startsWith(text.slice(0, 200));
    });
  }

  /** While frozen, it answers no request. */
  freeze(frozen: boolean): void {
    this.child.kill(frozen ? 'SIGSTOP' : 'SIGCONT');
  }

  stop(): void {
    this.child.kill('SIGKILL');
  }
}
