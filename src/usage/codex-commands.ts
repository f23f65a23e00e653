import type { Processes } from '../platform/processes.ts';

/**
 * Codex's terminals share a server, which runs the commands of them all and is a child of the one that started it.
 * `shared` has the pids of those servers and all below them, and `byThread` those of each conversation's commands.
 */
export async function codexCommands(processes: Processes) {
  const byThread = new Map<string, number[]>();
  const threadOf = new Map<number, string | undefined>();
  for (const { pid: server, argv } of await processes.named('codex')) {
    if (!argv.includes('app-server') || !argv.some((word) => word === '--managed-daemon' || word === 'daemon'))
      continue;
    threadOf.set(server, undefined);
    for (const { pid, ppid } of await processes.descendants(server)) {
      // A command may clear its environment, or start a Codex with a thread of its own.
      const thread = threadOf.get(ppid) ?? (await processes.env(pid))?.CODEX_THREAD_ID;
      threadOf.set(pid, thread);
      if (thread) byThread.set(thread, [...(byThread.get(thread) ?? []), pid]);
    }
  }
  return { shared: new Set(threadOf.keys()), byThread };
}
