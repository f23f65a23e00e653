import { type FSWatcher, readlinkSync, renameSync, rmSync, symlinkSync, watch, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Subject } from 'rxjs';
import { unlessAbsent } from '../../platform/files.ts';
import type { Env } from '../../platform/processes.ts';
import { isOverSsh, SESSION_NAMES, type SessionEnv, serviceSession, sessionIn } from '../../platform/session.ts';
import type { Daemon } from '../daemon.ts';
import { type Choice, choose, type Offer, X11_SOCKETS } from './choose.ts';

const MAX_OFFERS = 16;
/** While something is missing, the service manager is asked at doubling intervals from the first to the last of these. */
const FIRST_ASK_MS = 250;
const SLOWEST_ASK_MS = 600_000;

/** The SSH agent and the display that the user has now, which may come and go long after a pane has started. */
export class Session {
  readonly changed$ = new Subject<void>();
  /** The latest first. */
  private offers: Offer[] = [];
  private fromService: SessionEnv = {};
  private choice: Choice | null = null;
  private choosing: Promise<void> = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;
  private watchers: (FSWatcher | null)[] = [];
  private agentWatcher: FSWatcher | null = null;
  /** Stands for whichever agent is live. It is beside the daemon's socket, where a path is known to be short enough. */
  private readonly link: string;

  constructor(private readonly daemon: Daemon) {
    const { run, socket } = daemon.paths;
    this.link = dirname(socket) === run ? join(run, 'ssh') : `${socket}.ssh`;
  }

  /** For a program that starts now. With no agent the variable is left out, so that an rc file can start its own. */
  get env(): Record<string, string> {
    const env = this.choice?.env ?? {};
    return { ...env, ...(env.SSH_AUTH_SOCK && { SSH_AUTH_SOCK: this.link }) };
  }

  get onDesktop(): boolean {
    return this.choice?.onDesktop ?? false;
  }

  async start(): Promise<void> {
    const { origin, sameBoot } = this.daemon;
    const lastAgent = sameBoot && unlessAbsent(() => readlinkSync(this.link));
    if (lastAgent) this.offers.push({ env: { SSH_AUTH_SOCK: lastAgent }, remote: false });
    await this.learn(origin.env, isOverSsh(origin.env));
    this.watchers = [
      this.watch(X11_SOCKETS, (name) => name.startsWith('X')),
      this.watch(origin.env.XDG_RUNTIME_DIR, (name) => /^wayland-|ssh|keyring/.test(name)),
    ];
    this.recheck();
  }

  /** Resolves once new panes would get what this login has. */
  learn(env: Env, remote: boolean): Promise<void> {
    const offer = { env: sessionIn(env), remote };
    this.offers = [offer, ...this.offers.filter((each) => !isDeepStrictEqual(each, offer))].slice(0, MAX_OFFERS);
    return this.update();
  }

  /** A login may have begun or ended. */
  recheck(delay = FIRST_ASK_MS): void {
    clearTimeout(this.timer);
    if (this.daemon.stopping) return;
    const timer = setTimeout(async () => {
      await this.update();
      if (this.choice?.env.SSH_AUTH_SOCK && (this.onDesktop || process.platform === 'darwin')) return;
      this.fromService = await serviceSession(this.daemon.origin.env);
      await this.update();
      if (this.timer === timer) this.recheck(Math.min(delay * 2, SLOWEST_ASK_MS));
    }, delay);
    this.timer = timer;
  }

  close(): void {
    clearTimeout(this.timer);
    for (const watcher of [...this.watchers, this.agentWatcher]) watcher?.close();
  }

  private update(): Promise<void> {
    const { daemon } = this;
    this.choosing = this.choosing
      .then(async () => {
        const offers = [...this.offers, { env: this.fromService, remote: false }];
        const choice = await choose(offers, daemon.origin.env.XDG_RUNTIME_DIR);
        if (!daemon.stopping && !isDeepStrictEqual(choice, this.choice)) this.adopt(choice);
      })
      .catch((error) => daemon.log('the SSH agent and display could not be passed on', error));
    return this.choosing;
  }

  private adopt(choice: Choice): void {
    const { link, daemon } = this;
    this.choice = choice;
    const agent = choice.env.SSH_AUTH_SOCK;
    rmSync(agent ? `${link}.new` : link, { force: true });
    this.agentWatcher?.close();
    if (agent) {
      symlinkSync(agent, `${link}.new`);
      renameSync(`${link}.new`, link);
      this.agentWatcher = this.watch(dirname(agent), (name) => name === basename(agent));
    }
    // Past their rc files, shells take the link even while it leads nowhere, so that what they start can use a later agent.
    const values = { ...choice.env, SSH_AUTH_SOCK: link };
    const file = join(daemon.paths.run, 'session');
    writeFileSync(`${file}.new`, SESSION_NAMES.map((name) => `${name}=${values[name] ?? ''}\n`).join(''));
    renameSync(`${file}.new`, file);
    for (const pane of daemon.panes.values()) pane.shareSession();
    this.changed$.next();
  }

  private watch(folder: string | undefined, matters: (name: string) => boolean): FSWatcher | null {
    const failed = (error: unknown) => this.daemon.log(`${folder} cannot be watched for logins`, error);
    const listener = (_: string, name: string | null) => matters(name ?? '') && this.recheck();
    try {
      return folder ? unlessAbsent(() => watch(folder, listener).on('error', failed)) : null;
    } catch (error) {
      failed(error);
      return null;
    }
  }
}
