import * as z from 'zod';

const id = z.string().min(1);
const pid = z.number().int();
const pane = id;
const size = { cols: z.number().int(), rows: z.number().int() };
const fact = <T extends string, S extends z.ZodRawShape>(type: T, shape: S) =>
  z.object({ type: z.literal(type), ...shape });

/** How an agent was started, cut down to what a resume may repeat. */
export const Launch = z.object({
  /** The full path of the agent itself, never of a wrapper. */
  program: z.string(),
  /** A script that cannot run by itself. `program` is then its interpreter. */
  script: z.string().optional(),
  flags: z.array(z.string()),
  /** Flags whose values are prose, such as a system prompt. A private pane does not store them. */
  prose: z.array(z.string()),
  cwd: z.string(),
  /** The allow-listed variables that were set. */
  env: z.record(z.string(), z.string()),
  /** For each credential variable that was set, a short digest of its value. */
  credentials: z.record(z.string(), z.string()),
  /** Why repeating this launch would not be faithful, such as a sandbox around it. */
  obstacle: z.string().nullable(),
  /** Set where Sarkos did not see the launch, as in an import: an empty `env` then does not mean that none was set. */
  envUnknown: z.boolean().optional(),
});
export type Launch = z.infer<typeof Launch>;

/** What is known of the conversation on an agent's screen. */
export const Identity = z.object({
  sessionId: z.string().nullable(),
  /** Null unless there is a conversation that cannot be named for certain; then those that fit, perhaps none. */
  candidates: z.array(z.string()).nullable(),
  /** Whether the agent has written a transcript for it. */
  saved: z.boolean(),
  title: z.string(),
});
export type Identity = z.infer<typeof Identity>;

export const Conversation = z.object({ kind: z.string(), launch: Launch, ...Identity.shape });
export type Conversation = z.infer<typeof Conversation>;

export const PastConversation = z.object({
  ...Conversation.shape,
  pane,
  paneName: z.string(),
  private: z.literal(true).optional(),
  endedAt: z.number(),
  ending: z.enum(['quit', 'switched', 'replaced', 'abandoned', 'closed']),
});
export type PastConversation = z.infer<typeof PastConversation>;

export const Activity = z.enum(['starting', 'running', 'waiting', 'idle', 'error']);
export type Activity = z.infer<typeof Activity>;

/** What an agent is doing, beyond its activity. It changes with every tool call and no restore needs it, so it is never stored. */
export type Doing = {
  tool: string | null;
  /** The turn's last tool, if that failed. */
  failedTool: string | null;
  subagents: number;
  compacting: boolean;
};

/** How an agent knows a background job, and a place in its transcript from before the job was mentioned. */
export const JobSource = z.object({ key: z.string(), transcript: z.string(), offset: z.number() });
export type JobSource = z.infer<typeof JobSource>;

/** The last time the user submitted something in a pane. It says what kind of act, never which keys. */
export const Act = z.object({
  kind: z.enum(['line', 'exit', 'enter', 'interrupt', 'eof']),
  to: z.enum(['shell', 'program']),
  msAgo: z.number(),
});
export type Act = z.infer<typeof Act>;

export const Direction = z.enum(['right', 'down']);
export type Direction = z.infer<typeof Direction>;

export const Place = z.union([
  z.object({ folder: z.string(), tabName: z.string().optional() }),
  z.object({ beside: pane, direction: Direction, ratio: z.number().optional() }),
]);
export type Place = z.infer<typeof Place>;

