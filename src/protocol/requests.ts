import * as z from 'zod';
import {
  Arrangement,
  Colors,
  Direction,
  type Doing,
  type Event,
  type Health,
  type ScreenFact,
  Seat,
  type Stamp,
  type Step,
} from '../journal/events.ts';
import type { Known } from '../projector/conversations.ts';
import type { Manifest } from '../projector/manifest/manifest.ts';
import type { Notice } from '../projector/notice.ts';
import type { summarise } from '../projector/reopen.ts';
import type { Hit, Place } from '../projector/replay/search.ts';
import type { ScreenState } from '../projector/screen/state.ts';
import type { JobView, PaneView, RestoreReport } from '../projector/views.ts';

const text = (max: number) =>
  z
    .string()
    .max(max, `is over the limit of ${max} characters`)
    .regex(/^[^\0]*$/, 'must not hold a NUL');
const pane = text(200);
const name = text(200).min(1, 'must not be empty');
const folder = text(4096).startsWith('/', 'must be an absolute path');
const between = (min: number, max: number) => z.int(`must be a whole number from ${min} to ${max}`).min(min).max(max);
const size = z.object({ cols: between(2, 1000), rows: between(1, 1000) });
const bytes = z.custom<Uint8Array>((value) => value instanceof Uint8Array, 'must be bytes');
const window = z.uuid('must be a UUID');
const sessionId = text(100).regex(/^\w[\w-]*$/, 'must be a conversation id');
const none = z.object({});

/** What every call has around its parameters. */
export const Envelope = z.object({ id: z.int().positive(), method: z.string().max(100), params: z.unknown() });

/** A point in the journal. */
const Point = z.union([z.object({ seq: z.int() }), z.object({ time: z.number() })]);
export type Point = z.infer<typeof Point>;

const opening = {
  name: name.optional(),
  cwd: folder.optional(),
  private: z.boolean().optional(),
  rerun: z.boolean().optional(),
  command: z
    .array(text(128 << 10))
    .min(1)
    .max(4096)
    .optional(),
};

const importedPane = z.object({
  name,
  cwd: folder,
  size,
  active: z.boolean(),
  /** `from` is the index of an earlier pane of the tab. */
  split: z.object({ from: z.int().nonnegative(), direction: Direction, ratio: z.number().gt(0).lt(1) }).optional(),
  text: bytes,
  agent: z.object({ kind: name, sessionId: sessionId, cwd: folder }).optional(),
});

/** A window of another program. `origin` is the same each time that window is imported. */
const ImportedTab = z.object({
  origin: name,
  workspace: name,
  name,
  active: z.boolean(),
  zoomed: z.boolean(),
  panes: z
    .array(importedPane)
    .min(1)
    .refine(
      (panes) => panes.every(({ split }, at) => (split ? split.from < at : at === 0)),
      'must each be split from an earlier one',
    ),
});
export type ImportedTab = z.infer<typeof ImportedTab>;

/** The parameters of each request. `pane` is an id or a name. */
export const requests = {
  status: none,
  stop: none,
  /** Resolves once every event so far is on the disk. */
  sync: none,
  list: none,
  /** A new tab, in the workspace of the pane `near` or else of the folder. */
  open: z.object({ ...opening, size: size.optional(), near: pane.optional() }),
  split: z.object({ ...opening, pane, direction: Direction }),
  rename: z.object({ pane, name, target: z.enum(['pane', 'tab', 'workspace']) }),
  close: z.object({ pane }),
  /** The pane last focused in a folder's workspace, which is opened if there is none. */
  workspace: z.object({ folder, size: size.optional() }),
  arrange: z.object({ change: Arrangement }),
  show: z.object({ from: pane, pane }),
  colors: Colors,
  /** A page of scrollback. With no `before` it is the last, and ends with any rows that a full-screen program covers. */
  rows: z.object({ pane, before: z.int().optional(), count: between(1, 10_000) }),
  resize: z.object({ pane, size }),
  input: z.object({ pane, data: bytes, enter: z.boolean().optional() }),
  keys: z.object({ pane, keys: z.array(text(100)).max(10_000) }),
  capture: z.object({ pane, history: z.boolean(), ansi: z.boolean() }),
  /** A page of the events of a pane, open or closed. With no `before` it is the last. */
  timeline: z.object({ pane, before: z.int().positive().optional() }),
  /** The screen of a pane, open or closed, as it was after an event. */
  screenAt: z.object({ pane, seq: between(1, 1e12 - 2) }),
  history: none,
  /** With `latest`, a pane gives only its last so many hits, each with its `place`. */
  search: z.object({ text: text(1000).min(1, 'must not be empty'), latest: between(1, 10_000).optional() }),
  jobs: none,
  stopJobs: z.union([z.object({ job: name }), z.object({ pane })]),
  /** `wanted` is a pane, open or closed, or a conversation's id. */
  resume: z.object({
    wanted: pane,
    choose: sessionId.optional(),
    force: z.boolean().optional(),
  }),
  sleep: z.object({ pane }),
  restart: z.object({ pane }),
  reopen: z.object({ at: Point.optional(), dryRun: z.boolean() }),
  /** Opens those of the tabs that are not open yet, and resumes their agents. */
  import: z.object({ tabs: z.array(ImportedTab) }),
  forecast: none,
  forget: z.object({ pane }),
  /** The agent and display of a login. They are never journaled. */
  session: z.object({ env: z.record(text(100), text(4096)), remote: z.boolean() }),
  moveWindow: z.object({ window, workspace: folder }),
  /** From a declared agent, or its hook: the conversation that it holds. */
  report: z.object({ pane, pid: z.int(), sessionId: z.string() }),
  /** From the launch hook, with the environment that the rc files made. It is looked at, and never stored. */
  launch: z.object({ pane, pid: z.int(), env: z.record(z.string(), z.string().optional()) }),
};

