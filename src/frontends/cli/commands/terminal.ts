import { type Command, Option } from 'commander';
import { define, JSON_OPTION } from '../define.ts';
import { sayJson, sayTable, warn } from '../print.ts';
import { withDaemon } from '../with-daemon.ts';

export function addTerminalCommands(program: Command): void {
  define(
    program,
    'send <pane> <text>',
    'type text into a pane',
    "sarkos send api 'npm test' --enter",
    'sarkos send api -- --text-with-dashes',
  )
    .allowUnknownOption()
    .option('--enter', 'press Enter after it')
    .action(async (pane: string, text: string, { enter }: { enter?: boolean }) => {
      await withDaemon((client) => client.request('input', { pane, data: Buffer.from(text), enter }));
    });

  define(
    program,
    'keys <pane> <key...>',
    'press keys, named as in tmux',
    'sarkos keys api C-c',
    'sarkos keys api Up Enter',
  ).action(async (pane: string, keys: string[]) => {
    await withDaemon((client) => client.request('keys', { pane, keys }));
  });

  define(
    program,
    'capture <pane>',
    "print a pane's screen",
    'sarkos capture api',
    'sarkos capture api --history --ansi | less -R',
  )
    .option('--history', 'print the scrollback first, with wrapped lines joined')
    .option('--ansi', 'keep colours, styles and links')
    .addOption(new Option('--at <seq>', 'the screen as it was after that event of the journal').conflicts('history'))
    .action(
      async (
        pane: string,
        { history = false, ansi = false, at }: { history?: boolean; ansi?: boolean; at?: string },
      ) => {
        if (at !== undefined) return (await import('../past-screen.ts')).printPastScreen(pane, at, ansi);
        process.stdout.write(await withDaemon((client) => client.request('capture', { pane, history, ansi })));
      },
    );

  define(
    program,
    'search <text>',
    "search every open pane's history; case matters if the text has a capital",
    'sarkos search ECONNREFUSED',
  )
    .option(...JSON_OPTION)
    .action(async (text: string, { json }: { json?: boolean }) => {
      const { hits, cut } = await withDaemon((client) => client.request('search', { text }));
      if (json) sayJson(hits);
      else await sayTable(hits.map((hit) => [hit.pane, hit.name, String(hit.line), hit.text]));
      if (cut) warn(`these are only the first ${hits.length} lines that fit: search for something longer`);
    });
}