/** What the daemon found out just before it decided how an agent comes back. */
export const Observations = z.object({
  folder: z.enum(['present', 'missing', 'denied']),
  transcript: z.boolean(),
  /** Where else the conversation is live: a pane, or a process outside. */
  liveIn: z.string().nullable(),
  /** What would call the model by itself, such as a goal. */
  selfStart: z.string().nullable(),
  /** Whether the agent would come back with its permission checks off. */
  bypass: z.boolean(),
  /** Set where the bypass is part of the conversation, and cannot be taken off. */
  bypassStays: z.boolean().optional(),
  /** Where the agent's program is now. */
  program: z.string().nullable(),
  changedCredentials: z.array(z.string()),
  lowMemory: z.boolean(),
  /** How much the user has asked for: nothing (a restore), a resume, or a resume whatever the risk. */
  consent: z.enum(['none', 'resume', 'force']),
  keepBypass: z.boolean(),
});
export type Observations = z.infer<typeof Observations>;

export const Step = z.object({
  action: z.enum(['resume', 'fresh', 'wait', 'hold', 'sleep', 'fail', 'shell', 'rerun']),
  reason: z.string(),
});
export type Step = z.infer<typeof Step>;

/** Where a window is shown. */
export const Seat = z.object({
  /** `console` is a terminal of this machine with no desktop around it. */
  on: z.enum(['desktop', 'console', 'ssh', 'pane']),
  /** The terminal program, if it is a known one, and where the window's PATH had it. */
  terminal: z.string().max(100).nullable(),
  program: z.string().max(4096).nullable(),
});
export type Seat = z.infer<typeof Seat>;

const paneStarted = fact('pane.started', {
  pane,
  pid,
  shell: z.string(),
  ...size,
  /** Set when the pane had an earlier life: the label of the line drawn under its old text. */
  divider: z.string().nullable(),
});
const paneResized = fact('pane.resized', { pane, ...size });

const Side = z.enum(['first', 'second']);
export type Side = z.infer<typeof Side>;

/** Changes to the layout around a pane, which a front end asks for in just this form. */
const arrangements = [
  fact('layout.focused', { pane }),
  fact('layout.zoomed', { pane, zoomed: z.boolean() }),
  fact('layout.resized', { pane, path: z.array(Side).max(100), ratio: z.number().gt(0).lt(1) }),
  fact('layout.reordered', { pane, index: z.int().nonnegative() }),
  fact('layout.moved', { pane, place: Place }),
] as const;
export const Arrangement = z.discriminatedUnion('type', arrangements);
export type Arrangement = z.infer<typeof Arrangement>;

/** The user's terminal colours, as X colour specifications such as `rgb:ffff/ffff/ffff`. */
const color = z.string().regex(/^rgb:[0-9a-fA-F/]{5,14}$/);
export const Colors = z.object({ foreground: color, background: color });
export type Colors = z.infer<typeof Colors>;

/** Facts that only a pane's screen depends on. They are bulky, and are deleted once a checkpoint covers them. */
const streamOnly = [
  fact('output', { pane, data: z.custom<Uint8Array>((value) => value instanceof Uint8Array) }),
  fact('output.dropped', { pane }),
  fact('pane.noted', { pane, text: z.string() }),
  fact('pane.touched', { pane }),
  fact('pane.cleared', { pane }),
] as const;

