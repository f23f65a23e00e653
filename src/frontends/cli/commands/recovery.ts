import type { Command } from 'commander';
import { localTime } from '../../../platform/time.ts';
import { paneIn } from '../../../projector/manifest/manifest.ts';
import type { Client } from '../../../protocol/client.ts';
import type { Point } from '../../../protocol/requests.ts';
import { runningDaemon } from '../../connect.ts';
import { define, JSON_OPTION } from '../define.ts';
import { parsePoint } from '../options.ts';
import { acknowledged, say, sayJson, sayTable, shortPath } from '../print.ts';
import { withDaemon } from '../with-daemon.ts';

/** After this long, the command returns and the resume goes on. */
const FOLLOW_MS = 30_000;

/** Waits for a resume's outcome. It throws the reason if the conversation did not come back. */
async function followResume(client: Client, id: string): Promise<void> {
  // In the pane itself, the resume can only begin when this command has ended.
  if (id === process.env.SARKOS_PANE) return;
  let failure: string | undefined;
  const subscription = client.subscribe('state', {}, ({ manifest }) => {
    const { agent, restore } = paneIn(manifest, id) ?? {};
    if (agent && restore?.outcome === 'resuming' && !(agent.state === 'live' && agent.activity === 'waiting')) return;
    if (agent && agent.state !== 'live') failure = `${id} was not resumed: ${restore?.reason ?? agent.state}`;
    subscription.cancel();
  });
  const timer = setTimeout(subscription.cancel, FOLLOW_MS);
  await subscription.ended.finally(() => clearTimeout(timer));
  if (failure) throw new Error(failure);
}

async function history({ json }: { json?: boolean }): Promise<void> {
  const all = (await runningDaemon())
    ? await withDaemon((client) => client.request('history', {}))
    : await (await import('../journal/offline.ts')).storedHistory();
  const rows = all.map(({ sessionId, kind, launch, title, state, endedAt, pane, paneName, candidates }) => {
    return { sessionId, kind, cwd: launch.cwd, title, state, endedAt, pane, name: paneName, candidates };
  });
  if (json) return sayJson(rows);
  if (!rows.length) return say('No conversations yet.');
  await sayTable([
    ['CONVERSATION', 'AGENT', 'PANE', 'FOLDER', 'STATE', 'TITLE'],
    ...rows.map(({ sessionId, candidates, kind, name, cwd, state, endedAt, title }) => [
      sessionId ?? (candidates?.join(' or ') || 'unknown'),
      kind,
      name,
      shortPath(cwd),
      endedAt ? `${state} ${localTime(endedAt).slice(0, 16)}` : state,
      title,
    ]),
  ]);
}

async function restore({ at, dryRun = false, json }: { at?: Point; dryRun?: boolean; json?: boolean }): Promise<void> {
  // A dry run must not start the daemon, which would restore everything.
  const { steps, ...done } =
    dryRun && !(await runningDaemon())
      ? await (await import('../journal/offline.ts')).storedPlan(at)
      : await withDaemon((client) => client.request('reopen', { at, dryRun }), { start: true });
  acknowledged(done);
  if (json) return sayJson(steps);
  if (!steps.length)
    return say('Nothing that was open then is missing now. "sarkos doctor" says what a restart would do.');
  const verbs = { reopen: 'reopen', resume: 'resume in', new: 'new pane for' };
  await sayTable(
    steps.map(({ action, id, name, cwd, kind, sessionId }) => [
      `${dryRun ? 'would ' : ''}${verbs[action]}`,
      id,
      name,
      shortPath(cwd),
      kind ? `${kind} ${sessionId ?? ''}` : 'shell',
    ]),
  );
}

export function addRecoveryCommands(program: Command): void {
  define(program, 'history', 'list every conversation, and how it ended', 'sarkos history')
    .option(...JSON_OPTION)
    .action(history);

  define(
    program,
    'resume <pane|conversation>',
    "bring back a held, sleeping, failed or past conversation, and print its pane's id",
    'sarkos resume api',
    'sarkos resume 0f3c2a9e',
  )
    .option('--choose <id>', 'which conversation, where the pane had several candidates')
    .option('--force', 'even without the sandbox or credentials that it ran with, or with a bypass that stays on')
    .action((wanted: string, options: { choose?: string; force?: boolean }) =>
      withDaemon(async (client) => {
        const id = acknowledged(await client.request('resume', { wanted, ...options }));
        await followResume(client, id);
        say(id);
      }),
    );

  define(
    program,
    'sleep <pane...>',
    'end agents to free their memory, and keep their conversations',
    'sarkos sleep api web',
  ).action((panes: string[]) =>
    withDaemon(async (client) => {
      for (const pane of panes) acknowledged(await client.request('sleep', { pane }));
    }),
  );

  define(
    program,
    'restart <pane...>',
    'end agents and resume them at once, as after an upgrade',
    'sarkos restart api',
  ).action((panes: string[]) =>
    withDaemon(async (client) => {
      const ids: string[] = [];
      for (const pane of panes) ids.push(acknowledged(await client.request('restart', { pane })));
      for (const id of ids) await followResume(client, id);
    }),
  );

  define(
    program,
    'restore',
    'reopen what was open at some point and is missing now',
    'sarkos restore --at 2h --dry-run',
    'sarkos restore --at 14:30',
  )
    .option('--at <seq|time>', 'the point (default: just before the daemon last started)', parsePoint)
    .option('--dry-run', 'print the plan, and change nothing')
    .option(...JSON_OPTION)
    .action(restore);

  define(
    define(program, 'import', 'take over the sessions of another program', 'sarkos import tmux'),
    'tmux [save-file]',
    'take over a tmux-resurrect save (default: the latest), and resume its agents',
    'sarkos import tmux',
    'sarkos import tmux ~/.tmux/resurrect/last',
  )
    .option(...JSON_OPTION)
    .action(async (file: string | undefined, options: { json?: boolean }) =>
      (await import('../import/import-tmux.ts')).importTmux(file, options),
    );

  define(program, 'doctor', 'check each thing that a restore depends on', 'sarkos doctor')
    .option(...JSON_OPTION)
    .action(async (options: { json?: boolean }) => (await import('../doctor.ts')).doctor(options));
}
