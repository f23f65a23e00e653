import type { Activity } from '../../journal/events.ts';

/** `done` is idle after a turn that ran to its end. */
export type Reported = Activity | 'done';

const STATES = new Map<string | null, Reported>([
  ['idle', 'idle'],
  ['done', 'done'],
  ['working', 'running'],
  ['blocked', 'waiting'],
  ['error', 'error'],
]);

/** Reads an OSC 7501 report. One with a `task` is about that subagent or background command. */
export function readReport(report: string): { state: Reported | undefined; task: string | null } {
  const fields = new URLSearchParams(report.replaceAll(':', '&'));
  return { state: STATES.get(fields.get('state')), task: fields.get('id') };
}