/** Facts that the manifest depends on. */
const control = [
  fact('boot', { bootId: z.string(), version: z.string(), pid }),
  fact('stopping', { cause: z.string() }),
  fact('journal.trimmed', { upTo: z.number() }),
  fact('journal.salvaged', { keptAt: z.string(), lost: z.array(z.string()) }),
  fact('history.archived', { conversations: z.array(PastConversation) }),

  fact('pane.opened', {
    pane,
    name: z.string(),
    cwd: z.string(),
    ...size,
    place: Place,
    private: z.boolean(),
    command: z.array(z.string()).nullable(),
    rerun: z.boolean(),
    /** Names the window that the pane was imported from. */
    origin: z.string().optional(),
  }),
  paneStarted,
  paneResized,
  fact('pane.cwd', { pane, cwd: z.string() }),
  fact('pane.input', { pane, to: z.enum(['shell', 'agent']) }),
  fact('pane.exited', { pane, code: z.number(), signal: z.number(), act: Act.nullable() }),
  fact('pane.closed', { pane }),
  fact('pane.expired', { pane }),
  fact('pane.forgotten', { pane }),

  fact('layout.renamed', { target: z.enum(['pane', 'tab', 'workspace']), pane, name: z.string() }),

  fact('window.opened', { window: id, workspace: z.string(), seat: Seat }),
  fact('window.moved', { window: id, workspace: z.string() }),
  /** The user detached or quit. */
  fact('window.left', { window: id }),
  /** Its connection ended without a word, as it does both when it is closed and in a shutdown. */
  fact('window.vanished', { window: id }),
  /** It stayed away while the machine, or the rest of its desktop, stayed up. */
  fact('window.outlived', { window: id }),

  ...arrangements,
  fact('terminal.colors', Colors.shape),

  fact('process.started', {
    pane,
    pid,
    argv: z.array(z.string()),
    cwd: z.string(),
    /** Set where the program is an agent that the settings have turned off. */
    agent: z.string().optional(),
  }),
  fact('process.exited', { pane, pid, status: z.number().nullable(), act: Act.nullable() }),

  fact('hook', { pane, pid, name: z.string(), source: z.string(), sessionId: z.string() }),
  fact('agent.started', { pane, pid, started: z.string(), kind: z.string(), launch: Launch, bySarkos: z.boolean() }),
  fact('agent.identified', {
    pane,
    pid,
    identity: Identity,
    source: z.string(),
    /** The conversation's folder, where the agent has moved it, as into a worktree. */
    cwd: z.string().optional(),
    afterInput: z.boolean(),
  }),
  /** `finished` marks the end of a turn that was not interrupted. */
  fact('agent.activity', { pane, pid, activity: Activity, finished: z.boolean().optional() }),
  fact('agent.seen', { pane }),
  fact('agent.exited', {
    pane,
    pid,
    status: z.number().nullable(),
    /** The agent's own account. `mute` is an agent that had no means to give one. */
    word: z.enum(['quit', 'none', 'mute']),
    act: Act.nullable(),
  }),
  fact('agent.ending', { pane, next: z.enum(['sleep', 'restart']) }),
  fact('agent.adopted', { pane, conversation: Conversation }),

  fact('job.started', {
    pane,
    job: id,
    kind: z.string(),
    command: z.string(),
    fullCommand: z.string(),
    source: JobSource,
  }),
  fact('job.ended', { pane, job: id, exitCode: z.number().nullable(), byUser: z.boolean() }),

  fact('restore.requested', { pane }),
  fact('restore.planned', { pane, observed: Observations.partial(), step: Step }),
] as const;

const Fact = z.discriminatedUnion('type', [...streamOnly, ...control]);
export type Fact = z.infer<typeof Fact>;
export type ScreenFact = z.infer<(typeof streamOnly)[number] | typeof paneStarted | typeof paneResized>;

/** Whether events are reaching the disk. */
export type Health = { state: 'ok' } | { state: 'behind'; since: number; cause: string };

export type Stamp = { seq: number; time: number };
export type Event = Fact & Stamp;
export type ScreenEvent = ScreenFact & Stamp;
export type EventOf<T extends Event['type']> = Extract<Event, { type: T }>;

export const parseFact = (value: unknown): Fact => Fact.parse(value);

const typesOf = (schemas: readonly { shape: { type: { value: string } } }[]) =>
  new Set(schemas.map((schema) => schema.shape.type.value));
const controlTypes = typesOf(control);
const screenTypes = typesOf([...streamOnly, paneStarted, paneResized]);

export const eventTypes = [...new Set([...controlTypes, ...screenTypes])];
export const streamTypes = [...typesOf(streamOnly)];
export const isControl = (candidate: Fact): boolean => controlTypes.has(candidate.type);
export const isScreen = <F extends Fact>(candidate: F): candidate is F & ScreenFact => screenTypes.has(candidate.type);
