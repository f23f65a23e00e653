import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { machine } from '../../../platform/machine.ts';
import { findPaths } from '../../../platform/paths.ts';
import { REOPENED } from '../../../platform/terminals.ts';
import { findPane } from '../../../projector/views.ts';
import type { ChoosePane } from '../../tui/open.ts';
import { define } from '../define.ts';
import { folderFrom } from '../options.ts';
import { say, usageError } from '../print.ts';
import { withDaemon } from '../with-daemon.ts';

/** The pane whose terminal this is. The variables alone do not say: a terminal started from a pane inherits them. */
async function enclosingPane(): Promise<string | undefined> {
  const { SARKOS_PANE: pane, SARKOS_PANE_PID: shell, SARKOS_SOCKET: socket } = process.env;
  if (!pane || socket !== findPaths().socket) return undefined;
  const [own, theirs] = await Promise.all([process.pid, Number(shell)].map((pid) => machine.processes.get(pid)));
  return own?.tpgid === theirs?.tpgid ? pane : undefined;
}

async function openWindow(choose: ChoosePane): Promise<void> {
  const from = await enclosingPane();
  if (from)
    return withDaemon(async (client) => void (await client.request('show', { from, pane: await choose(client) })));
  if (!process.stdin.isTTY || !process.stdout.isTTY) {
    throw new Error('this needs a terminal: from a script, use "sarkos start", "new", "send" and "capture"');
  }
  // Keys may come before the first paint, and a terminal in line mode would take the prefix for SIGQUIT.
  process.stdin.setRawMode(true);
  say(`[${await (await import('../../tui/open.ts')).openTui(choose)}]`);
}

export function addWindowCommands(program: Command): void {
  program
    .argument('[folder]', "open this folder's workspace (default: the current folder)")
    .action((given?: string) => {
      // A workspace's folder may be on a volume that is not mounted yet.
      if (given && !existsSync(given) && !process.env[REOPENED]) {
        throw usageError(`"${given}" is neither a command nor a folder: see "sarkos --help"`);
      }
      return openWindow(
        async (client, size) => (await client.request('workspace', { folder: folderFrom(given), size })).pane,
      );
    });

  define(program, 'attach <pane>', 'open the workspace with this pane focused', 'sarkos attach api').action(
    (pane: string) => openWindow(async (client) => findPane(await client.request('list', {}), pane).id),
  );
}
