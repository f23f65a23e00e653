import type { Arrangement } from '../../../journal/events.ts';
import type { Rect } from '../../../projector/manifest/geometry.ts';
import type { Place } from '../../../projector/replay/search.ts';
import type { PaneView } from '../../../projector/views.ts';
import type { Method, Params, State } from '../../../protocol/requests.ts';
import type { Choice } from '../../desk/choices.ts';
import type { Desk, Sight } from '../../desk/desk.ts';
import { Keymap } from '../../desk/keymap.ts';
import { Viewpoint } from '../../desk/viewpoint.ts';
import type { Link } from './link.ts';
import { showNotice } from './notifications.ts';
import { SIGHTS } from './sights.ts';
import { Theme } from './theme.ts';

const MESSAGE_MS = 6000;
const PHONE = matchMedia('(max-width: 720px), (pointer: coarse) and (max-height: 520px)');

export type Page = 'panes' | 'agents' | 'jobs' | 'usage' | 'journal';
/** What a reload comes back to. `subject` is the pane that the usage and journal pages are on. */
type Route = {
  page: Page;
  focus: string;
  subject: string;
  logs: string[];
  log: string;
  sidebar: boolean;
  summarised: number;
};
export type Dialog =
  | { type: 'pick'; title: string; choices: Choice[] }
  | { type: 'text'; title: string; initial: string; use(text: string): void }
  | { type: 'sure'; title: string; detail: string; yes(): void }
  | { type: 'search'; only?: string }
  | { type: 'help' };

class View extends Viewpoint {
  /** In cells, as the page last measured it. */
  area: Rect = { x: 0, y: 0, cols: 120, rows: 40 };
}

/** All that a page knows. It outlives its connections, and holds nothing that the daemon does not have but the route. */
export class App implements Desk {
  client!: Link;
  keymap = new Keymap({});
  readonly view = new View();
  readonly theme = new Theme(() => this.redraw());
  /** Why there is no connection. */
  trouble: string | null = null;
  dialog: Dialog | null = null;
  message: string | null = null;
  afterPrefix = false;
  drawerOpen = false;
  /** The pane whose history is open, and the line to show there. */
  scrolled: { pane: string; place?: Place } | null = null;
  route: Route = {
    ...{
      page: PHONE.matches ? 'agents' : 'panes',
      focus: '',
      subject: '',
      logs: [],
      log: '',
      sidebar: true,
      summarised: 0,
    },
    ...JSON.parse(sessionStorage.getItem('route') ?? '{}'),
  };
  private readonly unconfirmed = new Set<Arrangement>();
  private readonly waits = new Set<() => void>();
  private held: Uint8Array[] | null = null;
  private messageTimer = 0;
  private drawing = false;

  constructor(private readonly draw: () => void) {
    this.view.focus = this.route.focus;
    PHONE.addEventListener('change', () => this.redraw());
    for (const name of ['focus', 'blur', 'visibilitychange']) addEventListener(name, () => this.redraw());
  }

  /** A phone never sets a pane's size. */
  get isPhone(): boolean {
    return PHONE.matches;
  }

  get isLookedAt(): boolean {
    return document.hasFocus() && !document.hidden;
  }

  /** Resolves when the connection ends. */
  async use(link: Link): Promise<void> {
    const { keys, warning } = link.hello;
    this.keymap = new Keymap(keys);
    if (warning) this.say(warning);
    const state = link.subscribe('state', {}, (next) => {
      [this.client, this.trouble] = [link, null];
      this.update(next);
    });
    const notices = link.subscribe('notices', {}, (notice) => showNotice(notice, this));
    await Promise.race([state.ended, notices.ended]).catch(() => link.close());
    this.lost(await link.closed);
  }

  lost(cause: string): void {
    this.trouble = cause;
    this.held = null;
    this.waits.clear();
    this.redraw();
  }

  redraw(): void {
    if (this.drawing) return;
    this.drawing = true;
    queueMicrotask(() => {
      this.drawing = false;
      this.draw();
    });
  }

  go(change: Partial<Route>): void {
    this.route = { ...this.route, ...change };
    this.drawerOpen = false;
    sessionStorage.setItem('route', JSON.stringify(this.route));
    this.redraw();
  }

  open(dialog: Dialog | null): void {
    this.dialog = dialog;
    this.redraw();
  }

  scroll(to: App['scrolled']): void {
    this.scrolled = to;
    this.redraw();
  }

  say(message: string | null): void {
    this.message = message;
    clearTimeout(this.messageTimer);
    if (message) this.messageTimer = window.setTimeout(() => this.say(null), MESSAGE_MS);
    this.redraw();
  }

  attempt(action: () => Promise<unknown>): void {
    const { client } = this;
    action().catch((error: Error) => client.isOpen && this.say(error.message));
  }

  tell<M extends Method>(method: M, params: Params<M>): void {
    this.attempt(() => this.client.request(method, params));
  }

  /** Types into the focused pane. */
  type(data: Uint8Array): void {
    if (this.scrolled) this.scroll(null);
    if (this.held) this.held.push(data);
    else this.tell('input', { pane: this.view.focus, data });
  }

  arrange(change: Arrangement): void {
    // A move cannot be applied twice, as it would be to a state that has it already.
    if (change.type !== 'layout.moved') {
      this.unconfirmed.add(change);
      this.view.apply(change);
    }
    this.attempt(() => this.client.request('arrange', { change }).finally(() => this.unconfirmed.delete(change)));
    this.redraw();
  }

  settle<T>(request: () => Promise<T>, isShown: (answer: T) => boolean, then?: (answer: T) => void): void {
    this.held ??= [];
    const shown = (answer: T) =>
      new Promise<void>((resolve) => {
        const check = () => isShown(answer) && this.waits.delete(check) && resolve(then?.(answer));
        this.waits.add(check);
        check();
      });
    const release = () => {
      const { held } = this;
      this.held = null;
      for (const data of held ?? []) this.type(data);
    };
    this.attempt(() => request().then(shown).finally(release));
  }

  focus(id: string): void {
    const { view } = this;
    if (!view.panes.has(id)) return;
    if (id !== view.focus) {
      [view.previous, view.focus, this.scrolled] = [view.focus, id, null];
      if (!this.isPhone) this.arrange({ type: 'layout.focused', pane: id });
    }
    this.go({ page: 'panes', focus: id });
  }

  askText = (title: string, initial: string, use: (text: string) => void) =>
    this.open({ type: 'text', title, initial, use });
  askSure = (title: string, detail: string, yes: () => void) => this.open({ type: 'sure', title, detail, yes });
  pick = (title: string, choices: Choice[]) => this.open({ type: 'pick', title, choices });
  show = (sight: Sight, pane?: PaneView) => SIGHTS[sight](this, pane);

  private update(state: State): void {
    this.view.update(state);
    for (const change of this.unconfirmed) this.view.apply(change);
    for (const check of this.waits) check();
    this.redraw();
  }
}
