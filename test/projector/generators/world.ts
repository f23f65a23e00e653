/**
 * A user, their agents and shells, and the machine, with a daemon that records what it sees of them. The world knows
 * why each thing ended. The journal holds only what a daemon could observe.
 */
import fc from 'fast-check';
import type { Act, Event, EventOf, Fact, Identity, Launch } from '../../../src/journal/events.ts';

export const launch: Launch = {
  program: '/bin/agent',
  flags: [],
  prose: [],
  cwd: '/project',
  env: {},
  credentials: {},
  obstacle: null,
};

/** `suspended` and `starting` have a process. `died` was cut off in this boot, and `waiting` is due to be resumed. */
type Agent = {
  session: string;
  pid: number;
  phase: 'running' | 'suspended' | 'starting' | 'died' | 'waiting';
  /** Whether it has no hooks through which to say that the user quit. */
  mute: boolean;
};
type Pane = { id: string; shell: boolean; agent: Agent | null; act: (Omit<Act, 'msAgo'> & { at: number }) | null };

/** What a restart must bring back: each pane's conversation, and in `past` those that the user ended. */
export type Truth = { panes: Record<string, string | null>; past: string[] };
export type Moment = { event: Event; truth: Truth };

const USER_MOVES = ['open', 'open', 'start', 'start', 'start', 'prompt', 'switch', 'quit', 'command'] as const;
const RARER_MOVES = ['suspend', 'foreground', 'exit', 'close', 'sleep', 'crash'] as const;
const RESTORE_MOVES = ['shell', 'hold', 'resume', 'confirm', 'stray', 'fail'] as const;

const chance = {
  pane: fc.nat(5),
  status: fc.constantFrom(0, 0, 1, 129, 137, 143, null),
  heads: fc.boolean(),
  afterMs: fc.constantFrom(1, 500, 5000, 60_000),
};
const movesOf = <K extends string>(kinds: readonly K[], maxLength: number) =>
  fc.array(fc.record({ kind: fc.constantFrom(...kinds), ...chance }), { maxLength, size: 'max' });

export const restoreMoves = movesOf(RESTORE_MOVES, 12);
const life = fc.record({
  restore: restoreMoves,
  use: movesOf([...USER_MOVES, ...USER_MOVES, ...RARER_MOVES, ...RESTORE_MOVES], 30),
  /** Whom the shutdown's signals reach, in order, before the power goes. */
  shutdown: movesOf(['crash', 'crash', 'hangUp', 'hangUp', 'stopping'] as const, 8),
});
export const lives = fc.array(life, { minLength: 1, maxLength: 3 });

type Life = typeof life extends fc.Arbitrary<infer T> ? T : never;
type Move = Life[keyof Life][number];

const identityOf = (sessionId: string): Identity => ({ sessionId, candidates: null, saved: true, title: '' });
const hasProcess = ({ phase }: Agent) => phase !== 'died' && phase !== 'waiting';

export class World {
  readonly moments: Moment[] = [];
  private panes: Pane[] = [];
  private readonly past: string[] = [];
  private now = 0;
  private lastId = 0;

  constructor(history: Life[]) {
    for (const { restore, use, shutdown } of history) {
      this.boot();
      this.play([...restore, ...use, ...shutdown]);
    }
  }

  get events(): Event[] {
    return this.moments.map(({ event }) => event);
  }

  boot(): void {
    for (const pane of this.panes) {
      Object.assign(pane, { shell: false, act: null });
      if (pane.agent) pane.agent.phase = 'waiting';
    }
    this.record({ type: 'boot', bootId: `b${++this.lastId}`, version: '0', pid: 1 });
  }

  play(moves: Move[]): void {
    for (const move of moves) {
      this.now += move.afterMs;
      const pane = this.panes[move.pane % this.panes.length];
      if (move.kind === 'stopping') this.record({ type: 'stopping', cause: 'SIGTERM' });
      else if (move.kind === 'open') this.open(pane, move);
      else if (!pane) continue;
      else if (move.kind === 'close') this.close(pane, { type: 'pane.closed', pane: pane.id });
      else if (!pane.shell) this.restoreShell(pane, move);
      else if (move.kind === 'hangUp') this.hangUp(pane, move);
      else if (pane.agent?.phase === 'running') this.inAgent(pane, pane.agent, move);
      else if (pane.agent?.phase === 'starting') this.whileResuming(pane, pane.agent, move);
      else this.atPrompt(pane, move);
    }
  }

  private record(fact: Fact): void {
    const panes = Object.fromEntries(this.panes.map(({ id, agent }) => [id, agent?.session ?? null]));
    const event = { ...fact, seq: this.moments.length + 1, time: this.now };
    this.moments.push({ event, truth: { panes, past: [...this.past] } });
  }

  /** The user has ended the pane's conversation, as the next event shows. */
  private end(pane: Pane): void {
    if (pane.agent) this.past.push(pane.agent.session);
    pane.agent = null;
  }

  private actIn({ act }: Pane): Act | null {
    return act && { kind: act.kind, to: act.to, msAgo: this.now - act.at };
  }

  private open(beside: Pane | undefined, { heads, pane: n }: Move): void {
    const pane: Pane = { id: `p${++this.lastId}`, shell: false, agent: null, act: null };
    this.panes.push(pane);
    const place = beside && heads ? ({ beside: beside.id, direction: 'right' } as const) : { folder: `/f${n % 2}` };
    const plain = { name: '', cwd: '/project', cols: 80, rows: 24, private: false, command: null, rerun: false };
    this.record({ type: 'pane.opened', pane: pane.id, place, ...plain });
    this.startShell(pane, null);
  }

  private close(pane: Pane, fact: Fact): void {
    this.end(pane);
    this.panes = this.panes.filter((each) => each !== pane);
    this.record(fact);
  }

