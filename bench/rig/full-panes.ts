import { setTimeout as sleep } from 'node:timers/promises';
import { until } from './clock.ts';
import { logOf } from './log.ts';
import { HISTORY_LINES, type Multiplexer, paneName } from './multiplexer.ts';

export const PANES = Array.from({ length: 100 }, (_, index) => paneName(index));
/** Panes in daily use are mostly quiet, so both contestants get this long to finish what they put off. */
const QUIET_MS = 5000;

/** Whether a pane's history holds the log. A tenth may be missing: tmux drops that much when it reaches its limit. */
export async function isFull(multiplexer: Multiplexer, pane: string): Promise<boolean> {
  const history = await multiplexer.history(pane);
  return history.includes('end-of-log') && history.split(' id=').length >= HISTORY_LINES * 0.89;
}

/** Opens the panes, fills the history of each, and lets them fall quiet. */
export async function fillPanes(multiplexer: Multiplexer): Promise<void> {
  const { box } = multiplexer;
  box.write('log', `${logOf(HISTORY_LINES)}end-of-log\n`);
  await multiplexer.open(...PANES);
  for (const pane of PANES) await multiplexer.type(pane, 'cat log; echo >> filled');
  await until('the logs', () => box.lines('filled').length === PANES.length);
  await until('the last history', () => isFull(multiplexer, paneName(PANES.length - 1)));
  await sleep(QUIET_MS);
}
