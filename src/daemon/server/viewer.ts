import { setTimeout as sleep } from 'node:timers/promises';
import { Observable } from 'rxjs';
import type { ScreenFact } from '../../journal/events.ts';
import type { Items } from '../../protocol/requests.ts';
import type { Daemon } from '../daemon.ts';
import type { Peer } from './connection.ts';

/** A viewer is sent at most this much output a frame, and may leave at most this much untaken. */
const FRAME_MS = 33;
const FRAME_BYTES = 128 << 10;
const MAX_BACKLOG_BYTES = 128 << 10;

/**
 * A pane as one viewer sees it: a snapshot, then the stream. When there is more than the viewer can take, the stream
 * is dropped and it gets snapshots at its own pace until things calm down. It never slows the pane.
 */
export const viewPane = (daemon: Daemon, id: string, peer: Peer): Observable<Items['screen']> =>
  new Observable((viewer) => {
    const { output } = daemon.pane(id);
    /** Null while streaming. While a snapshot is being made: what has come since, or `lost` if that is too much. */
    let held: ScreenFact[] | 'lost' | null = null;
    let bytes = 0;
    let frameStart = 0;

    const catchUp = async () => {
      for (let first = true; !viewer.closed; first = false) {
        [held, bytes] = ['lost', 0];
        await Promise.all([peer.drained(), first || sleep(FRAME_MS)]);
        // Streaming again now would only send a frame's worth that the next snapshot replaces.
        const isStillFlooding = bytes > FRAME_BYTES;
        output.flush();
        const since: ScreenFact[] = [];
        held = since;
        bytes = 0;
        viewer.next({ type: 'snapshot', screen: await daemon.replay.calls.snapshot(id) });
        if (held !== since || isStillFlooding) continue;
        for (const fact of since) viewer.next(fact);
        held = null;
        return;
      }
    };
    const resync = () => catchUp().catch((error) => viewer.error(error));

    const subscription = output.live$.subscribe({
      complete: () => viewer.complete(),
      next(fact) {
        if (!held && performance.now() - frameStart > FRAME_MS) [frameStart, bytes] = [performance.now(), 0];
        if (fact.type === 'output') bytes += fact.data.length;
        if (held === 'lost') return;
        if (held && bytes > FRAME_BYTES) held = 'lost';
        else if (held) held.push(fact.type === 'output' ? { ...fact, data: Buffer.from(fact.data) } : fact);
        else if (bytes > FRAME_BYTES || peer.backlog > MAX_BACKLOG_BYTES) void resync();
        else viewer.next(fact);
      },
    });
    void resync();
    daemon.restorer.focused(id);
    return subscription;
  });
