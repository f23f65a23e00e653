import type { Command } from 'commander';
import { findPaths } from '../../../platform/paths.ts';
import { localTime } from '../../../platform/time.ts';
import type { Status } from '../../../protocol/requests.ts';
import { findDaemon, runningDaemon } from '../../connect.ts';
import { define, JSON_OPTION } from '../define.ts';
import { say, sayJson, sayTable, warn } from '../print.ts';
import type { SetupOptions } from '../setup.ts';
import { withDaemon } from '../with-daemon.ts';

async function start(): Promise<void> {
  const { daemon, restore, problems } = await withDaemon((client) => client.request('status', {}), { start: true });
  for (const problem of problems) warn(problem);
  const left = restore ? restore.panes.length - restore.done : 0;
  const progress =
    restore && left
      ? `; ${restore.done} of ${restore.panes.length} panes are back, and "sarkos status" follows the rest`
      : '';
  say(`sarkosd ${daemon.version} is running (pid ${daemon.pid})${progress}`);
}

/** Resolves to whether there was a daemon. It needs no agreement on versions. */
async function stopDaemon(): Promise<boolean> {
  const client = await findDaemon();
  await client?.request('stop', {});
  await client?.closed;
  return client !== null;
}

async function sayStatus({ daemon, journal, restore, problems }: Status): Promise<void> {
  const health = journal.state === 'ok' ? 'ok' : `behind since ${localTime(journal.since)}: ${journal.cause}`;
  await sayTable([
    ['daemon', `running, version ${daemon.version}, pid ${daemon.pid}`],
    ['journal', `${health} (${journal.path})`],
    ...problems.map((problem) => ['problem', problem]),
    ...(restore
      ? [['restore', `${localTime(restore.time)}, ${restore.done} of ${restore.panes.length} panes done`]]
      : []),
  ]);
  await sayTable(restore?.panes.map(({ id, name, outcome, reason }) => [`  ${id}`, name, outcome, reason]) ?? []);
}

async function status({ json }: { json?: boolean }): Promise<void> {
  if (await runningDaemon()) {
    const result = await withDaemon((client) => client.request('status', {}));
    return json ? sayJson(result) : sayStatus(result);
  }
  if (json)
    sayJson({ daemon: null, journal: { state: 'closed', path: findPaths().journal }, restore: null, problems: [] });
  else say('The daemon is not running. "sarkos start" starts it and brings everything back.');
}

export function addDaemonCommands(program: Command): void {
  define(program, 'start', 'start the daemon, which brings back every pane', 'sarkos start').action(start);
  define(program, 'stop', 'stop the daemon as a shutdown would', 'sarkos stop && sarkos start').action(async () =>
    say((await stopDaemon()) ? 'Stopped. "sarkos start" brings everything back.' : 'The daemon is not running.'),
  );
  define(program, 'status', 'show the daemon, the journal and the last restore', 'sarkos status --json')
    .option(...JSON_OPTION)
    .action(status);
  define(
    program,
    'upgrade',
    'move the daemon to the installed version, once no agent is working',
    'sarkos upgrade',
  ).action(async () => (await import('../upgrade.ts')).upgrade());
  define(
    program,
    'setup',
    'start the daemon at login, after showing what that writes',
    'sarkos setup',
    'sarkos setup --undo',
  )
    .option('--yes', 'do not ask')
    .option('--undo', 'remove the login service')
    .action(async (options: SetupOptions) => (await import('../setup.ts')).setup(options));
}
