import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { findPane } from '../../../projector/views.ts';
import type { Client } from '../../../protocol/client.ts';
import { define } from '../define.ts';
import { folderFrom } from '../options.ts';
import { acknowledged, say, usageError } from '../print.ts';
import { withDaemon } from '../with-daemon.ts';

async function openWindow(choose: (client: Client) => Promise<string>): Promise<void> {
  if (!process.stdin.isTTY || !process.stdout.isTTY) {
    throw new Error('this needs a terminal: from a script, use "sarkos start", "new", "send" and "capture"');
  }
  await withDaemon(
    async (client) => {
      const pane = await choose(client);
      if (pane === process.env.SARKOS_PANE) throw new Error(`this is already pane ${pane}`);
      say(`[${await (await import('../../tui/attach.ts')).attach(client, pane)}]`);
    },
    { start: true },
  );
}

export function addWindowCommands(program: Command): void {
  program
    .argument('[folder]', "open this folder's workspace (default: the current folder)")
    .action((given?: string) => {
      if (given && !existsSync(given))
        throw usageError(`"${given}" is neither a command nor a folder: see "sarkos --help"`);
      const cwd = folderFrom(given);
      return openWindow(async (client) => {
        const existing = (await client.request('list', {})).find(({ workspace }) => workspace === cwd);
        return existing?.id ?? acknowledged(await client.request('open', { cwd }));
      });
    });

  define(program, 'attach <pane>', 'show a pane in this terminal; Ctrl-\\ detaches', 'sarkos attach api').action(
    (pane: string) => openWindow(async (client) => findPane(await client.request('list', {}), pane).id),
  );
}
