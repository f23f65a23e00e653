import type { Command } from 'commander';
import { plainLog } from '../../../projector/printable.ts';
import { findPane } from '../../../projector/views.ts';
import { jobState } from '../../pane-label.ts';
import { define, JSON_OPTION } from '../define.ts';
import { say, sayJson, sayTable, usageError, warn } from '../print.ts';
import { withDaemon } from '../with-daemon.ts';

const list = ({ pane, full, json }: { pane?: string; full?: boolean; json?: boolean }) =>
  withDaemon(async (client) => {
    const only = pane === undefined ? null : findPane(await client.request('list', {}), pane).id;
    const jobs = (await client.request('jobs', {})).filter((job) => !only || job.pane === only);
    if (json) return sayJson(jobs);
    if (!jobs.length) return say('No background jobs.');
    const rows = jobs.map((job) => [job.id, job.pane, job.name, jobState(job), full ? job.fullCommand : job.command]);
    await sayTable([['JOB', 'PANE', 'NAME', 'STATE', 'COMMAND'], ...rows]);
  });

const log = (job: string, { follow = false }: { follow?: boolean }) =>
  withDaemon(async (client) => {
    const print = (text: string) => {
      if (!text) warn('No output yet');
      process.stdout.write(process.stdout.isTTY ? plainLog(text) : text);
    };
    await client.subscribe('jobLog', { job, follow }, print).ended;
  });

async function stop(job: string | undefined, { pane }: { pane?: string }): Promise<void> {
  const which = pane === undefined ? job && { job } : !job && { pane };
  if (!which) throw usageError('give either a job or --pane: sarkos jobs stop ID, or sarkos jobs stop --pane PANE');
  const stopped = await withDaemon((client) => client.request('stopJobs', which));
  say(stopped.length ? `Stopped ${stopped.join(', ')}.` : 'That pane has no running job.');
}

export function addJobCommands(program: Command): void {
  const jobs = define(program, 'jobs', "list the agents' background commands", 'sarkos jobs', 'sarkos jobs log j3 -f')
    .enablePositionalOptions()
    .option('--pane <pane>', "only this pane's")
    .option('--full', 'show each command in full, as it was run')
    .option(...JSON_OPTION)
    .action(list);
  define(jobs, 'log <job>', "print a job's output", 'sarkos jobs log j3 -f')
    .option('-f, --follow', 'go on until the job ends')
    .action(log);
  define(jobs, 'stop [job]', "stop a job, or all of a pane's", 'sarkos jobs stop j3', 'sarkos jobs stop --pane api')
    .option('--pane <pane>', "stop all of this pane's")
    .action(stop);
}
