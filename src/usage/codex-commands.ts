import type { Processes } from '../platform/processes.ts';

/** The pids of the commands that Codex's shared servers run, by conversation. They are in no pane's process tree. */
export async function codexCommands(processes: Processes): Promise<Map<string, number[]>> {
  const byThread = new Map<string, number[]>();
  const threadOf = new Map<number, string | undefined>();
  for (const server of await processes.named('codex')) {
    if (!server.argv.includes('app-server')) continue;
    for (const { pid, ppid } of await processes.descendants(server.pid)) {
      // A command may clear its environment, or start a Codex with a thread of its own.
      const thread = threadOf.get(ppid) ?? (await processes.env(pid))?.CODEX_THREAD_ID;
      threadOf.set(pid, thread);
      if (thread) byThread.set(thread, [...(byThread.get(thread) ?? []), pid]);
    }
  }
  return byThread;
}
