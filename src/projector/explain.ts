import { join } from 'shlex';
import type { Event } from '../journal/events.ts';
import { userExitedShell, userQuitAgent } from './manifest/evidence.ts';
import type { Pane } from './manifest/manifest.ts';

const KEPT = 'nothing shows that the user quit, so the record is kept';

/** What an event meant for how a pane comes back, given the pane before and after it. Null if it meant nothing. */
export function explain(event: Event, before: Pane | undefined, after: Pane | undefined): string | null {
  const [was, is] = [before?.agent, after?.agent];
  const dropped = was && !is;
  if (event.type === 'boot') {
    if (!before) return null;
    if (dropped) return 'the daemon started; the agent had said that the user quit, so its record is dropped';
    return `the daemon started; the pane had ${is ? `${is.kind} conversation ${is.sessionId ?? '(not identified)'}` : 'no agent record'}`;
  }
  if (event.type === 'stopping')
    return before ? `the daemon began to stop (${event.cause}); no exit after this drops a record` : null;
  if (event.type === 'journal.salvaged')
    return before ? `the journal was repaired; lost: ${event.lost.join(', ') || 'no events'}` : null;
  if (!('pane' in event) || event.pane !== (before ?? after)?.id) return null;

  switch (event.type) {
    case 'pane.opened':
      return `the pane was opened in ${event.cwd}${event.private ? ', private, so its output is not stored' : ''}`;
    case 'pane.closed':
      return `the user closed the pane${was ? ', which drops its record' : ''}`;
    case 'pane.forgotten':
      return "the user had the pane's output erased";
    case 'pane.exited': {
      const how = event.signal ? `was ended by signal ${event.signal}` : `exited with status ${event.code}`;
      return `the shell ${how}; ${after ? 'nothing shows that the user asked for that, so the pane is kept' : `${userExitedShell(event)}, so the pane goes`}`;
    }
    case 'pane.input':
      if (dropped) return 'the user ran something else after the agent had died, so its record is dropped';
      return event.to === 'agent' ? 'the user spoke to the agent, which has not named its conversation' : null;
    case 'agent.started': {
      const { program, flags, cwd, obstacle } = event.launch;
      const replaces = was && !event.bySarkos ? `, which replaces ${was.sessionId ?? 'the earlier record'}` : '';
      return `${event.bySarkos ? 'Sarkos' : 'the user'} started ${join([program, ...flags])} in ${cwd}${replaces}${obstacle ? `; ${obstacle}` : ''}`;
    }
    case 'agent.identified': {
      const { sessionId, candidates, saved } = event.identity;
      if (was?.unconfirmed && !is?.unconfirmed)
        return `the agent was seen to hold ${sessionId ?? 'an empty conversation'}, from ${event.source}`;
      if (was?.unconfirmed) return `the agent reported ${sessionId ?? 'no conversation'}, not ${was.sessionId}`;
      if (candidates) return `its conversation became uncertain: ${candidates.join(' or ') || 'no candidate'}`;
      if (sessionId !== was?.sessionId)
        return `its conversation became ${sessionId ?? 'an empty one'}, from ${event.source}`;
      return saved && !was.saved ? 'the conversation got its transcript' : null;
    }
    case 'agent.activity':
      return was?.unconfirmed && event.activity === 'waiting'
        ? 'the agent opened a dialog, and waits for the user'
        : null;
    case 'agent.ending':
      return `Sarkos was to end the agent, and ${event.next === 'sleep' ? 'let it sleep' : 'restart it'}`;
    case 'agent.exited': {
      if (was?.process?.pid !== event.pid) return null;
      const exit = `the agent exited${event.status === null ? '' : ` with status ${event.status}`}`;
      if (dropped)
        return `${exit}; ${userQuitAgent(event) ?? 'it had said that the user quit'}, so its record is dropped`;
      if (is?.state === 'failed')
        return `${exit} before it held the conversation; "sarkos capture ${event.pane} --history" shows what it printed`;
      return `${exit}; ${was.ending ? 'Sarkos had asked it to' : KEPT}`;
    }
    case 'agent.adopted':
      return `the user asked for conversation ${event.conversation.sessionId}`;
    case 'restore.planned': {
      const seen = Object.entries(event.observed).filter(([, value]) => String(value ?? '') !== '');
      const details = seen.map(([name, value]) => `${name}=${value}`).join(' ');
      return `the plan was "${event.step.action}": ${event.step.reason}${details && ` [${details}]`}`;
    }
    default:
      return null;
  }
}

/** All that an event holds beyond its stamp, type and pane. */
export function fieldsOf(event: Event): string {
  const fields = Object.entries(event).filter(([name]) => !['seq', 'time', 'type', 'pane'].includes(name));
  return fields.map(([name, value]) => `${name}=${JSON.stringify(value)}`).join(' ');
}
