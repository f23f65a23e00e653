import type { JobView, PaneView } from '../projector/views.ts';

/** What a front end says of how a pane came back, or of what stands in the way next time. */
export function remarkOn({ agent, restore, state }: PaneView): string {
  if (agent?.status === 'asleep') return 'asleep: Enter in the pane wakes it';
  if (restore && (agent || restore.outcome !== 'shell')) {
    return restore.outcome === 'resumed' ? restore.reason : `${restore.outcome}: ${restore.reason}`;
  }
  if (agent?.candidates) return 'its conversation is not identified, so a restart would hold it';
  if (agent?.status === 'stopped') return `${agent.kind} died: "sarkos resume" brings it back`;
  return state === 'exited' ? 'exited' : '';
}

/** The agent or the program in a pane, by name. Empty for a shell at its prompt. */
export const runningIn = ({ agent, program }: PaneView): string => agent?.kind ?? program?.[0]?.split('/').pop() ?? '';

export const needsUser = ({ agent }: PaneView): boolean =>
  ['waiting', 'error', 'held', 'stopped'].includes(agent?.status ?? '');

/** Whether its agent has finished a turn that the user has not seen, and asks nothing more of them. */
export const isUnseen = (pane: PaneView): boolean => pane.agent?.unseen === true && !needsUser(pane);

export const statusWord = (pane: PaneView): string => (isUnseen(pane) ? 'finished' : (pane.agent?.status ?? ''));

export const count = (n: number, noun: string): string => `${n} ${noun}${n === 1 ? '' : 's'}`;

/** What an agent is doing within its turn, as short phrases. */
export const doingOf = ({ agent }: PaneView): string[] =>
  [
    agent?.compacting && 'compacting',
    agent?.tool,
    agent?.failedTool && `${agent.failedTool} failed`,
    agent?.subagents && count(agent.subagents, 'subagent'),
  ].flatMap((phrase) => phrase || []);

/** What an agent's status leaves unsaid, as short phrases. */
export const detailsOf = (pane: PaneView): string[] =>
  [pane.agent?.unseen && 'finished', ...doingOf(pane), pane.jobs && count(pane.jobs, 'job')].flatMap(
    (phrase) => phrase || [],
  );

export const jobState = ({ state, exitCode }: JobView): string =>
  state === 'exited' && exitCode !== null ? `exited ${exitCode}` : state;
