import { combineLatest, concatMap, from, tap, throttle, timer } from 'rxjs';
import type { Daemon } from '../daemon.ts';
import { target } from './changes.ts';
import type { Topics } from './connection.ts';
import { followLog } from './jobs.ts';
import { viewPane } from './viewer.ts';

const STATE_INTERVAL_MS = 20;
const MAX_EVENT_BACKLOG_BYTES = 4 << 20;

export function topics(daemon: Daemon): Topics {
  const { manifest$, events$, journal } = daemon.recorder;
  return {
    state: (_, peer) =>
      combineLatest({ manifest: manifest$, health: journal.health$, doing: daemon.doing$ }).pipe(
        throttle(() => timer(STATE_INTERVAL_MS).pipe(concatMap(() => from(peer.drained()))), { trailing: true }),
      ),
    screen: ({ pane }, peer) => viewPane(daemon, target(daemon, pane).id, peer),
    jobLog: (params, peer) => followLog(daemon, params, peer),
    attention: ({ panes }) => daemon.attention.hold(panes),
    notices: () => daemon.notices$,
    shows: () => daemon.shows$,
    window: (params) => daemon.windows.join(params),
    events: (_, peer) =>
      events$.pipe(
        tap(() => {
          if (peer.backlog > MAX_EVENT_BACKLOG_BYTES) throw new Error('events came faster than they were read');
        }),
      ),
  };
}
