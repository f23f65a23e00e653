import { type Pane, statusOf } from './manifest/manifest.ts';

/** One notification. `panes` are those that it is about, the most pressing first. */
export type Notice = { title: string; body: string; panes: string[] };

const NEEDS = { waiting: 'needs you', error: 'has an error', stopped: 'died' } as Record<string, string | undefined>;

/** What the user would want to be told of a pane's agent as it is now, if anything. */
function newsOf({ agent }: Pane): string | undefined {
  if (!agent || agent.unconfirmed) return undefined;
  return NEEDS[statusOf(agent)] ?? (agent.unseen && agent.state === 'live' ? 'finished' : undefined);
}

/** Merges the news of some panes. */
export function noticeOf(panes: Pane[]): Notice | null {
  const needy = panes.filter((pane) => newsOf(pane) && newsOf(pane) !== 'finished');
  const finished = panes.filter((pane) => newsOf(pane) === 'finished');
  const all = [...needy, ...finished];
  const [first] = all;
  if (!first?.agent) return null;
  const ids = all.map(({ id }) => id);
  if (all.length === 1) {
    return { title: `${first.name}: ${first.agent.kind} ${newsOf(first)}`, body: first.agent.title, panes: ids };
  }
  const counts = [
    ...(needy.length ? [needy.length === 1 ? '1 agent needs you' : `${needy.length} agents need you`] : []),
    ...(finished.length ? [`${finished.length}${needy.length ? '' : ' agents'} finished`] : []),
  ];
  return { title: counts.join(', '), body: all.map(({ name }) => name).join(', '), panes: ids };
}
