import type { Arrangement } from '../../journal/events.ts';
import type { PaneView } from '../../projector/views.ts';
import type { Calls } from '../../protocol/calls.ts';
import type { Done } from '../../protocol/requests.ts';
import type { Choice } from './choices.ts';
import type { Keymap } from './keymap.ts';
import type { Viewpoint } from './viewpoint.ts';

/** What each front end shows in its own way. */
export type Sight =
  | 'switcher'
  | 'new-workspace'
  | 'scroll'
  | 'page-up'
  | 'search'
  | 'search-all'
  | 'usage'
  | 'trace'
  | 'jobs'
  | 'sidebar'
  | 'help'
  | 'detach';

/** A front end that the user works in, as the commands see it. The TUI and the web page are the two. */
export interface Desk {
  readonly client: Calls;
  readonly view: Viewpoint;
  readonly keymap: Keymap;
  say(message: string): void;
  /** Runs something in the background, and says so if it fails. */
  attempt(action: () => Promise<unknown>): void;
  arrange(change: Arrangement): void;
  /** Makes a request, and holds input back until what came of it is shown. */
  settle<T>(request: () => Promise<T>, isShown: (answer: T) => boolean, then?: (answer: T) => void): void;
  focus(pane: string): void;
  askText(title: string, initial: string, use: (text: string) => void): void;
  askSure(title: string, detail: string, yes: () => void): void;
  pick(title: string, choices: Choice[]): void;
  show(sight: Sight, pane: PaneView): void;
}

/** Goes to the pane that a request opens. Keys typed meanwhile are for that pane, so they wait. */
export const goTo = (desk: Desk, request: () => Promise<Done>): void =>
  desk.settle(
    request,
    ({ pane }) => desk.view.panes.has(pane),
    ({ pane }) => desk.focus(pane),
  );
