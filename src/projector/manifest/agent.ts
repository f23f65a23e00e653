import type { Conversation, Event, EventOf, PastConversation, Step } from '../../journal/events.ts';
import { userQuitAgent } from './evidence.ts';
import type { AgentRecord, Outcome, Pane } from './manifest.ts';

/** A pane after an event, and how its earlier conversation ended if the event ended it. */
export type Change = { pane: Pane; ended?: PastConversation['ending'] };

const RESUMED = 'resumed after restart';

/** A command that started an agent is never run again: it may hold a prompt. */
export const NO_COMMAND = { command: null, rerun: false };

const recordOf = (conversation: Conversation, state: AgentRecord['state']): AgentRecord => ({
  ...conversation,
  state,
  process: null,
  activity: 'starting',
  unconfirmed: false,
  ending: null,
  saidQuit: false,
});

const update = (pane: Pane, agent: AgentRecord, changes: Partial<AgentRecord>, restore = pane.restore): Change => ({
  pane: { ...pane, agent: { ...agent, ...changes }, restore },
});

const drop = (pane: Pane, ended: Change['ended']): Change => ({ pane: { ...pane, agent: null, restore: null }, ended });

/** The record as a new daemon finds it: its process is gone or out of reach, and a resume is due. */
export function afterBoot(pane: Pane): Change {
  const { agent } = pane;
  if (!agent) return { pane };
  if (agent.state === 'live' && agent.saidQuit && !agent.unconfirmed) return drop(pane, 'quit');
  const asleep = agent.state === 'asleep' || agent.ending === 'sleep';
  const changes = { state: asleep ? 'asleep' : 'pending', unconfirmed: false, ending: null, saidQuit: false } as const;
  const restore = asleep
    ? ({ outcome: 'held', reason: 'asleep' } as const)
    : ({ outcome: 'resuming', reason: 'waiting for its turn' } as const);
  return update(pane, agent, changes, restore);
}

function started(pane: Pane, { pid, started, kind, launch, bySarkos }: EventOf<'agent.started'>): Change {
  const process = { pid, started };
  const { agent } = pane;
  if (agent && bySarkos) {
    return update(pane, agent, { state: 'live', process, launch, activity: 'starting', unconfirmed: true });
  }
  const fresh = recordOf({ kind, launch, sessionId: null, candidates: null, saved: false, title: '' }, 'live');
  const plain = { ...NO_COMMAND, program: null, restore: null };
  return { pane: { ...pane, ...plain, agent: { ...fresh, process } }, ended: 'replaced' };
}

function identified(pane: Pane, agent: AgentRecord, event: EventOf<'agent.identified'>): Change {
  const { identity, afterInput, cwd = agent.launch.cwd } = event;
  const same = identity.sessionId !== null && identity.sessionId === agent.sessionId;
  // A transcript that was there and is gone must not make the conversation look as if it had never had a prompt.
  const known = { ...identity, saved: identity.saved || (same && agent.saved), launch: { ...agent.launch, cwd } };
  if (!agent.unconfirmed) return { ...update(pane, agent, known), ended: same ? undefined : 'switched' };
  if (same || (!agent.saved && !identity.candidates)) {
    return update(pane, agent, { ...known, unconfirmed: false }, confirmed(pane));
  }
  // While it starts, an agent may briefly report another conversation. Only the user can mean to change it.
  if (!afterInput || identity.sessionId === null) return { pane };
  return { ...update(pane, agent, { ...known, unconfirmed: false }, null), ended: 'switched' };
}

function active(pane: Pane, agent: AgentRecord, { activity, finished }: EventOf<'agent.activity'>): Change {
  const wasInTurn = agent.activity === 'running' || agent.activity === 'waiting';
  const unseen = finished && wasInTurn && !agent.unconfirmed ? true : agent.unseen && activity !== 'running';
  return update(pane, agent, { activity, ...(unseen !== undefined && { unseen }) });
}

function confirmed({ restore }: Pane): Pane['restore'] {
  const notes = restore?.outcome === 'resuming' ? restore.reason.split('; ').slice(1) : [];
  return { outcome: 'resumed', reason: [RESUMED, ...notes].join('; ') };
}

function exited(pane: Pane, agent: AgentRecord, event: EventOf<'agent.exited'>, stopping: boolean): Change {
  const gone = { ending: null, saidQuit: false, unconfirmed: false };
  if (agent.ending)
    return update(pane, agent, { ...gone, state: agent.ending === 'sleep' ? 'asleep' : 'pending' }, null);
  if (agent.unconfirmed) {
    const status = event.status === null ? '' : ` with status ${event.status}`;
    const reason = `${agent.kind} exited${status} before it held the conversation`;
    return update(pane, agent, { ...gone, state: 'failed' }, { outcome: 'failed', reason });
  }
  if (agent.saidQuit || (!stopping && userQuitAgent(event))) return drop(pane, 'quit');
  return update(pane, agent, { ...gone, state: 'stopped' }, null);
}

const results: Record<Step['action'], [AgentRecord['state'], Outcome]> = {
  resume: ['launching', 'resuming'],
  fresh: ['launching', 'resuming'],
  wait: ['pending', 'resuming'],
  hold: ['held', 'held'],
  sleep: ['asleep', 'held'],
  fail: ['failed', 'failed'],
  shell: ['failed', 'shell'],
  rerun: ['failed', 'shell'],
};

function planned(pane: Pane, { step }: EventOf<'restore.planned'>): Change {
  const [state, outcome] = results[step.action];
  const restore = { outcome, reason: step.reason };
  if (!pane.agent) return { pane: { ...pane, restore } };
  return pane.agent.state === 'live' ? { pane } : update(pane, pane.agent, { state }, restore);
}

/** Folds the events that bear on a pane's agent record. This is where a record is kept or dropped. */
export function evolveAgent(pane: Pane, event: Event, stopping: boolean): Change {
  if (event.type === 'agent.started') return started(pane, event);
  if (event.type === 'restore.planned') return planned(pane, event);
  const { agent } = pane;
  if (event.type === 'agent.adopted') {
    if (agent?.state === 'live') return { pane };
    const ended = agent?.sessionId === event.conversation.sessionId ? undefined : 'replaced';
    return { pane: { ...pane, agent: recordOf(event.conversation, 'held') }, ended };
  }
  if (!agent) return { pane };
  const live = agent.state === 'live';
  if ('pid' in event && !(live && agent.process?.pid === event.pid)) return { pane };
  switch (event.type) {
    case 'agent.identified':
      return identified(pane, agent, event);
    case 'agent.activity':
      return active(pane, agent, event);
    case 'agent.seen':
      return update(pane, agent, { unseen: false });
    case 'hook':
      return update(pane, agent, { saidQuit: event.name === 'quit' });
    case 'agent.exited':
      return exited(pane, agent, event, stopping);
    case 'agent.ending':
      return update(
        pane,
        agent,
        live ? { ending: event.next } : { state: event.next === 'sleep' ? 'asleep' : 'pending' },
      );
    case 'restore.requested':
      return live ? { pane } : update(pane, agent, { state: 'pending' }, { outcome: 'resuming', reason: 'starting' });
    case 'pane.input':
      if (event.to === 'shell') return agent.state === 'stopped' && !stopping ? drop(pane, 'abandoned') : { pane };
      // Something was said to an agent that has not named its conversation, so it may no longer be empty.
      return live && agent.sessionId === null ? update(pane, agent, { candidates: agent.candidates ?? [] }) : { pane };
    default:
      return { pane };
  }
}
