import { buffer, delay, filter, map, mergeMap, type Observable, share, throttleTime } from 'rxjs';
import type { Event, EventOf } from '../../journal/events.ts';
import { notify } from '../../platform/notify.ts';
import { type Notice, noticeOf } from '../../projector/notice.ts';
import { printable } from '../../projector/printable.ts';
import type { Daemon } from '../daemon.ts';
import { loginEnv } from '../pane/shell.ts';

/** News that comes within this long of the first is merged with it. */
const BURST_MS = 2000;

const isNews = (event: Event): event is EventOf<'agent.activity' | 'agent.exited'> =>
  event.type === 'agent.exited' ||
  (event.type === 'agent.activity' && (event.finished || event.activity === 'waiting' || event.activity === 'error'));

/** Notifications, made from events as they are recorded. A replay records none, so it sends none. */
export function notices(daemon: Daemon): Observable<Notice> {
  const { recorder, attention, settings } = daemon;
  const changed$ = recorder.events$.pipe(
    mergeMap((event) => (isNews(event) ? [event.pane] : [])),
    filter((pane) => settings.notifications && !attention.isOn(pane)),
    share(),
  );
  return changed$.pipe(
    buffer(changed$.pipe(throttleTime(BURST_MS), delay(BURST_MS))),
    map((ids) => recorder.manifest.panes.filter(({ id }) => ids.includes(id) && !attention.isOn(id))),
    mergeMap((panes) => (daemon.stopping ? [] : [noticeOf(panes) ?? []].flat())),
    share(),
  );
}

export function showOnDesktop(daemon: Daemon): void {
  const { origin, session, log } = daemon;
  let lastFailure = '';
  daemon.notices$.subscribe(async ({ title, body }) => {
    const base = loginEnv(origin);
    const env = { ...base, ...session.env, PATH: `${origin.env.PATH ?? ''}:${base.PATH}`.replace(/^:/, '') };
    const { ok, stderr } = await notify(printable(title), printable(body), env);
    const failure = ok ? '' : (stderr.split('\n')[0] ?? '').replace(/^Command failed.*/, 'it gave no cause');
    if (failure && failure !== lastFailure) log(`a desktop notification failed: ${failure}`);
    lastFailure = failure;
  });
}
