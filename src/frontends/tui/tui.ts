import type { Arrangement } from '../../journal/events.ts';
import { messageOf } from '../../platform/files.ts';
import type { Colors } from '../../projector/replay/answers.ts';
import type { PaneView } from '../../projector/views.ts';
import type { Client } from '../../protocol/client.ts';
import type { Method, Params, State } from '../../protocol/requests.ts';
import type { Choice } from '../desk/choices.ts';
import { COMMANDS, type CommandName } from '../desk/commands.ts';
import { type Desk, goTo, type Sight } from '../desk/desk.ts';
import type { Keymap } from '../desk/keymap.ts';
import { sizeOf } from '../desk/viewpoint.ts';
import type { Window } from '../window.ts';
import { Painter } from './draw/painter.ts';
import { MOTION } from './input/forward.ts';
import { Keyboard } from './input/keyboard.ts';
import { Pointer } from './input/pointer.ts';
import { InputQueue } from './input/queue.ts';
import type { Token } from './input/tokens.ts';
import { OuterTerminal } from './outer-terminal.ts';
import { askSure, askText } from './overlays/dialogs.ts';
import type { Overlay } from './overlays/overlay.ts';
import { Picker } from './overlays/picker.ts';
import { ShownPane } from './shown-pane.ts';
import { SIGHTS } from './sights.ts';
import type { View } from './view.ts';

const MESSAGE_MS = 5000;

const openWindows = ({ manifest }: State) => manifest.windows.filter(({ state }) => state === 'open').length;

/** The window for the length of one connection to the daemon. */
export class Tui implements Desk {
  readonly terminal: OuterTerminal;
  readonly painter = new Painter(this);
  readonly keyboard = new Keyboard(this);
  readonly input = new InputQueue({ handle: (token) => this.handle(token), flush: () => this.flushInput() });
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
  /** Changes that the window shows already, and the daemon has yet to confirm. */
  private readonly unconfirmed = new Set<Arrangement>();
  private state: State | undefined;
  private started!: () => void;
  private outgoing: { pane: string; bytes: string } | null = null;

  constructor(
    readonly client: Client,
    readonly window: Window,
    readonly view: View,
    readonly keymap: Keymap,
  ) {
    this.terminal = new OuterTerminal({ input: (tokens) => this.input.add(tokens), resize: () => this.layOut() });
    window.onNotice = () => this.redraw();
    this.input.during(new Promise<void>((resolve) => (this.started = resolve)));
    const state = client.subscribe('state', {}, (next) => this.update(next));
    const asked = client.subscribe('shows', {}, ({ from, pane }) => {
      if (this.isInUseOn(from)) goTo(this, async () => ({ pane }));
    });
    this.ended = new Promise<string>((resolve, reject) => {
      this.finish = (reason) => {
        this.input.close();
        resolve(reason);
      };
      Promise.all([state.ended, asked.ended]).catch(reject);
    }).finally(() => this.close());
  }

  get focused(): ShownPane | undefined {
    return this.shown.get(this.view.focus);
  }

  redraw(what: 'all' | 'panes' = 'all'): void {
    this.painter.request(what);
    this.input.recheck();
  }

  run(name: CommandName): void {
    this.flushInput();
    if (this.view.pane) COMMANDS[name].run(this, this.view.pane);
  }

  open(overlay: Overlay | null): void {
    this.overlay?.close?.();
    this.overlay = overlay;
  }

  /** Closes an overlay, unless what it did has opened another. */
  dismiss(overlay: Overlay): void {
    if (this.overlay === overlay) this.open(null);
  }

  say(message: string): void {
    this.message = message;
    clearTimeout(this.messageTimer);
    this.messageTimer = setTimeout(() => this.clearNotes(), MESSAGE_MS).unref();
    this.redraw();
  }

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

  /** Shows a change at once, so that the next key builds on it. */
  arrange(change: Arrangement): void {
    const request = () => this.client.request('arrange', { change });
    const { manifest } = this.view;
    // A move cannot be applied twice, as it would be to a state that has it already.
    if (change.type === 'layout.moved') {
      this.settle(request, () => this.view.manifest !== manifest);
      return;
    }
    this.unconfirmed.add(change);
    this.attempt(() => request().finally(() => this.unconfirmed.delete(change)));
    if (!this.state) return;
    this.view.apply(change);
    this.layOut();
  }