  private startShell(pane: Pane, divider: string | null): void {
    pane.shell = true;
    this.record({ type: 'pane.started', pane: pane.id, pid: ++this.lastId, shell: 'sh', cols: 80, rows: 24, divider });
  }

  private restoreShell(pane: Pane, move: Move): void {
    if (!RESTORE_MOVES.some((kind) => kind === move.kind)) return;
    this.startShell(pane, 'restored');
    if (pane.agent) this.atPrompt(pane, move);
    else this.record({ type: 'restore.planned', pane: pane.id, observed: {}, step: { action: 'shell', reason: '' } });
  }

  private hangUp(pane: Pane, move: Move): void {
    if (pane.agent && hasProcess(pane.agent)) this.cutOff(pane, pane.agent, move);
    pane.shell = false;
    const [code, signal] = move.heads ? [move.status ?? 0, 0] : [0, 1];
    this.record({ type: 'pane.exited', pane: pane.id, code, signal, act: this.actIn(pane) });
  }

  private cutOff(pane: Pane, agent: Agent, { status }: Move): void {
    agent.phase = agent.phase === 'starting' ? 'waiting' : 'died';
    this.exited(pane, agent, status, 'none');
  }

  private exited(pane: Pane, { pid, mute }: Agent, status: number | null, word: EventOf<'agent.exited'>['word']): void {
    this.record({
      type: 'agent.exited',
      pane: pane.id,
      pid,
      status,
      word: mute ? 'mute' : word,
      act: this.actIn(pane),
    });
  }

  private announce({ id }: Pane, pid: number, bySarkos: boolean): void {
    this.record({ type: 'agent.started', pane: id, pid, started: '0', kind: 'agent', launch, bySarkos });
  }

  private identify({ id }: Pane, pid: number, session: string, afterInput: boolean): void {
    this.record({ type: 'agent.identified', pane: id, pid, identity: identityOf(session), source: '', afterInput });
  }

  private submit(pane: Pane): void {
    pane.act = { kind: 'line', to: 'shell', at: this.now };
    if (pane.agent?.phase === 'died') this.end(pane);
    this.record({ type: 'pane.input', pane: pane.id, to: 'shell' });
  }

  private atPrompt(pane: Pane, move: Move): void {
    const { id, agent } = pane;
    const pid = ++this.lastId;
    switch (move.kind) {
      case 'start':
        this.submit(pane);
        this.end(pane);
        this.announce(pane, pid, false);
        pane.agent = { session: `s${pid}`, pid, phase: 'running', mute: move.heads };
        this.identify(pane, pid, pane.agent.session, false);
        break;
      case 'command':
        this.submit(pane);
        this.record({ type: 'process.started', pane: id, pid, argv: ['make'], cwd: '/project' });
        this.record({ type: 'process.exited', pane: id, pid, status: move.status, act: this.actIn(pane) });
        break;
      case 'foreground':
        this.submit(pane);
        if (agent?.phase === 'suspended') agent.phase = 'running';
        break;
      case 'exit':
        pane.act = { kind: move.heads ? 'exit' : 'eof', to: 'shell', at: this.now };
        if (agent && hasProcess(agent)) this.cutOff(pane, agent, move);
        this.close(pane, { type: 'pane.exited', pane: id, code: move.status ?? 0, signal: 0, act: this.actIn(pane) });
        break;
      case 'hold':
      case 'resume':
      case 'confirm':
      case 'fail': {
        if (agent?.phase !== 'waiting') break;
        const action = move.kind === 'hold' ? 'hold' : 'resume';
        this.record({ type: 'restore.planned', pane: id, observed: {}, step: { action, reason: '' } });
        if (action === 'hold') break;
        Object.assign(agent, { pid, phase: 'starting' });
        this.announce(pane, pid, true);
        this.whileResuming(pane, agent, move);
      }
    }
  }

  private whileResuming(pane: Pane, agent: Agent, move: Move): void {
    if (move.kind === 'stray') this.identify(pane, agent.pid, 'stray', false);
    if (move.kind === 'fail' || move.kind === 'crash') this.cutOff(pane, agent, move);
    if (move.kind !== 'confirm') return;
    agent.phase = 'running';
    this.identify(pane, agent.pid, agent.session, false);
  }

  private inAgent(pane: Pane, agent: Agent, move: Move): void {
    const about = { pane: pane.id, pid: agent.pid };
    const typed = () => {
      pane.act = { kind: 'line', to: 'program', at: this.now };
      this.record({ type: 'pane.input', pane: pane.id, to: 'agent' });
    };
    switch (move.kind) {
      case 'prompt':
        typed();
        pane.act = null;
        this.record({ type: 'agent.activity', ...about, activity: 'running' });
        break;
      case 'switch':
        typed();
        this.past.push(agent.session);
        agent.session = `s${++this.lastId}`;
        this.identify(pane, agent.pid, agent.session, true);
        // No journal can tell a mute agent's clean exit within three seconds of such a line from a quit.
        if (agent.mute) this.now += 3000;
        break;
      case 'quit':
        typed();
        this.end(pane);
        if (!agent.mute && move.heads) {
          this.record({ type: 'hook', ...about, name: 'quit', source: '', sessionId: agent.session });
        }
        this.exited(pane, agent, 0, 'quit');
        break;
      case 'suspend':
        agent.phase = 'suspended';
        break;
      case 'sleep':
        this.record({ type: 'agent.ending', pane: pane.id, next: move.heads ? 'sleep' : 'restart' });
        agent.phase = 'waiting';
        this.exited(pane, agent, move.status, 'none');
        break;
      case 'crash':
        this.cutOff(pane, agent, move);
    }
  }
}
