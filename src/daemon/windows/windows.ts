import { Observable, Subscription, timer } from 'rxjs';
import { messageOf } from '../../platform/files.ts';
import { leaveNotes } from '../../platform/leave-notes.ts';
import type { WindowRecord } from '../../projector/manifest/manifest.ts';
import { dueWindows } from '../../projector/manifest/windows.ts';
import type { Params } from '../../protocol/requests.ts';
import type { Daemon } from '../daemon.ts';
import type { Pty } from '../pane/pty.ts';
import { openTerminal } from './open-terminal.ts';

/** How long windows that outlived the last daemon get to come back. */
const RECONNECT_MS = 1500;
/** A shutdown can take this long to get from the desktop to the daemon: systemd waits 90 s for a process that hangs. */
const SHUTDOWN_MS = 120_000;

type Joined = { reopened: boolean; tellOfTwin(): void };

/** Records the windows that come and go, and reopens those that the last daemon had. */
export class Windows {
  private readonly joined = new Map<string, Joined>();
  /** By the window that each stands in for, unless it failed. */
  private readonly terminals = new Map<string, Pty>();
  private readonly waits = new Subscription();
  /** The windows that the last daemon had. */
  private earlier = new Set<string>();
  private oneCameBack = false;

  constructor(private readonly daemon: Daemon) {}

  private get records(): WindowRecord[] {
    return this.daemon.recorder.manifest.windows;
  }

  start(): void {
    const { paths, sameBoot, session, settings } = this.daemon;
    for (const window of leaveNotes(paths.run).list()) this.left(window);
    this.earlier = new Set(this.records.map(({ id }) => id));
    if (!this.earlier.size) return;
    this.after(sameBoot ? RECONNECT_MS : 0, () => {
      // Where one window came back the desktop has stayed up, so it was the user who closed the others.
      if (this.oneCameBack || !settings.windows.reopen) {
        for (const { id, state } of this.records) if (state === 'due') this.outlived(id);
        return;
      }
      this.waits.add(session.changed$.subscribe(() => this.reopen()));
      this.reopen();
    });
  }

  /** The window is open until the subscription ends. */
  join({ window, workspace, seat, reopened }: Params<'window'>): Observable<'twin'> {
    return new Observable((subscriber) => {
      if (this.daemon.stopping) throw new Error('the daemon is stopping');
      if (this.joined.has(window)) throw new Error('that window is already open');
      const tellOfTwin = () => subscriber.next('twin');
      this.oneCameBack ||= this.earlier.has(window);
      this.daemon.recorder.record({ type: 'window.opened', window, workspace, seat });
      this.joined.set(window, { reopened, tellOfTwin });
      const twins = this.records.filter(
        (other) => other.id !== window && other.workspace === workspace && other.seat.on === 'desktop',
      );
      if (seat.on === 'desktop' && twins.length) {
        if (reopened) tellOfTwin();
        else for (const twin of twins.map(({ id }) => this.joined.get(id))) if (twin?.reopened) twin.tellOfTwin();
      }
      return () => this.gone(window);
    });
  }

  move(window: string, workspace: string): void {
    if (!this.joined.has(window)) throw new Error('that window is not open');
    if (!this.daemon.stopping) this.daemon.recorder.record({ type: 'window.moved', window, workspace });
  }

  close(): void {
    this.waits.unsubscribe();
    for (const terminal of this.terminals.values()) terminal.close();
  }

  private gone(window: string): void {
    const { recorder, paths, session, stopping } = this.daemon;
    this.joined.delete(window);
    if (stopping) return;
    session.recheck();
    if (leaveNotes(paths.run).has(window)) {
      this.left(window);
      return;
    }
    recorder.record({ type: 'window.vanished', window });
    // An idle journal cannot show how long the machine stayed up after its last event, so that is recorded too.
    this.after(SHUTDOWN_MS, () => {
      if (this.records.some(({ id, state }) => id === window && state === 'vanished')) this.outlived(window);
    });
  }

  private left(window: string): void {
    const { recorder, paths } = this.daemon;
    if (this.records.some(({ id }) => id === window)) recorder.record({ type: 'window.left', window });
    void recorder.journal.sync().then((synced) => synced && leaveNotes(paths.run).remove(window));
  }

  private outlived(window: string): void {
    this.daemon.recorder.record({ type: 'window.outlived', window });
  }

  /** A terminal that fails is tried again when the display changes. */
  private reopen(): void {
    const { recorder, session, log } = this.daemon;
    if (process.platform !== 'darwin' && !session.onDesktop) return;
    for (const window of dueWindows(recorder.manifest)) {
      if (this.terminals.has(window.id)) continue;
      const failed = (why: string) => log(`the window on ${window.workspace} was not reopened: ${why}`);
      const exit = (code: number) => {
        if (!code || !this.records.some(({ id }) => id === window.id)) return;
        this.terminals.delete(window.id);
        failed(`its terminal exited with status ${code}`);
      };
      try {
        this.terminals.set(window.id, openTerminal(window, this.daemon, exit));
      } catch (error) {
        failed(messageOf(error));
      }
    }
  }

  private after(ms: number, act: () => void): void {
    this.waits.add(timer(ms).subscribe(act));
  }
}
