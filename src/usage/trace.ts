import { Follower } from '../agents/follow.ts';
import type { Pane } from '../projector/manifest/manifest.ts';
import { Timeline, type Turn } from './timeline.ts';

/** A conversation as `sarkos trace --json` gives it. */
export type Trace = {
  pane: string;
  name: string;
  kind: string;
  sessionId: string | null;
  earlierTurns: number;
  turns: Turn[];
};

/** The latest `keep` turns of a pane's conversation. Each call of `read` reads only what is new. */
export class Tracer {
  private reading: { sessionId: string | null; follower: Follower | null; timeline: Timeline } | undefined;

  constructor(private readonly keep: number) {}

  async read(pane: Pane): Promise<Trace> {
    const { id, name, agent } = pane;
    if (!agent) throw new Error(`${id} has no agent: "sarkos top" lists the panes that have one`);
    const { kind, sessionId, candidates } = agent;
    if (this.reading?.sessionId !== sessionId)
      this.reading = { sessionId, follower: await Follower.open(agent), timeline: new Timeline(this.keep) };
    const { follower, timeline } = this.reading;
    if (!follower && sessionId) throw new Error(`Sarkos cannot read the transcripts of ${kind}`);
    if (!follower && candidates) throw new Error(`the conversation in ${id} is not identified: send it a prompt`);
    if (follower && !(await follower.read((step, subagent) => timeline.add(step, subagent)))) {
      this.reading = undefined;
      return this.read(pane);
    }
    const { turns } = timeline;
    return { pane: id, name, kind, sessionId, earlierTurns: (turns[0]?.number ?? 1) - 1, turns };
  }
}