  settle<T>(request: () => Promise<T>, isShown: (answer: T) => boolean, then?: (answer: T) => void): void {
    const work = async () => {
      const answer = await request();
      await this.input.until(() => isShown(answer));
      then?.(answer);
    };
    this.attempt(() => this.input.during(work()));
  }

  /** Acts on the focused pane once its screen has come, which is a moment after the user turns to it. */
  withScreen(action: (pane: ShownPane) => void): void {
    const act = () => this.focused && action(this.focused);
    if (this.focused?.screen) act();
    else this.attempt(() => this.input.during(this.input.until(() => Boolean(this.focused?.screen)).then(act)));
  }

  focus(id: string): void {
    const { view } = this;
    if (id === view.focus || !view.panes.has(id)) return;
    this.reportFocus(false);
    [view.previous, view.focus] = [view.focus, id];
    this.arrange({ type: 'layout.focused', pane: id });
    this.reportFocus(true);
  }

  askText(title: string, initial: string, use: (text: string) => void): void {
    this.open(askText(title, initial, use));
  }

  askSure(title: string, detail: string, yes: () => void): void {
    this.open(askSure(title, detail, yes));
  }

  pick(title: string, choices: Choice[]): void {
    this.open(new Picker(title, choices));
  }

  show(sight: Sight, pane: PaneView): void {
    SIGHTS[sight](this, pane);
  }

  toggleSidebar(): void {
    const wanted = !this.view.sidebar;
    this.view.wantsSidebar = wanted;
    if (wanted && !this.view.sidebar) this.say('No room for the sidebar');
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

  flushInput(): void {
    const { outgoing } = this;
    this.outgoing = null;
    if (!outgoing) return;
    this.client.type({ pane: outgoing.pane, data: Buffer.from(outgoing.bytes, 'latin1') }, (error) =>
      this.say(error.message),
    );
    this.painter.expectEcho();
  }

  private update(state: State): void {
    const { view } = this;
    const [before, focus] = [this.state, view.focus];
    this.state = state;
    view.update(state);
    for (const change of this.unconfirmed) view.apply(change);
    if (!view.pane) {
      this.finish('no panes are left');
      return;
    }
    if (view.focus !== focus) this.arrange({ type: 'layout.focused', pane: view.focus });
    this.layOut();
    if (before && openWindows(state) < openWindows(before)) this.claimSizes();
    this.started();
  }

  /** Of several windows on a pane, the one in use is the one whose size it has. */
  private isInUseOn(id: string): boolean {
    const [shown, pane] = [this.shown.get(id), this.view.panes.get(id)];
    const size = shown && sizeOf(shown.rect);
    return size !== undefined && size.cols === pane?.cols && size.rows === pane.rows;
  }

  private handle(token: Token): void {
    if (token.type === 'color') {
      this.colors[token.which] = token.color;
      const { foreground, background } = this.colors;
      if (foreground && background) this.tell('colors', { foreground, background });
    } else if (token.type === 'focus') {
      if (token.focused) this.claimSizes();
      this.window.focused(token.focused);
      this.reportFocus(token.focused);
    } else {
      if (token.type !== 'mouse' || !(token.code & MOTION)) this.used();
      if (token.type === 'key') this.keyboard.key(token.bytes);
      else if (token.type === 'paste') this.keyboard.paste(token);
      else this.pointer.handle(token);
    }
  }

  private used(): void {
    this.window.typed();
    this.clearNotes(null);
    this.claimSizes();
  }

  /** Of several windows on a pane, the one in use gives it its size. */
  private claimSizes(): void {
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
    if (view.pane) this.window.shows(view.pane.workspace, [...panes.keys()]);
    this.redraw();
  }

  private close(): void {
    this.input.close();
    this.flushInput();
    this.painter.close();
    this.open(null);
    for (const pane of this.shown.values()) pane.close();
    this.terminal.close();
  }
}
