import type { PaneView } from '../../projector/views.ts';
import { count, needsUser } from '../pane-label.ts';

/** A front end that opens later than this after a restore shows no summary of it. */
export const SUMMARY_MS = 15 * 60_000;

const isStuck = ({ agent, restore }: PaneView) =>
  !agent && (restore?.outcome === 'held' || restore?.outcome === 'failed');

/** What came back after a restart, and what needs the user. */
export function summaryOf(panes: PaneView[]) {
  const restored = panes.filter(({ restore }) => restore);
  const withOutcome = (outcome: string) => restored.filter(({ restore }) => restore?.outcome === outcome).length;
  const resumed = withOutcome('resumed');
  return {
    headline: `${count(restored.length, 'pane')} back${resumed ? `, ${count(resumed, 'conversation')} resumed` : ''}`,
    resuming: withOutcome('resuming'),
    waiting: restored
      .filter((pane) => needsUser(pane) || isStuck(pane))
      .map((pane) => ({
        pane,
        why: pane.agent?.status === 'waiting' ? 'it is asking you something' : pane.restore?.reason,
      })),
  };
}
