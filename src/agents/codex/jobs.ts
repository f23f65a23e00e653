import { join } from 'shlex';
import * as z from 'zod';
import type { Subject } from '../agent.ts';
import { type Jobs, type LogPart, MAX_LOG_BYTES, type RunningJob } from '../jobs.ts';
import { readRecords } from '../lines.ts';
import { processJob } from '../process-job.ts';
import { codexHome } from './files.ts';
import { type Ask, openSharedServer, selfStart } from './server.ts';
import { resultOf } from './steps.ts';

const Terminals = z.object({
  data: z.array(z.object({ itemId: z.string(), processId: z.string(), command: z.string() })),
});
const Delta = z.object({ itemId: z.string(), delta: z.string() });
const Stored = z.object({
  payload: z.union([
    z.object({ item: z.object({ aggregated_output: z.string(), exit_code: z.number().nullable() }) }),
    z.object({ output: z.string() }),
  ]),
});

/** The end of a growing log. */
class Tail {
  private parts: Buffer[] = [];
  private start = 0;
  private end = 0;

  add(text: string): void {
    const part = Buffer.from(text);
    this.parts.push(part);
    this.end += part.length;
    if (this.end - this.start < 2 * MAX_LOG_BYTES) return;
    this.parts = [this.read(0).bytes];
    this.start = this.end - MAX_LOG_BYTES;
  }

  read = (from: number): LogPart => {
    if (this.parts.length !== 1) this.parts = [Buffer.concat(this.parts)];
    const skipped = Math.max(from, this.end - MAX_LOG_BYTES, this.start) - this.start;
    return { bytes: (this.parts[0] as Buffer).subarray(skipped), end: this.end };
  };
}

const terminalOf = async (ask: Ask, threadId: string, call: string) =>
  (await ask('thread/backgroundTerminals/list', { threadId }, Terminals))?.data.find(({ itemId }) => itemId === call);

async function inSharedServer(home: string, threadId: string, call: string, tail: Tail): Promise<RunningJob | null> {
  const server = await openSharedServer(home, (method, params) => {
    const news = method === 'item/commandExecution/outputDelta' ? Delta.safeParse(params).data : undefined;
    if (news?.itemId === call) tail.add(news.delta);
  });
  if (!server) return null;
  const { ask, close, isOpen } = server;
  try {
    const terminal = await terminalOf(ask, threadId, call);
    if (!terminal) {
      close();
      return null;
    }
    // Output is sent only to those who have resumed the thread, and a resume would set off a goal or a queue.
    if ((await selfStart(ask, threadId)) === null)
      await ask('thread/resume', { threadId, excludeTurns: true }, z.unknown());
    return {
      fullCommand: terminal.command,
      isRunning: async () => isOpen() && (await terminalOf(ask, threadId, call)) !== undefined,
      async stop() {
        await ask('thread/backgroundTerminals/terminate', { threadId, processId: terminal.processId }, z.unknown());
        if (await terminalOf(ask, threadId, call)) throw new Error('Codex did not end it');
      },
      close,
    };
  } catch (error) {
    close();
    throw error;
  }
}

async function inOwnProcess({ process, processes }: Subject, call: string): Promise<RunningJob | null> {
  for (const child of await processes.descendants(process.pid)) {
    if ((await processes.env(child.pid))?.CODEX_TOOL_CALL_ID !== call) continue;
    const shell = child.argv.findLastIndex((word) => /^-l?c$/.test(word)) - 1;
    return { ...processJob(child, processes), ...(shell >= 0 && { fullCommand: join(child.argv.slice(shell)) }) };
  }
  return null;
}

/** A job's key is the id of its tool call. The rollout has its first output, and all of it once it has ended. */
export const jobs: Jobs = {
  async attach({ key, output }, sessionId, subject) {
    const tail = new Tail();
    tail.add(output);
    const home = codexHome(subject.env, subject.launch.cwd);
    // In this order, since the shared server is a descendant of the terminal that started it.
    const job = (await inSharedServer(home, sessionId, key, tail)) ?? (await inOwnProcess(subject, key));
    return job && { ...job, output: tail.read };
  },

  async stored({ key, transcript, offset }, from) {
    let found: { text: string; exitCode: number | null } | undefined;
    const visit = (record: unknown) => {
      const payload = Stored.safeParse(record).data?.payload;
      if (!payload) return false;
      const isEnd = 'item' in payload;
      found = isEnd
        ? { text: payload.item.aggregated_output, exitCode: payload.item.exit_code }
        : { text: resultOf(payload.output).output, exitCode: null };
      return isEnd;
    };
    await readRecords(transcript, new RegExp(`^.{0,400}"(call_)?id":"${key}"`), visit, offset);
    if (!found) return null;
    const tail = new Tail();
    tail.add(found.text);
    // It gives -1 for a command that was killed.
    return { ...tail.read(from), exitCode: found.exitCode === -1 ? null : found.exitCode };
  },
};
