import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { REOPENED } from '../../../platform/terminals.ts';
import { findPane } from '../../../projector/views.ts';
import type { Client } from '../../../protocol/client.ts';
import { define } from '../define.ts';
import { folderFrom } from '../options.ts';
import { acknowledged, say, usageError } from '../print.ts';

async function openWindow(choose: (client: Client) => Promise<string>): Promise<void> {
  if (!process.stdin.isTTY || !process.stdout.isTTY) {
    throw new Error('this needs a terminal: from a script, use "sarkos start", "new", "send" and "capture"');
  }
  const [{ Window }, { attach }] = await Promise.all([import('../../window.ts'), import('../../tui/attach.ts')]);
  const window = new Window();
  let pane: string | undefined;
  const reason = await window.run(async (client) => {
    pane ??= await choose(client);
    if (!window.notice) window.notify((await import('../../offer-setup.ts')).setupOffer());
    if (pane === process.env.SARKOS_PANE) throw new Error(`this is already pane ${pane}`);
    window.shows(findPane(await client.request('list', {}), pane).workspace);
    return attach(client, pane, window);
  });
  say(`[${reason}]`);
}

export function addWindowCommands(program: Command): void {
  program
    .argument('[folder]', "open this folder's workspace (default: the current folder)")
    .action((given?: string) => {
      // A workspace's folder may be on a volume that is not mounted yet.
      if (given && !existsSync(given) && !process.env[REOPENED])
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
