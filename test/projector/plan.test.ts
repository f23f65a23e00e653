import { describe, expect, test } from 'vitest';
import type { Conversation, Observations, Step } from '../../src/journal/events.ts';
import { type AgentRecord, emptyManifest, type Pane } from '../../src/projector/manifest/manifest.ts';
import { holderOf, planAgent, planShell } from '../../src/projector/plan.ts';
import { launch } from './generators/world.ts';

const conversation: Conversation = { kind: 'codex', launch, sessionId: 's1', candidates: null, saved: true, title: '' };
const allWell: Observations = {
  folder: 'present',
  transcript: true,
  liveIn: null,
  selfStart: null,
  bypass: false,
  program: '/bin/agent',
  changedCredentials: [],
  lowMemory: false,
  consent: 'none',
  keepBypass: false,
};
const pane: Pane = {
  id: 'p1',
  name: '',
  cwd: '/project',
  cols: 80,
  rows: 24,
  private: false,
  command: null,
  rerun: false,
  shell: null,
  exit: null,
  program: null,
  agent: null,
  restore: null,
};

describe('an agent', () => {
  type Action = Step['action'];
  type Rule = [string, Partial<Conversation>, Partial<Observations>, string, [Action, Action, Action]];
  const held: Rule[4] = ['hold', 'hold', 'hold'];
  const sandboxed = { launch: { ...launch, obstacle: 'it ran in a sandbox' } };
  const plan = (agent: Partial<Conversation>, observed: Partial<Observations>) =>
    planAgent('p1', { ...conversation, ...agent }, { ...allWell, ...observed });

  // The actions are those of a restore, of a resume that the user asked for, and of a forced one.
  test.each<Rule>([
    ['resumes when all is well', {}, {}, 'starting codex', ['resume', 'resume', 'resume']],
    ['is held while its folder is missing', {}, { folder: 'missing', transcript: false }, '/project is missing', held],
    ['is held while its folder is denied', {}, { folder: 'denied' }, 'cannot be entered', held],
    ['is held when several conversations fit', { candidates: ['a', 'b'] }, {}, 'one of a, b', held],
    ['is held when it never named its conversation', { candidates: [] }, {}, 'does not say', held],
    ['is held when its conversation is live elsewhere', {}, { liveIn: 'p2' }, 'live in p2', held],
    ['leaves a sandbox only by force', sandboxed, {}, 'sandbox', ['hold', 'hold', 'resume']],
    ['gives way to a shell without its transcript', {}, { transcript: false }, 'gone', ['shell', 'shell', 'shell']],
    ['fails without its program', {}, { program: null }, '/bin/agent', ['fail', 'fail', 'fail']],
    ['changes credentials only by force', {}, { changedCredentials: ['KEY'] }, 'KEY', ['hold', 'hold', 'resume']],
    ['calls the model only when asked', {}, { selfStart: 'a goal' }, 'a goal', ['hold', 'resume', 'resume']],
    ['sleeps on low memory unless asked', {}, { lowMemory: true }, 'memory', ['sleep', 'resume', 'resume']],
    [
      'starts empty if never prompted',
      { saved: false },
      { transcript: false },
      'no prompt',
      ['fresh', 'fresh', 'fresh'],
    ],
  ])('%s', (_, agent, observed, reason, actions) => {
    const consents = ['none', 'resume', 'force'] as const;
    expect(consents.map((consent) => plan(agent, { ...observed, consent }).action)).toEqual(actions);
    expect(plan(agent, observed).reason).toContain(reason);
  });

  test('has a note that permission bypass is off, unless the settings keep it', () => {
    expect(plan({}, { bypass: true }).reason).toBe('starting codex; permission bypass is now off');
    expect(plan({}, { bypass: true, keepBypass: true }).reason).toBe('starting codex');
  });
});

describe('a pane without an agent', () => {
  const cutOff = { ...pane, program: { pid: 2, argv: ['/bin/npm', 'run', 'dev'], cwd: '/project', running: false } };

  test('gets a new shell', () => {
    expect(planShell(pane, 'present', [])).toEqual({ action: 'shell', reason: 'a new shell in its folder' });
  });

  test('is held while its folder is missing', () => {
    expect(planShell(cutOff, 'missing', ['npm']).action).toBe('hold');
  });

  test('names the program that was cut off, and does not run it', () => {
    const reason = expect.stringContaining('was running: /bin/npm run dev');
    expect(planShell(cutOff, 'present', [])).toEqual({ action: 'shell', reason });
  });

  test('reruns a program that the settings list by its first whole words', () => {
    const actions = ['npm run', 'npm ru', 'run dev'].map((words) => planShell(cutOff, 'present', [words]).action);
    expect(actions).toEqual(['rerun', 'shell', 'shell']);
  });

  test('reruns its command only if it was opened to', () => {
    const actions = [true, false].map((rerun) => planShell({ ...pane, command: ['top'], rerun }, 'present', []).action);
    expect(actions).toEqual(['rerun', 'shell']);
  });
});

test('a conversation is held by another pane only where it is live or launching', () => {
  const holding = (id: string, state: AgentRecord['state'], sessionId: string | null = 's1'): Pane => {
    const idle = { process: null, activity: 'idle', unconfirmed: false, ending: null, saidQuit: false } as const;
    return { ...pane, id, agent: { ...conversation, ...idle, sessionId, state } };
  };
  const holder = (own: Pane, other: Pane) => holderOf({ ...emptyManifest, panes: [own, other] }, own)?.id;
  expect(holder(holding('p1', 'pending'), holding('p2', 'live'))).toBe('p2');
  expect(holder(holding('p1', 'pending'), holding('p2', 'launching'))).toBe('p2');
  expect(holder(holding('p1', 'launching'), holding('p2', 'held'))).toBeUndefined();
  expect(holder(holding('p1', 'pending'), holding('p2', 'live', 's2'))).toBeUndefined();
  expect(holder(holding('p1', 'pending', null), holding('p2', 'live', null))).toBeUndefined();
});