export const subscriptions = {
  /** The current state, then each later one. A slow reader skips to the latest. */
  state: none,
  /** A snapshot, then the pane's screen events. A reader that lags gets a new snapshot in place of its backlog. */
  screen: z.object({ pane }),
  /** Events from now on, as they are stored. It ends with an error if the reader cannot keep up. */
  events: none,
  /** A job's output: what there is, even if nothing, and with `follow` the rest until the job ends. */
  jobLog: z.object({ job: name, follow: z.boolean() }),
  /** The user is looking at these panes for as long as this lasts. */
  attention: z.object({ panes: z.array(pane).max(2000) }),
  /** Notifications from now on. The daemon shows each on the desktop itself. */
  notices: none,
  /** Each `show` request. */
  shows: none,
  /** A window is open for as long as this lasts. One that Sarkos `reopened` is told when its workspace has another. */
  window: z.object({ window, workspace: folder, seat: Seat, reopened: z.boolean() }),
};

export type Status = {
  daemon: { pid: number; version: string };
  journal: Health & { path: string; format: number; seq: number };
  restore: RestoreReport | null;
  /** Things that the user should mend, such as a bad setting. */
  problems: string[];
};

/** `doing` is by pane. */
export type State = { manifest: Manifest; health: Health; doing: Record<string, Doing> };
type Snapshot = { type: 'snapshot'; screen: ScreenState };
export type Run = { argv: string[]; cwd: string; env: Record<string, string>; unset: string[] };
/** The answer to a change. `warning` says that it took effect, but is not on the disk yet. */
export type Done = { pane: string; warning?: string };

/** What a restart now would do, and what that depends on. */
export type Forecast = {
  shell: { path: string; ready: boolean };
  versions: { kind: string; version: string | null; testedVersion: string }[];
  panes: (Step & { id: string; name: string; kind: string | null; sessionId: string | null })[];
};

export type Results = {
  history: Known[];
  jobs: JobView[];
  /** The ids of those that were stopped. */
  stopJobs: string[];
  /** `cut` says that there were more hits than are given. */
  search: { hits: (Hit & { pane: string; name: string; place?: Place })[]; cut: boolean };
  resume: Done;
  sleep: Done;
  restart: Done;
  reopen: Done & { steps: ReturnType<typeof summarise>[] };
  import: Done & {
    panes: {
      id: string;
      workspace: string;
      name: string;
      cwd: string;
      kind: string | null;
      sessionId: string | null;
    }[];
    notes: string[];
  };
  forecast: Forecast;
  forget: null;
  status: Status;
  stop: null;
  sync: null;
  list: PaneView[];
  open: Done;
  split: Done;
  rename: Done;
  close: Done;
  workspace: Done;
  arrange: Done;
  show: null;
  colors: null;
  /** `first` is the number of its first row, and `next` the `before` of the next older page. */
  rows: { rows: string[]; first: number; next: number | null };
  resize: null;
  input: null;
  keys: null;
  capture: string;
  timeline: {
    /** `meaning` is what the event meant for how the pane comes back. */
    entries: { event: Event; meaning: string | null }[];
    /** The `before` of the next older page. */
    next: number | null;
    /** With the last page: points at which the screen changed, as far back as its output is kept. */
    screens: Stamp[];
  };
  screenAt: ScreenState;
  session: null;
  moveWindow: null;
  report: Done;
  launch: { note?: string; run?: Run };
};

export type Items = {
  shows: Params<'show'>;
  state: State;
  screen: Snapshot | ScreenFact;
  events: Event;
  window: 'twin';
  jobLog: string;
  attention: never;
  notices: Notice;
};

export type Method = keyof typeof requests;
export type Topic = keyof typeof subscriptions;
export type Params<M extends Method | Topic> = z.infer<(typeof requests & typeof subscriptions)[M]>;
