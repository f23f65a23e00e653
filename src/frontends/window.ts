import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, unlessAbsent } from '../platform/files.ts';
import { leaveNotes } from '../platform/leave-notes.ts';
import { findPaths } from '../platform/paths.ts';
import type { Env } from '../platform/processes.ts';
import { isOverSsh } from '../platform/session.ts';
import { REOPENED, terminalIn } from '../platform/terminals.ts';
import { printable } from '../projector/printable.ts';
import type { Client, Subscription } from '../protocol/client.ts';
import type { Params } from '../protocol/requests.ts';
import { findDaemon, runningDaemon, versionNotice } from './connect.ts';
import { shareSession } from './share-session.ts';
import { startDaemon } from './start-daemon.ts';
import { terminalNotice } from './terminal-notice.ts';

/**
 * Draws on the terminal for as long as one connection lasts, and is called again with the next. It resolves, with the
 * reason, when the user is done with the window. It rejects when the connection closes, which is also how the window
 * ends it. Either way it gives the terminal back as it was.
 */
export type View = (client: Client) => Promise<string>;

const SIGNALS = ['SIGTERM', 'SIGHUP', 'SIGINT'] as const;
const RECONNECT_MS = 200;
/** A second window later than this is the user's doing, and not the desktop's. */
const TWIN_MS = 300_000;
const WAITING = '[waiting for the daemon: "sarkos start" starts it, and Ctrl-C leaves]';

function seatOf(env: Env): Params<'window'>['seat'] {
  const hasDesktop = process.platform === 'darwin' || env.DISPLAY || env.WAYLAND_DISPLAY;
  const local = hasDesktop ? 'desktop' : 'console';
  return { on: env.SARKOS_PANE ? 'pane' : isOverSsh(env) ? 'ssh' : local, ...terminalIn(env) };
}

/** The life of a window, whatever it draws: it tells the daemon where it is, outlasts the daemon, and says how it ended. */
export class Window {
  /** One printable line that the view should show without taking any key for it. */
  notice: string | null = null;
  /** The view sets this, to hear that `notice` has changed. */
  onNotice: (() => void) | null = null;
  private readonly id = randomUUID();
  private readonly reopened = Boolean(process.env[REOPENED]);
  private readonly seat = seatOf(process.env);
  /** A terminal reports only changes of focus. One that the user opened has it, and one that Sarkos opened may not. */
  private hasFocus = !this.reopened;
  private shown: string[] = [];
  private attention: { panes: string; held: Subscription } | null = null;
  private client: Client | null = null;
  /** What the daemon on this connection has been told. */
  private workspace: string | null = null;
  private registered = false;
  private used = false;
  private ending: { reason: string; left: boolean } | null = null;

  /** Resolves to why the window ended. */
  async run(view: View): Promise<string> {
    // A daemon is started only by the user's own command: one that has gone since may have been stopped on purpose.
    let first = await keepingKeys(async () => (await findDaemon()) ?? (this.reopened ? null : startDaemon()));
    const vanish = (signal: string) => this.end(signal, false);
    for (const name of SIGNALS) process.once(name, vanish);
    try {
      for (; !this.ending; first = null) {
        const client = first ?? (await this.waitForDaemon());
        if (client) await this.show(client, view);
      }
      return this.ending.reason;
    } finally {
      for (const name of SIGNALS) process.off(name, vanish);
      this.client?.close();
    }
  }

  /** The view calls this as it starts on each connection, and whenever it turns to other panes. */
  shows(workspace: string, panes: string[]): void {
    const { client, id: window, seat, reopened } = this;
    this.shown = panes;
    this.attend();
    if (!client || workspace === this.workspace) return;
    const told = this.workspace
      ? client.request('moveWindow', { window, workspace })
      : client.subscribe('window', { window, workspace, seat, reopened }, () => this.giveWay()).ended;
    told.catch((error) => this.report(client, error));
    this.workspace = workspace;
    this.registered = true;
  }

