import type { Arrangement } from '../../journal/events.ts';
import { messageOf } from '../../platform/files.ts';
import type { Colors } from '../../projector/replay/answers.ts';
import type { Client } from '../../protocol/client.ts';
import type { Done, Method, Params } from '../../protocol/requests.ts';
import type { Window } from '../window.ts';
import { COMMANDS, type CommandName } from './commands.ts';
import { Painter } from './draw/painter.ts';
import { Keyboard } from './input/keyboard.ts';
import { Pointer } from './input/pointer.ts';
import type { Token } from './input/tokens.ts';
import type { Keymap } from './keymap.ts';
import { OuterTerminal } from './outer-terminal.ts';
import type { Overlay } from './overlays/overlay.ts';
import { ShownPane } from './shown-pane.ts';
import type { View } from './view.ts';

const MESSAGE_MS = 5000;
/** Input waits at most this long for a pane that is being opened. */
const OPENING_MS = 3000;

/** The window for the length of one connection to the daemon. */
export class Tui {
  readonly terminal: OuterTerminal;
  readonly painter = new Painter(this);
  readonly keyboard = new Keyboard(this);
  readonly shown = new Map<string, ShownPane>();
  /** Resolves with the reason when the user is done, and rejects when the connection closes. */
  readonly ended: Promise<string>;
  finish!: (reason: string) => void;
  overlay: Overlay | null = null;
  card: 'welcome' | 'summary' | null = null;
  message: string | null = null;
  private readonly pointer = new Pointer(this);
  private messageTimer: NodeJS.Timeout | undefined;
  private readonly colors: Partial<Colors> = {};
  /** The pane to go to once the daemon lists it, and the input that waits for that. */
  private awaited: string | null = null;
  private queued: Token[] | null = [];
  private outgoing: { pane: string; bytes: string } | null = null;

  constructor(
    readonly client: Client,
    readonly window: Window,
    readonly view: View,
    readonly keymap: Keymap,
  ) {
    this.terminal = new OuterTerminal({ input: (tokens) => this.receive(tokens), resize: () => this.layOut() });
    window.onNotice = () => this.redraw();
    const state = client.subscribe('state', {}, (next) => {
      view.update(next);
      if (!view.pane) this.focus(view.panes.keys().next().value ?? '');
      if (!view.pane) return this.finish('no panes are left');
      this.layOut();
      if (this.awaited !== '') this.arrive();
    });
    const asked = client.subscribe(
      'shows',
      {},
      ({ from, pane }) => from === view.focus && this.goTo(async () => ({ pane })),
    );
    this.ended = new Promise<string>((resolve, reject) => {
      this.finish = resolve;
      Promise.all([state.ended, asked.ended]).catch(reject);
    }).finally(() => this.close());
  }

  get focused(): ShownPane | undefined {
    return this.shown.get(this.view.focus);
  }

  redraw(what: 'all' | 'panes' = 'all'): void {
    this.painter.request(what);
  }

  run(name: CommandName): void {
    if (this.view.pane) COMMANDS[name].run(this, this.view.pane);
  }

  open(overlay: Overlay): void {
    this.overlay = overlay;
  }

  /** Closes an overlay, unless what it did has opened another. */
  dismiss(overlay: Overlay): void {
    if (this.overlay === overlay) this.overlay = null;
  }

  say(message: string): void {
    this.message = message;
    clearTimeout(this.messageTimer);
    this.messageTimer = setTimeout(() => this.clearNotes(), MESSAGE_MS).unref();
    this.redraw();
  }

  /** Runs something in the background, and shows its failure in the status line. */
  attempt(action: () => Promise<unknown>): void {
    action().then(
      () => this.redraw(),
      (error) => this.say(messageOf(error)),
    );
  }

  /** A request whose answer matters only if it is an error. */
  tell<M extends Method>(method: M, params: Params<M>): void {
    this.client.request(method, params).catch((error) => this.say(messageOf(error)));
  }

  arrange(change: Arrangement): void {
    this.tell('arrange', { change });
  }

