import type { Daemon } from '../daemon.ts';
import { endProcess } from './end-process.ts';

/** Ends a pane's agent and keeps its record. It refuses one that could not be brought back. */
export async function endAgent(daemon: Daemon, id: string, next: 'sleep' | 'restart'): Promise<void> {
  const { recorder } = daemon;
  const agent = recorder.pane(id)?.agent;
  if (!agent) throw new Error(`pane ${id} has no agent`);
  const process = agent.state === 'live' ? agent.process : null;
  if (process && (agent.candidates || agent.launch.obstacle)) {
    throw new Error(
      `the agent in ${id} could not be brought back as it is, so it was left running: see "sarkos doctor"`,
    );
  }
  recorder.record({ type: 'agent.ending', pane: id, next });
  if (process && !(await endProcess(process, daemon.processes))) {
    throw new Error(`the agent in ${id} did not exit when asked, and was not killed: quit it yourself`);
  }
  await daemon.pane(id).running?.watcher.look();
}
