import { setTimeout as sleep } from 'node:timers/promises';
import { Observable } from 'rxjs';
import { messageOf } from '../../platform/files.ts';
import { runningJobs } from '../../projector/manifest/jobs.ts';
import { listJobs } from '../../projector/views.ts';
import type { Params } from '../../protocol/requests.ts';
import type { Daemon } from '../daemon.ts';
import { target } from './changes.ts';
import type { Handlers, Peer } from './connection.ts';

const LOG_POLL_MS = 200;

export const jobHandlers = (daemon: Daemon) =>
  ({
    jobs: () => listJobs(daemon.recorder.manifest),

    async stopJobs(which) {
      const ids = 'job' in which ? [which.job] : runningJobs(target(daemon, which.pane)).map(({ id }) => id);
      const results = await Promise.allSettled(ids.map((id) => daemon.jobs.stop(id)));
      const failures = results.flatMap((result) => (result.status === 'rejected' ? messageOf(result.reason) : []));
      if (failures.length) throw new Error(failures.join('; '));
      return ids;
    },
  }) satisfies Partial<Handlers>;

export const followLog = (daemon: Daemon, { job, follow }: Params<'jobLog'>, peer: Peer): Observable<string> =>
  new Observable((viewer) => {
    const read = daemon.jobs.reader(job);
    const decoder = new TextDecoder();
    const pump = async () => {
      for (let first = true; !viewer.closed; first = false) {
        const { bytes, isLast } = await read();
        if (first || bytes.length) viewer.next(decoder.decode(bytes, { stream: true }));
        if (isLast || !follow) return viewer.complete();
        await Promise.all([sleep(LOG_POLL_MS), peer.drained()]);
      }
    };
    pump().catch((error) => viewer.error(error));
  });