  focus(id: string): void {
    const { view } = this;
    if (id === view.focus || !view.panes.has(id)) return;
    this.reportFocus(false);
    [view.previous, view.focus] = [view.focus, id];
    this.layOut();
    this.reportFocus(true);
    this.arrange({ type: 'layout.focused', pane: id });
  }

  /** Goes to the pane that a request opens. Keys typed meanwhile are for that pane, so they wait. */
  goTo(request: () => Promise<Done>): void {
    this.queued ??= [];
    this.awaited = '';
    const giveUp = setTimeout(() => this.arrive(true), OPENING_MS).unref();
    this.attempt(async () => {
      try {
        this.awaited = (await request()).pane;
      } finally {
        if (!this.awaited) clearTimeout(giveUp);
        this.arrive(!this.awaited);
      }
    });
  }

  toggleSidebar(): void {
    this.view.wantsSidebar = !this.view.sidebar;
    this.layOut();
  }

  /** Types into the focused pane. */
  type(bytes: string): void {
    const { focused } = this;
    if (focused?.scrollback) {
      focused.scrollback = null;
      this.redraw();
    }
    this.send(this.view.focus, bytes);
  }

  send(pane: string, bytes: string): void {
    if (this.outgoing?.pane !== pane) this.flushInput();
    if (bytes) this.outgoing = { pane, bytes: (this.outgoing?.bytes ?? '') + bytes };
  }

  private flushInput(): void {
    const { outgoing } = this;
    this.outgoing = null;
    if (outgoing) this.tell('input', { pane: outgoing.pane, data: Buffer.from(outgoing.bytes, 'latin1') });
    if (outgoing) this.painter.expectEcho();
  }

  private arrive(anyway = false): void {
    if (this.awaited !== null && !this.view.panes.has(this.awaited) && !anyway) return;
    if (this.awaited) this.focus(this.awaited);
    const { queued } = this;
    [this.awaited, this.queued] = [null, null];
    if (queued?.length) this.receive(queued);
  }

  private receive(tokens: Token[]): void {
    for (const token of tokens) {
      if (this.queued) this.queued.push(token);
      else this.handle(token);
    }
    this.flushInput();
  }

  private handle(token: Token): void {
    if (token.type === 'color') {
      this.colors[token.which] = token.color;
      const { foreground, background } = this.colors;
      if (foreground && background) this.tell('colors', { foreground, background });
    } else if (token.type === 'focus') this.reportFocus(token.focused);
    else {
      if (token.type !== 'mouse' || token.code < 32) this.used();
      if (token.type === 'key') this.keyboard.key(token.bytes);
      else if (token.type === 'paste') this.keyboard.paste(token);
      else this.pointer.handle(token);
    }
  }

  /** Of several windows on a pane, the one in use gives it its size. */
  private used(): void {
    this.window.typed();
    this.clearNotes(null);
    for (const pane of this.shown.values()) pane.fit(pane.rect, true);
  }

  private clearNotes(card = this.card): void {
    if (this.message || this.card !== card) this.redraw();
    [this.message, this.card] = [null, card];
  }

  private reportFocus(focused: boolean): void {
    if (this.focused?.screen?.terminal.modes.sendFocusMode) this.send(this.view.focus, focused ? '\x1b[I' : '\x1b[O');
    this.flushInput();
  }

  private layOut(): void {
    const { view, shown, terminal } = this;
    view.size = { cols: terminal.canvas.cols, rows: terminal.canvas.rows };
    const { panes } = view.geometry;
    for (const [id, pane] of shown) {
      if (panes.has(id)) continue;
      pane.close();
      shown.delete(id);
    }
    for (const [id, rect] of panes) {
      shown.get(id)?.fit(rect);
      if (!shown.has(id)) shown.set(id, new ShownPane(id, rect, this));
    }
    if (view.pane) this.window.shows(view.pane.workspace);
    this.redraw();
  }

  private close(): void {
    this.flushInput();
    this.painter.close();
    for (const pane of this.shown.values()) pane.close();
    this.terminal.close();
  }
}
