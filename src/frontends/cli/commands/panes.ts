import type { Command } from 'commander';
import type { PaneView } from '../../../projector/views.ts';
import { detailsOf, remarkOn, runningIn } from '../../pane-label.ts';
import { define, JSON_OPTION } from '../define.ts';
import { folderFrom, parseSize } from '../options.ts';
import { acknowledged, say, sayJson, sayTable, shortPath, usageError } from '../print.ts';
import { withDaemon } from '../with-daemon.ts';

type Opening = { name?: string; cwd?: string; private?: boolean; rerun?: boolean };

const withOpeningOptions = (command: Command) =>
  command
    .option('--name <name>', "the pane's name (default: its folder's)")
    .option('--cwd <folder>', 'the folder to start in')
    .option('--private', 'keep its output, command lines and titles off the disk')
    .option('--rerun', 'run the command again after a restart');

function opening({ name, cwd, private: isPrivate, rerun }: Opening, command: string[]) {
  if (rerun && !command.length) throw usageError('--rerun needs a command: sarkos new --rerun -- COMMAND');
  return {
    name,
    cwd: cwd && folderFrom(cwd),
    private: isPrivate,
    rerun,
    command: command.length ? command : undefined,
  };
}

const rowOf = (pane: PaneView) => [
  pane.id,
  pane.name,
  shortPath(pane.cwd),
  runningIn(pane),
  [pane.agent?.status ?? [], detailsOf(pane)].flat().join(', '),
  remarkOn(pane),
];

export function addPaneCommands(program: Command): void {
  withOpeningOptions(
    define(
      program,
      'new [command...]',
      "open a tab, and print its pane's id",
      'sarkos new --name api --cwd ~/src/api',
      'sarkos new --rerun -- npm run dev',
    ),
  )
    .option('--size <COLSxROWS>', 'its size until a window shows it (default: 120x40)', parseSize)
    .passThroughOptions()
    .action(async (command: string[], options: Opening & { size?: { cols: number; rows: number } }) => {
      const near = options.cwd ? undefined : process.env.SARKOS_PANE;
      const params = { ...opening(options, command), cwd: folderFrom(options.cwd), size: options.size, near };
      say(acknowledged(await withDaemon((client) => client.request('open', params), { start: true })));
    });

  withOpeningOptions(
    define(
      program,
      'split <pane> [command...]',
      "split a pane, and print the new pane's id",
      'sarkos split api --down --name logs -- tail -f log',
    ),
  )
    .option('--down', 'put the new pane below')
    .option('--right', 'put it on the right (the default)')
    .action(async (pane: string, command: string[], options: Opening & { down?: boolean }) => {
      const params = {
        ...opening(options, command),
        pane,
        direction: options.down ? ('down' as const) : ('right' as const),
      };
      say(acknowledged(await withDaemon((client) => client.request('split', params))));
    });

  define(
    program,
    'rename <pane> <name>',
    'rename a pane, its tab or its workspace',
    'sarkos rename p3 api',
    'sarkos rename api backend --tab',
  )
    .option('--tab', "rename the pane's tab")
    .option('--workspace', "rename the pane's workspace")
    .action(async (pane: string, name: string, options: { tab?: boolean; workspace?: boolean }) => {
      const target = options.workspace ? 'workspace' : options.tab ? 'tab' : 'pane';
      acknowledged(await withDaemon((client) => client.request('rename', { pane, name, target })));
    });

  define(program, 'close <pane...>', 'close panes, and end what runs in them', 'sarkos close api').action(
    (panes: string[]) =>
      withDaemon(async (client) => {
        for (const pane of panes) acknowledged(await client.request('close', { pane }));
      }),
  );

  define(program, 'ls', 'list the panes', 'sarkos ls', "sarkos ls --json | jq '.[].agent.sessionId'")
    .option(...JSON_OPTION)
    .action(async ({ json }: { json?: boolean }) => {
      const panes = await withDaemon((client) => client.request('list', {}));
      if (json) sayJson(panes);
      else if (!panes.length) say('No panes. "sarkos new" opens one.');
      else await sayTable([['ID', 'NAME', 'FOLDER', 'RUNNING', 'STATUS', 'NOTE'], ...panes.map(rowOf)]);
    });
}
