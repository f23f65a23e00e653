import { Follower } from '../../../agents/follow.ts';
import { findPane } from '../../../projector/views.ts';
import { Timeline } from '../../../usage/timeline.ts';
import { say, sayJson } from '../print.ts';
import { withDaemon } from '../with-daemon.ts';
import { chartOf } from './trace-chart.ts';
import { watchManifest } from './watch-manifest.ts';

export async function trace(wanted: string, { json, last }: { json?: boolean; last: number }): Promise<void> {
  const { panes } = await withDaemon(async (client) => (await watchManifest(client))());
  const { id, name, agent } = findPane(panes, wanted);
  if (!agent) throw new Error(`${id} has no agent: "sarkos top" lists the panes that have one`);
  const follower = await Follower.open(agent);
  if (!follower && agent.sessionId) throw new Error(`Sarkos cannot read the transcripts of ${agent.kind}`);
  if (!follower && agent.candidates) throw new Error(`the conversation in ${id} is not identified: send it a prompt`);
  const timeline = new Timeline(last);
  await follower?.read((step, subagent) => timeline.add(step, subagent));
  const { turns } = timeline;
  const earlierTurns = (turns[0]?.number ?? 1) - 1;
  if (json) return sayJson({ pane: id, name, kind: agent.kind, sessionId: agent.sessionId, earlierTurns, turns });
  if (!turns.length) say('No turns yet.');
  if (earlierTurns) say(`Earlier turns left out: ${earlierTurns}. --last ${earlierTurns + turns.length} shows all.`);
  for (const turn of turns) for (const line of chartOf(turn)) say(line);
}
