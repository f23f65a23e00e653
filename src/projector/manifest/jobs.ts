import type { Event } from '../../journal/events.ts';
import type { Job, Pane } from './manifest.ts';

const MAX_ENDED_JOBS = 10;
/** A shutdown signals a job and the daemon in any order, but at about the same time. */
const SAME_SHUTDOWN_MS = 10_000;

export const jobsOf = (pane: Pane): Job[] => pane.jobs ?? [];

export const runningJobs = (pane: Pane): Job[] => jobsOf(pane).filter(({ state }) => state === 'running');

function trimmed(jobs: Job[]): Job[] {
  const old = jobs.filter(({ state }) => state !== 'running').slice(0, -MAX_ENDED_JOBS);
  return jobs.filter((job) => !old.includes(job));
}

/** A pane's jobs after an event. A job is `lost` from the boot that cut it off until the next. */
export function evolveJobs(pane: Pane, event: Event): Pane {
  const each = (change: (job: Job) => Partial<Job> | false) =>
    pane.jobs ? { ...pane, jobs: pane.jobs.map((job) => ({ ...job, ...change(job) })) } : pane;
  switch (event.type) {
    case 'job.started': {
      const { job: id, kind, command, fullCommand, source, time } = event;
      const job: Job = { id, kind, command, fullCommand, source, state: 'running', exitCode: null, since: time };
      return { ...pane, jobs: trimmed([...jobsOf(pane).filter((other) => other.id !== id), job]) };
    }
    case 'job.ended': {
      const state = event.byUser ? 'stopped' : 'exited';
      return each(({ id }) => id === event.job && { state, exitCode: event.exitCode, since: event.time });
    }
    case 'stopping':
      return each(({ state, exitCode, since }) => {
        const signalled = state === 'exited' && (exitCode === null || exitCode > 128);
        return signalled && event.time - since < SAME_SHUTDOWN_MS && { state: 'running', exitCode: null };
      });
    case 'boot':
      return each(({ state }) =>
        state === 'running' ? { state: 'lost', since: event.time } : state === 'lost' && { state: 'stopped' },
      );
    default:
      return pane;
  }
}

/** Names the jobs that the last restart cut off, if any. */
export function lostJobsNote(pane: Pane): string | undefined {
  const lost = jobsOf(pane).filter(({ state }) => state === 'lost');
  return lost.length ? `background jobs lost: ${lost.map(({ id, command }) => command || id).join(', ')}` : undefined;
}
