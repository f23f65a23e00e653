import type { Conversation, PastConversation } from '../journal/events.ts';
import { type AgentStatus, conversationOf, type Manifest, statusOf } from './manifest/manifest.ts';

/** A conversation as it was last seen: open in a pane, or ended. */
export type Known = Conversation & {
  pane: string;
  paneName: string;
  private?: true;
  /** How it ended, or its status while a pane has it. */
  state: PastConversation['ending'] | AgentStatus;
  endedAt: number | null;
};

/** Every conversation ever seen, each once, oldest first. */
export function conversations(archived: PastConversation[], manifest: Manifest): Known[] {
  const past = [...archived, ...manifest.past].map(({ ending, ...rest }): Known => ({ ...rest, state: ending }));
  const open = manifest.panes.flatMap(({ id, name, agent }): Known[] =>
    agent ? [{ ...conversationOf(agent), pane: id, paneName: name, state: statusOf(agent), endedAt: null }] : [],
  );
  const latest = new Map<string, Known>();
  for (const known of [...past, ...open]) {
    // One that was never prompted has nothing to go back to.
    if (!known.saved && known.endedAt !== null && !known.candidates?.length) continue;
    const key = `${known.kind} ${known.sessionId ?? known.candidates ?? known.pane}`;
    const title = known.title || (latest.get(key)?.title ?? '');
    latest.delete(key);
    latest.set(key, { ...known, title });
  }
  return [...latest.values()];
}

const MIN_PREFIX = 6;

/** The conversation with this id or start of an id, or else the last one that a pane of this id or name had. */
export function findConversation(all: Known[], wanted: string): Known | undefined {
  const fitting = all.filter(({ sessionId }) => wanted.length >= MIN_PREFIX && sessionId?.startsWith(wanted));
  if (fitting.length > 1) {
    throw new Error(
      `"${wanted}" fits several conversations, ${fitting.map(({ sessionId }) => sessionId).join(', ')}: give more of the id`,
    );
  }
  return (
    fitting[0] ?? all.findLast(({ pane }) => pane === wanted) ?? all.findLast(({ paneName }) => paneName === wanted)
  );
}
