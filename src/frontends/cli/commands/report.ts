import type { Command } from 'commander';
import { define } from '../define.ts';
import { withDaemon } from '../with-daemon.ts';

export function addReportCommand(program: Command): void {
  define(
    program,
    'report <id>',
    'say which conversation a declared agent holds; for the agent or its hook to run',
    'sarkos report "$SESSION_ID"',
  ).action(async (sessionId: string) => {
    const pane = process.env.SARKOS_PANE;
    if (!pane) throw new Error('this is not a Sarkos pane: run it from an agent in one');
    await withDaemon((client) => client.request('report', { pane, pid: process.pid, sessionId }));
  });
}
