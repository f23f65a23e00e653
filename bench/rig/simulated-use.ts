import { Recorder } from '../../src/daemon/recorder.ts';
import { systemClock } from '../../src/journal/journal.ts';
import { openStores } from '../../src/journal/open.ts';
import { nextPaneId } from '../../src/projector/manifest/manifest.ts';

const DAY_MS = 86_400_000;
const KEPT_PANES = 20;
const CONVERSATIONS_A_DAY = 30;
const TURNS = 50;

/**
 * Writes the control events of some days of heavy use, ending now: 20 shells that stay open, and each day 30 more panes
 * that hold a conversation of 50 turns and are closed. Nothing is trimmed. Returns the number of events.
 */
export async function simulateUse(journal: string, cwd: string, days: number): Promise<number> {
  let now = Date.now() - days * DAY_MS;
  const recorder = await Recorder.open(await openStores(journal), { ...systemClock, now: () => now }, ({ problem }) => {
    throw new Error(problem);
  });
  const open = () => {
    const pane = nextPaneId(recorder.manifest);
    const plain = { private: false, command: null, rerun: false };
    recorder.record({
      type: 'pane.opened',
      pane,
      name: pane,
      cwd,
      cols: 120,
      rows: 40,
      place: { folder: cwd },
      ...plain,
    });
    return pane;
  };
  const launch = { program: '/usr/bin/claude', flags: [], prose: [], cwd, env: {}, credentials: {}, obstacle: null };
  for (let count = 0; count < KEPT_PANES; count++) open();
  for (let day = 0; day < days; day++, now += DAY_MS) {
    for (let count = 0; count < CONVERSATIONS_A_DAY; count++) {
      const about = { pane: open(), pid: 2 };
      const identity = {
        sessionId: `${day}-${count}`,
        candidates: null,
        saved: true,
        title: 'A title of the usual length',
      };
      recorder.record({ type: 'agent.started', ...about, started: '0', kind: 'claude', launch, bySarkos: false });
      recorder.record({ type: 'agent.identified', ...about, identity, source: 'a simulation', afterInput: true });
      for (let turn = 0; turn < 2 * TURNS; turn++) {
        recorder.record({ type: 'agent.activity', ...about, activity: turn % 2 ? 'idle' : 'running' });
      }
      recorder.record({ type: 'pane.closed', pane: about.pane });
    }
    for (const { id, time } of recorder.manifest.closed)
      if (now - time >= 6 * DAY_MS) recorder.record({ type: 'pane.expired', pane: id });
    await recorder.journal.sync();
  }
  await recorder.journal.close();
  return recorder.journal.lastSeq;
}