  /** The view calls this when its terminal gains or loses the focus. */
  focused(hasFocus: boolean): void {
    this.hasFocus = hasFocus;
    this.attend();
  }

  /** The view calls this when the user types or clicks. The first key takes the notice away. */
  typed(): void {
    this.used = true;
    if (!this.hasFocus) this.focused(true);
    if (this.notice) this.notify(null);
  }

  /** It may be called before `run`. */
  notify(text: string | null): void {
    this.notice = text && printable(text);
    this.onNotice?.();
  }

  private async show(client: Client, view: View): Promise<void> {
    [this.client, this.workspace, this.attention] = [client, null, null];
    try {
      const notice = versionNotice(client);
      if (notice) this.notify(notice);
      await shareSession(client).catch((error) => this.report(client, error));
      this.passNoticesOn(client);
      if (!this.ending) this.end(await view(client), true);
    } catch (error) {
      if (this.ending || !(await isServing(client))) return;
      this.end(messageOf(error), false);
      throw error;
    } finally {
      this.onNotice = null;
      client.close();
    }
  }

  /** Tells the daemon which panes the user is looking at: it sends no notice of those, and counts them as seen. */
  private attend(): void {
    const { client, attention: before } = this;
    const panes = this.hasFocus ? this.shown : [];
    if (!client || panes.join() === (before?.panes ?? '')) return;
    const held = panes.length ? client.subscribe('attention', { panes }, () => undefined) : null;
    held?.ended.catch((error) => this.report(client, error));
    this.attention = held && { panes: panes.join(), held };
    before?.held.cancel();
  }

  /** The daemon shows notices on the desktop, which a user at any other seat does not see. */
  private passNoticesOn(client: Client): void {
    if (this.seat.on !== 'ssh' && this.seat.on !== 'console') return;
    client
      .subscribe('notices', {}, (notice) => process.stdout.write(terminalNotice(notice, process.env)))
      .ended.catch((error) => this.report(client, error));
  }

  /** Keys typed meanwhile are dropped: they were meant for a program that may not be there afterwards. */
  private async waitForDaemon(): Promise<Client | null> {
    const { stdin, stdout } = process;
    const listen = (data: Buffer) => {
      if (data.includes(0x03) || data.includes(0x1c)) this.end('detached', true);
    };
    stdin.setRawMode(true).on('data', listen).resume();
    stdout.write(`\x1b[?7l${WAITING}\x1b[?7h`);
    try {
      for (; !this.ending; await sleep(RECONNECT_MS)) {
        const client = await findDaemon();
        if (client) return client;
      }
      return null;
    } finally {
      stdout.write('\r\x1b[K');
      stdin.off('data', listen).setRawMode(!this.ending).pause();
    }
  }

  /** Of two windows, the one that Sarkos opened goes, because the desktop's has the place and size that it had before. */
  private giveWay(): void {
    if (!this.used && performance.now() < TWIN_MS) this.end('this workspace has another window', true);
  }

  private report(client: Client, error: unknown): void {
    if (client.socket.writable) this.notify(messageOf(error));
  }

  private end(reason: string, left: boolean): void {
    if (this.ending) return;
    this.ending = { reason, left };
    if (left && this.registered) unlessAbsent(() => leaveNotes(findPaths().run).write(this.id));
    this.client?.close();
  }
}

/** Keeps what is typed during some work for the view, except that Ctrl-C interrupts as it would any command. */
async function keepingKeys<T>(work: () => Promise<T>): Promise<T> {
  const { stdin } = process;
  const typed: Buffer[] = [];
  const listen = (data: Buffer) => {
    if (data.includes(0x03)) process.kill(process.pid, 'SIGINT');
    typed.push(data);
  };
  stdin.on('data', listen);
  try {
    return await work();
  } finally {
    stdin.off('data', listen).pause().unshift(Buffer.concat(typed));
  }
}

/** A daemon that is stopping refuses requests and new connections for a while before it closes the old ones. */
async function isServing({ daemon }: Client): Promise<boolean> {
  return (await runningDaemon())?.pid === daemon.pid;
}
